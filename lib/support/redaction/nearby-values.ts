// Finds random values in a statement or a sentence that mentions a secret, however the two are joined:
//
//   val apiSecret by lazy { "k7Qm…" }          request.setValue("k7Qm…", forHTTPHeaderField: "X-Api-Key")
//
// A long value is also found in a block that is headed by a secret's name, and anywhere if it has the form of a key.
import { isAboutSomethingPublic, kindOfName, NAME_HINT, type SecretNameKind } from "./names.js";
import { hasFormOfKey, wordShare } from "./randomness.js";
import type { SecretSpan } from "./span.js";
import { isChosenPassword, isGeneratedSecret } from "./values.js";

/** A whole word or string with a digit or an odd run of capitals in it, also after `user:`. Part of a path or a URL is none. */
const CANDIDATE =
  /(?<=["'`\s(=>]|^|[\s"'=][a-z]{2,20}:)(?=[^\s"'`\d]{0,60}?(?:\d|[A-Z]{2}[a-z]{1,2}[A-Z]))[\w+/][\w+/.~!@#$%^&*-]{6,2000}[\w+/!#$%]={0,2}(?=\\?["'`]|[,;.)]?(?:\s|$)|<\/)/g;
/** Calls and commands that take a secret without naming it. */
const TAKES_SECRET =
  /(?:[Cc]ipher(?:iv)?|[de][en]crypt|Wallet|Client|[Bb]ot(?:\.\w+)?|[Ll]ogin|[Ss]ign|[Aa]uth\w{0,12}|->connect)\(|\b(?:auth|community|add[_-]?user|create[_-]?user) |_AUTH=| -u \S+ -p $/;
/** Beside one of these, only a value that can hardly be anything but a key is hidden. */
const SECURITY_WORD = /key|auth(?!or)|cookie_?(?:parser|store)|sign(?!atur|al|ed)|crypt|jwt|hmac|login|pwd/i;
const NAME = new RegExp(String.raw`(?:[A-Za-z]{2,12} (?=[Kk]ey\b))?[\w-]+`, "g");
const CONTEXT_CHARS = 120;
const MAX_HEADING_DISTANCE = 600;
const MAX_HEADING_LINES = 8;
const MIN_UNMARKED_CHARS = 20;
/** Words for what else looks random, and a URL that has not ended. */
const OTHER_RANDOM_TEXT =
  /pub|cache|ssh-|sha\d|md5|hash|digest|sum|integrity|etag|fingerprint|signature|nonce|base64|b64|cert|site|verif|addr|:\/\/\S*$/i;
/** Ids of public formats: IPFS, and those with a type before them, such as `user_…`. */
const PUBLIC_ID = /^(?:\/ip[fn]s\/|baf[a-z]|Qm[1-9A-Za-z]{44}$|k51|12D3Koo|[a-z]{2,10}_[A-Za-z0-9]+$)/;

/** The text before `position`, back to the start of its statement. A line that ends in an opening sign goes on. */
function statementBefore(text: string, position: number): string {
  const lines = text.slice(Math.max(position - CONTEXT_CHARS, 0), position).split("\n");
  let statement = lines.pop() ?? "";
  while (/(?:[([=+?\\]|[\w"']:)\s*$/.test(lines.at(-1) ?? "") && /^[\s"'`+?:b-]*$|^[^=:]*\($/.test(statement))
    statement = `${lines.pop() ?? ""} ${statement}`;
  return statement.slice(statement.lastIndexOf("; ") + 1);
}

/** The word just before a value, and whether it is the name of a field or a setting. */
function labelOf(before: string): { label: string; isField: boolean } {
  const [, opener, label = "", sign] = /(^|[,{(])?\s*["']?([\w.-]+)\\?["']?\s*([:=])?[\s"'`\\]*$/.exec(before) ?? [];
  return { label, isField: opener !== undefined && sign !== undefined };
}

/** `id: "…"` and `commit 3f7d…` say what the value is. So does any other field of an object. */
function hasOwnLabel(before: string): boolean {
  const { label, isField } = labelOf(before);
  if (/value$|^default$|^encrypt$|^(?:admin|root)$|\.login$/i.test(label) || kindOfName(label)) return false;
  return isAboutSomethingPublic(label) || isField;
}

/** The strongest kind of name in a statement. */
function kindOfContext(context: string): SecretNameKind | null {
  const names = context.search(NAME_HINT) < 0 ? [] : (context.match(NAME) ?? []);
  // As a word by itself, `pass` is mostly a verb.
  const kinds = names.filter((name) => name !== "pass").map(kindOfName);
  return kinds.includes("password")
    ? "password"
    : kinds.includes("token") || TAKES_SECRET.test(context)
      ? "token"
      : null;
}

/** With no name of its own, a short value needs both cases of letters as well as digits. */
function looksSecret(value: string, kind: SecretNameKind): boolean {
  if (PUBLIC_ID.test(value) || /^[A-Z\d]+(?:_[A-Z\d]+)+$|^[\da-f]{8}-[\da-f]{4}-|\.[a-z]{2,5}$/.test(value))
    return false;
  const isMixed = /[A-Z]/.test(value) && /[a-z]/.test(value);
  if (!isMixed) return /[A-Za-z\d]{12}/.test(value) && isGeneratedSecret(value, "possible");
  if (kind === "password" && /^[A-Za-z]+\d+[!@#$%]+$/.test(value)) return isChosenPassword(value);
  const isLongEnough = value.length >= (kind === "password" ? 8 : 12);
  return isLongEnough && isGeneratedSecret(value, "token") && (value.length >= 20 || wordShare(value) < 0.45);
}

function looksLikeKey(value: string, before: string): boolean {
  const isMixed = /[A-Z]/.test(value) && /[a-z]/.test(value);
  const isHexSetting = /^[\da-f]{32,}$/.test(value) && /login\W{1,5}$/i.test(before);
  const isLong = isMixed && value.length >= 24 && value.length <= 128;
  return (
    (isLong || isHexSetting) && !/pub|cache|ssh-|sha\d|hash|\bid\b|site/i.test(before) && looksSecret(value, "token")
  );
}

/** The line that heads the value's block: the nearest one above that is indented less, or an INI file's section. */
function headingAbove(text: string, position: number): string {
  const lines = text.slice(Math.max(position - MAX_HEADING_DISTANCE, 0), position).split("\n");
  const indentOf = (line = ""): number => line.search(/\S|$/);
  const indent = indentOf(lines.pop());
  const isHeading = (line: string): boolean => indentOf(line) < indent || /^\[[\w. -]+\]\s*$/.test(line);
  return lines.slice(-MAX_HEADING_LINES).findLast((line) => line.trim() !== "" && isHeading(line)) ?? "";
}

/** `secrets:`, `[credentials]` and `const apiKeys = [` head a block of secrets. `getToken(…) {` does not. */
function headsSecrets(heading: string): boolean {
  const name = /^\s*(?:(?:export|const|let|var|val) )*\W?([\w-]+?)s?\W{0,8}$/i.exec(heading)?.[1];
  return name !== undefined && !/^key$/i.test(name) && kindOfName(name) !== null;
}

/** A long value that its own statement does not mark: one in a block of secrets, or one that looks like a key only. */
function isUnmarkedSecret(value: string, before: string, heading: string): boolean {
  if (OTHER_RANDOM_TEXT.test(before) || isAboutSomethingPublic(labelOf(before).label)) return false;
  if (!looksSecret(value, "token")) return false;
  // A line with nothing but the value is most likely one of many in a block of data.
  const isAlone = !/[A-Za-z]{2}/.test(before.replace(/[\w+/]{40,}/g, ""));
  return headsSecrets(heading) || (!isAlone && !OTHER_RANDOM_TEXT.test(heading) && hasFormOfKey(value));
}

export function findNearbyValues(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (const { 0: value, index: start } of text.matchAll(CANDIDATE)) {
    const end = start + value.length;
    const before = statementBefore(text, start);
    // Only the next argument of a call can name a value that comes before it.
    const after = /^["'], ?(?:\w+: ?)?["'][\w-]+["']\)/.exec(text.slice(end, end + CONTEXT_CHARS))?.[0] ?? "";
    const kind = kindOfContext(before + after);
    const isSecret = kind ? looksSecret(value, kind) : SECURITY_WORD.test(before) && looksLikeKey(value, before);
    if (
      (isSecret && !hasOwnLabel(before)) ||
      (value.length >= MIN_UNMARKED_CHARS && isUnmarkedSecret(value, before, headingAbove(text, start)))
    )
      spans.push({ start, end });
  }
  return spans;
}

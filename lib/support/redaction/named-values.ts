// Finds the values that a name marks as secret. From each such name it reads a link, and then a value:
//
//   const apiKey: string = process.env.KEY ?? "k7Qm…";
//         name--link-------expression---------literal
//
// It knows no language, since it also reads prose and logs. Every step reads a bounded stretch, so the time is linear.
import { kindOfName, NAME_HINT, type SecretNameKind } from "./names.js";
import { isRandom } from "./randomness.js";
import { matchAt, type SecretSpan } from "./span.js";
import { isChosenPassword, isGeneratedSecret, isPlainPassword } from "./values.js";

const r = String.raw;
const QUOTE = r`(?:\\?["'\x60]|&quot;)`;
const GAP = r`[ \t]{0,60}`;
/** A gap that may wrap to the next line. */
const WRAP = r`${GAP}(?:\\?\r?\n${GAP})?`;
/** `: string`, `: &'static str`, `[] `, ` string`, ` As String`, ` { get; }` */
const TYPE = r`(?:[?!]?:${GAP}[\w&'.|<>[\]?; ]{1,40}?| \{ get;[a-z; ]{0,20}\}|\[\d{0,4}\]| (?:As )?(?:\[\]byte|[Ss]tring))`;
const VALUE_LABEL = r`${QUOTE}?(?:[A-Za-z]{0,12}[:_]?[Vv]alue|default|content)${QUOTE}?${GAP}[:=]`;

/** What joins a name to its value. The first that fits counts. */
const LINKS = {
  // name: X ⏎ value: …, key="X" value="…", <key>X</key><string>…, variable "x" { default = …
  pair: r`${QUOTE}?(?:[,;]?(?: ?\{)?(?:${WRAP}(?:type|description|sensitive|secure)${GAP}[:=](?:[^\n"]{1,40}\n|${GAP}"[^\n"]{0,120}",?)){0,3}${WRAP}(?<!\w)${VALUE_LABEL}${GAP}|</\w{1,20}>${WRAP}<(?:string|value)>)`,
  // <password>…, <string name="api_key">…
  element: r`(?:(?<=(?:[nN]ame|[kK]ey|id)="[\w.:-]{1,80})")?(?: [\w:]{1,30}="[^"\n]{0,60}"){0,3}>(?:${WRAP}<value>)?${WRAP}(?:<!\[CDATA\[)?(?=[^\n<]{1,2000}${WRAP}<\/)`,
  // x ?? …, getenv("X") or …, ${X:-…}, x == …
  operator: r`${QUOTE}?[\])]{0,2}(?:${GAP}(?:[!=]==?|\?\?|\|\||\?:| or )(?!=)${WRAP}|:-|\.(?:equals|orElse|unwrap_or)\()`,
  assignment: r`${QUOTE}?\]?(?:\.value)?(?:${TYPE}?${GAP}(?:[:?+]|\|\||\?\?)?=>?|${GAP}(?::(?!:)|<-)|(?<=\w)\x60?\*\*:)(?:${GAP}[|>]-?(?=\r?\n))?${WRAP}`,
  // put("password", …), getenv("X", default=…)
  argument: r`${QUOTE}(?<=[([{]\s{0,40}${QUOTE}[\w.:-]{1,80}${QUOTE}),${WRAP}`,
  call: r`\(${WRAP}`,
  // #define X …, --password …, the password is …
  space: r`${QUOTE}?(?: (?:is|was|to):?)?[ \t]{1,60}`,
};
type LinkKind = keyof typeof LINKS;
const LINK_PATTERNS = Object.entries(LINKS).map(
  ([link, source]) => [link as LinkKind, new RegExp(source, "y")] as const,
);

/** These two are slow to compile, which a hook would notice. So they are tried only where they could match. */
const LINK_HINTS: Partial<Record<LinkKind, RegExp>> = {
  pair: /(?:alue|default|content)\W{0,60}[:=>]|<string>/,
  element: /^[^\n]*>/,
};
const MAX_LINK_CHARS = 400;

function linkAt(text: string, position: number): { link: LinkKind; linkText: string } | null {
  const ahead = text.slice(position, position + MAX_LINK_CHARS);
  for (const [link, pattern] of LINK_PATTERNS) {
    const match = LINK_HINTS[link]?.test(ahead) !== false && matchAt(pattern, text, position);
    if (match) return { link, linkText: match[0] };
  }
  return null;
}

const NAME_END = /[\w-]{0,60}/y;
/** `b"`, `@"` and `"""` open a string too. It captures the quote that closes the string. */
const OPENING = new RegExp(r`(?:[bruLN@]|u8|r#)?(?:""(")${WRAP}|''(')${WRAP}|(${QUOTE}))`, "y");
const MAX_LITERAL_CHARS = 4000;
/** A longer value is judged by this much of it. Every name inside a long word would otherwise read the rest again. */
const JUDGED_CHARS = 128;
const BARE_VALUE = new RegExp(r`[^\s"'\x60]{1,${JUDGED_CHARS}}`, "y");
const REST_OF_VALUE = /[^\s"'`<;,]*/y;
/** `SecretStr(`, `new String(`, `[]byte(`, `Buffer.from(`, `[`, or the `(` around a wrapped string */
const WRAPPERS = new RegExp(r`(?:(?:new |await )?(?:\[\])?[\w.:!<>]{0,60}[([]${WRAP}){1,3}`, "y");
/** These take the value itself. Any other call may take a name, such as `getSecret("db1")` or `encode("latin1")`. */
const CONVERSION = /(?:^|(?<!get)Str(?:ing)?|::(?:new|from)|[bB]ytes?|\.from|\.of|Some)\(\s*$/;
/** An expression, up to the operator that gives it a default. */
const FALLBACK = new RegExp(
  r`(?:[^\n;,]{1,120}?(?:${WRAP}(?:\?\?|\|\||\?:|(?<= )or |(?<= )else )|\.(?:orElse|unwrap_or|unwrap_or_else)\((?:\|_\|)?)|[\w.:]{1,60}\((?:"\w{1,60}", ?|'\w{1,60}', ?|default ?= ?))${WRAP}`,
  "y",
);
/** What joins one piece of a wrapped string to the next. */
const CONCATENATION = new RegExp(r`${QUOTE}${GAP}[+.]?${WRAP}\+?${GAP}`, "y");
const NEXT_LINE = /\\?\r?\n[ \t]{0,60}([\w+/=-]{4,4000})(?=\\?\r?\n|["'`]|$)/y;
const BYTE_LIST = /[\w![\]( ]{0,40}?[[{]\s{0,60}((?:0x[\da-f]{2},\s{0,60}){15,256}0x[\da-f]{2})/iy;

interface NamedPlace {
  name: string;
  kind: SecretNameKind;
  link: LinkKind;
  linkText: string;
  /** Where the value starts. */
  start: number;
}

function literalAt(text: string, position: number): SecretSpan | null {
  const opening = matchAt(OPENING, text, position);
  if (!opening) return null;
  const [start, quote] = [position + opening[0].length, opening[1] ?? opening[2] ?? opening[3] ?? ""];
  let end = start;
  while (end < Math.min(text.length, start + MAX_LITERAL_CHARS) && !text.startsWith(quote, end)) {
    // A string that goes on in the next line ends here for now.
    const width = text[end] === "\\" ? 2 : 1;
    if (text[end + width - 1] === "\n" || text[end + width - 1] === "\r") break;
    end += width;
  }
  return { start, end: Math.min(end, text.length) };
}

function isSecretLiteral(value: string, { kind, link }: Pick<NamedPlace, "kind" | "link">): boolean {
  if (isGeneratedSecret(value, kind)) return true;
  if (kind !== "password") return false;
  return isChosenPassword(value) || (/assignment|element|pair/.test(link) && isPlainPassword(value));
}

/** A value without quotes may be a variable, a type or the next word of a sentence. */
function isSecretBareValue(value: string, { name, kind, link, linkText }: NamedPlace, next: string): boolean {
  const isSetting = /^[A-Z][A-Z\d_]+$|^--/.test(name) && !linkText.startsWith(" =") && !/^[,;)]/.test(next);
  const isExpression =
    /^[!&*@$(-]*[A-Za-z_][\w.:?!>-]*[([{<]|^[[{(]|^\/(?![\w+/]{20})|^[\w$]{1,15}(?:(?:\??\.|->|::)[\w$]{1,15})+!?$/.test(
      value,
    );
  if (isExpression && !(isSetting && isRandom(value, 16))) return false;
  if (isGeneratedSecret(value, kind)) {
    const isMixed = /\d/.test(value.replace(/\d+$/, "")) || value.length >= 16 || /(?:[a-z][A-Z]+.*?){3}/.test(value);
    if (link === "assignment" && kind === "password" && /.[!@#%^*]./.test(value)) return true;
    return link === "space" && !isSetting
      ? isMixed && (kind === "password" || value.length >= 16)
      : isMixed || isSetting;
  }
  if (kind !== "password" || (link === "space" && !isSetting && !/is|was/.test(linkText))) return false;
  if (isSetting && link !== "space") return isChosenPassword(value) || isPlainPassword(value);
  const isIdentifier = /^[a-z]+(?:_?[A-Z][a-z]+|[_-][a-z]+)+\d?$/i.test(value) && /[a-z][A-Z_-]/.test(value);
  return !isIdentifier && (!/^[,)]/.test(next) || /\W$/.test(value)) && isChosenPassword(value);
}

const isElementText = ({ link, linkText }: NamedPlace): boolean =>
  link === "element" || (link === "pair" && linkText.endsWith(">"));

/** A value without quotes ends at a space, or at what closes the text around it. */
function bareValueAt(text: string, place: NamedPlace): string {
  const { start, linkText, name } = place;
  const word = matchAt(BARE_VALUE, text, start)?.[0] ?? "";
  if (isElementText(place)) return word.replace(/(?:\]\]>)?<\/.*/, "");
  const before = text.charAt(start - linkText.length - name.length - 1);
  const value = /[?&]/.test(before) ? word.replace(/[&#].*/, "") : word;
  return value.replace(/[;,&] ?[A-Za-z_. ]{2,30}=.*|\\[nr].*|<\/.*/, "").replace(/(?<![,;.:)\]}\\])[,;.:)\]}\\]+$/, "");
}

/** The secret's own span, and those of its further pieces. */
function withLaterPieces(text: string, first: SecretSpan): SecretSpan[] {
  const spans = [first];
  for (let { end } = first; ;) {
    const joint = matchAt(CONCATENATION, text, end);
    const line = joint ? null : matchAt(NEXT_LINE, text, end);
    const lineEnd = end + (line?.[0].length ?? 0);
    const piece = joint
      ? literalAt(text, end + joint[0].length)
      : line && { start: lineEnd - (line[1]?.length ?? 0), end: lineEnd };
    const value = piece && text.slice(piece.start, piece.end);
    if (!piece || !value || !/^[\w+/.-]+=*$/.test(value) || !isRandom(value, 8)) return spans;
    spans.push(piece);
    end = piece.end;
  }
}

const textOf = (text: string, { start, end }: SecretSpan): string => text.slice(start, end);

/** The literal in an expression: a default, the first argument of a call, or a list of bytes. */
function secretInExpression(text: string, { start, kind }: NamedPlace): SecretSpan | null {
  const fallback = matchAt(FALLBACK, text, start)?.[0];
  const byDefault = fallback && literalAt(text, start + fallback.length);
  if (byDefault && isSecretLiteral(textOf(text, byDefault), { kind, link: "operator" })) return byDefault;

  const wrappers = matchAt(WRAPPERS, text, start)?.[0];
  const argument = wrappers && literalAt(text, start + wrappers.length);
  if (argument) {
    const value = textOf(text, argument);
    const isSecret = CONVERSION.test(wrappers)
      ? isSecretLiteral(value, { kind, link: "call" })
      : isGeneratedSecret(value, "possible") && !/^[A-Z][A-Z\d]*_[A-Z\d_]+$/.test(value);
    if (isSecret) return argument;
  }

  const [whole, bytes] = (kind !== "possible" && matchAt(BYTE_LIST, text, start)) || [];
  return whole && bytes ? { start: start + whole.length - bytes.length, end: start + whole.length } : null;
}

function secretAt(text: string, place: NamedPlace): SecretSpan | null {
  const { start, link, linkText } = place;
  const literal = literalAt(text, start);
  if (literal) return isSecretLiteral(textOf(text, literal), place) ? literal : null;

  const takesBareValue = link !== "call" && link !== "argument" && (link !== "operator" || linkText === ":-");
  const value = takesBareValue ? bareValueAt(text, place) : "";
  const end = start + value.length;
  const isSecret =
    value.length >= 6 &&
    (isElementText(place) ? isSecretLiteral(value, place) : isSecretBareValue(value, place, text.charAt(end)));
  const rest = isSecret && value.length > JUDGED_CHARS - 4 ? matchAt(REST_OF_VALUE, text, end)?.[0] : "";
  if (isSecret) return { start, end: end + (rest?.length ?? 0) };
  return link === "space" || link === "element" ? null : secretInExpression(text, place);
}

export function findNamedValues(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  let position = 0;
  while (matchAt(NAME_HINT, text, position)) {
    const hintEnd = NAME_HINT.lastIndex;
    position = hintEnd + (matchAt(NAME_END, text, hintEnd)?.[0].length ?? 0);
    let nameStart = hintEnd;
    while (nameStart > hintEnd - 60 && /[\w.-]/.test(text.charAt(nameStart - 1))) nameStart--;
    const name = text.slice(nameStart, position);
    // In prose, the word before `key` belongs to the name.
    const qualifier = /^key$/i.test(name)
      ? (/\w+ $/.exec(text.slice(Math.max(nameStart - 12, 0), nameStart))?.[0] ?? "")
      : "";
    const kind = kindOfName(qualifier + name);
    const found = kind && linkAt(text, position);
    const secret = found && secretAt(text, { name, kind, ...found, start: position + found.linkText.length });
    if (!secret) continue;
    for (const span of withLaterPieces(text, secret)) {
      spans.push(span);
      position = span.end;
    }
  }
  return spans;
}

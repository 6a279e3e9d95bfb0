import { basename } from "node:path/posix";
import { oneLine } from "../../support/text.js";
import { cleanProse } from "../store/entry.js";

const MAX_CHARS = 500;

/** Words that announce or wrap up a step without saying anything about it. */
const FILLER_WORDS = new Set(
  `a accordingly actually add added adding again ahead all alright also an and another applied apply are as at be been begin by can
  change changed changes changing code command complete completed continue corresponding create created creating d did do done edit
  edited editing edits everything excellent file files final finally finished first fix fixed fixing for from go going good got great
  has have help here i if implement implementation in is issue it its just know last let lets ll m made main make making me modified
  modify more move necessary need needed needs new next now of ok okay on one other over perfect proceed quick quickly re ready
  remaining requested rest right run running s same script second see set should similarly so start step successfully sure task that
  the them then there these thing this those time to too up update updated updates updating us ve want was we well were will with work
  write writing wrote you your`.split(/\s+/),
);
const FILE_NAME = /[\w@./-]*\w\.[a-z]\w{0,5}\b|[\w@.-]*\/[\w@./-]+/gi;

/** "Now let me update this" gives no reason, and neither does the same with a file's name in it. */
export function isFiller(text: string): boolean {
  const prose = text.toLowerCase().replace(FILE_NAME, " ");
  // Scripts without spaces count two characters as a word.
  const words = prose.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,2}|[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !FILLER_WORDS.has(word)).length < 2;
}

/** Code blocks quote files, and a file's content never becomes a reason. */
function withoutCode(text: string): string {
  return text.slice(0, 20_000).replace(/^ *(```|~~~)[^]*?(^ *\1|$(?![^]))/gm, "\n");
}

function asReason(text: string): string | null {
  const reason = cleanProse(oneLine(text).replace(/:$/, "."), MAX_CHARS);
  return reason === null || isFiller(reason) ? null : reason;
}

/** The reason in what the agent said just before an edit: its last paragraphs, as many as fit. */
export function narratedReason(text: string): string | null {
  const paragraphs = withoutCode(text)
    .split(/\n\s*\n/)
    .filter((paragraph) => paragraph.trim() !== "");
  const start = paragraphs.findIndex((_, index) => paragraphs.slice(index).join(" ").length <= MAX_CHARS);
  return asReason(paragraphs.slice(start).join(" "));
}

/** The reason for one file in the agent's closing message. A message that is about other files has none. */
export function summaryReason(message: string, file: string): string | null {
  const parts = withoutCode(message)
    .split(/\n|(?<=[.!?])\s+(?=[A-Z`*])/)
    .map((part) => part.replace(/^\s*([-*•]|\d+\.|#+)\s+/, "").replaceAll("**", ""))
    .map((text) => ({ text, files: text.slice(0, 2000).match(FILE_NAME) ?? [] }));
  const isThisFile = (name: string): boolean => {
    const path = name.replace(/^\.\/|\.$/g, "");
    return `/${file}`.endsWith(`/${path}`) || path.endsWith(`/${file}`);
  };
  const isPlainName = !basename(file).includes(".");
  const about = parts.filter(
    ({ text, files }) => files.some(isThisFile) || (isPlainName && text.includes(basename(file))),
  );
  if (about.length === 0 && parts.some(({ files }) => files.some((name) => /\.\w/.test(name)))) return null;
  return asReason((about.length > 0 ? about : parts).map(({ text }) => text).join(" "));
}

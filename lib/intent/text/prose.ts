// Splits what people and agents write into blocks, sentences and words. The word lists are English.
import { oneLine, truncate } from "../../support/text.js";

/** Only the start of a longer text is read. */
const MAX_TEXT_CHARS = 20_000;
const MAX_LINE_CHARS = 2000;

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** Words that announce or wrap up a step without saying anything about it. */
const FILLER_WORDS = wordSet(
  `a about accordingly actually add added adding again ah ahead all alright also an and another any applied apply are as at be been
  begin both but by can change changed changes changing code command complete completed continue corresponding could create created
  creating d did do does done edit edited editing edits everything excellent file files final finally finished first fix fixed fixing
  for from go going good got great has have help here hmm i if implement implementation implemented implementing in into is issue it
  its just know last let lets like ll m made main make making me modified modify more move my necessary need needed needs new next
  now of ok okay on one other our over perfect please proceed quick quickly re ready remaining requested rest right run running s same
  script second see set should similarly so some start step successfully sure t task that the them then there these they thing this
  those time to too up update updated updates updating us ve want was we well were what which will with work would write writing wrote
  you your`,
);

/** Words that fit nearly any change, so that they neither tie two texts together nor tell them apart. */
const GENERAL_WORDS = wordSet(
  `after before build call caller callers case cases check class doc docs documentation don error errors function functions get
  helper helpers how line lines lint method methods no not only or out part readme test testing tests than type types unit
  use used uses using value when where why`,
);

const DOTTED_OR_PATH = /[\w@-]{0,100}(?:[./][\w@-]{1,100})+/g;
const FILE_EXTENSION =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|cc|cpp|h|hpp|cs|php|sh|sql|s?css|html|vue|svelte|mdx?|txt|jsonc?|ya?ml|toml|xml|ini|lock|proto|tf|ipynb|exs?|dart|lua|scala)$/;
const PRODUCT_NAME = /^(?:Node|Next|Nuxt|Vue|Three|Chart|Express)\.js$/;

/** The words that may be a file's name or path. `os.Stat` is among them. */
export function dottedNames(text: string): string[] {
  return text.match(DOTTED_OR_PATH) ?? [];
}

/** The words that surely are files. `os.Stat`, `res.json()` and `and/or` are not. */
export function fileNames(text: string): string[] {
  return dottedNames(text).filter(
    (name) => FILE_EXTENSION.test(name) && !PRODUCT_NAME.test(name) && !text.includes(`${name}(`),
  );
}

/** The words of a text in lower case, without filler and file names. */
export function meaningfulWords(text: string): string[] {
  const prose = text.replace(DOTTED_OR_PATH, (name) => (FILE_EXTENSION.test(name) ? " " : name)).toLowerCase();
  // Scripts without spaces count two characters as a word.
  const words = prose.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,2}|[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !FILLER_WORDS.has(word));
}

/** The rough stems of the words that say what a text is about, each once. */
export function subjectWords(text: string): string[] {
  const words = meaningfulWords(text).filter((word) => word.length > 1 && !GENERAL_WORDS.has(word));
  return [...new Set(words.map((word) => word.replace(/(?<=\w{3})(?:ies|ied|ing|ed|es|s|e|y)$/, "")))];
}

/** Matches where a person or an agent says that what follows is a different matter. */
export const CHANGE_OF_SUBJECT =
  /\b(?:separately|unrelated|independently of (?:that|this)|by the way|btw|as an aside|in passing|meanwhile|while (?:I|we|you)(?:['’]m|['’]re| am| are| was) (?:in )?(?:here|there|at it)|also (?:noticed|spotted|found)|(?:separate|different|another|other|new) (?:note|matter|topic|subject|task|thing|issue|bug|problem)|something else|forget (?:that|it|the plan)|never ?mind)\b/i;

/** The lines of a text, with a blank one in place of each code block. A file's content never becomes a reason. */
export function linesWithoutCode(text: string): string[] {
  return text
    .slice(0, MAX_TEXT_CHARS)
    .replace(/\r\n?/g, "\n")
    .replace(/^[ \t]*(```|~~~)[^]*?(^[ \t]*\1.*|$(?![^]))/gm, "\n")
    .split("\n")
    .map((line) => line.slice(0, MAX_LINE_CHARS));
}

/** One line without Markdown's marks, backticks included. */
export function withoutMarks(line: string): string {
  const spans = line.replace(/^(?:\s*(?:[-*+•>]|\d+[.)]|#+|\[[ x]\])\s+)+/, "").split("`");
  const plain = (span: string): string =>
    span
      .replace(/!?\[([^[\]]{1,200})\]\([^()\s]{1,500}\)/g, "$1")
      .replace(/\*\*|~~|[✅❌✓✔⚠🎉]\uFE0F?/gu, "")
      .replace(/(?<![\w*])([*_])(\p{L}[^*_]{0,100})\1(?![\w*])/gu, "$2");
  return oneLine(spans.map((span, index) => (index % 2 === 0 ? plain(span) : span)).join(""));
}

/** A paragraph, a list item or a heading, as plain text. */
export interface ProseBlock {
  kind: "paragraph" | "item" | "heading";
  text: string;
}

/** Tables, rules and code are left out. */
export function blocksOf(lines: readonly string[]): ProseBlock[] {
  const blocks: ProseBlock[] = [];
  let open: ProseBlock | null = null;
  for (const line of lines) {
    const text = /^\s*(?:\||[-=*_\s]*$)/.test(line) ? "" : withoutMarks(line);
    const isHeading = /^\s*#{1,6}\s/.test(line) || /^\*\*[^*]{1,80}\*\*:?\s*$/.test(line);
    const kind = isHeading ? "heading" : /^\s*(?:[-*+•]|\d+[.)])\s/.test(line) ? "item" : "paragraph";
    if (text === "") open = null;
    else if (open && kind === "paragraph") open.text += ` ${text}`;
    else {
      const block: ProseBlock = { kind, text };
      blocks.push(block);
      open = isHeading ? null : block;
    }
  }
  return blocks;
}

/** Blocks as one line, in which the items of a list stay apart. */
export function joinBlocks(blocks: readonly ProseBlock[]): string {
  const needsStop = (text: string, index: number): boolean => index < blocks.length - 1 && !/[.!?:;,。]$/.test(text);
  return blocks.map(({ text }, index) => (needsStop(text, index) ? `${text}.` : text)).join(" ");
}

export function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc)\.)\s+/).filter((sentence) => sentence !== "");
}

/** As many whole sentences as fit. If those are less than half of `length`, it cuts the next one short. */
export function firstSentences(text: string, length: number): string {
  if (text.length <= length) return text;
  let kept = "";
  for (const sentence of sentencesOf(text)) {
    if (kept.length + sentence.length >= length) break;
    kept += `${sentence} `;
  }
  return kept.length > length / 2 ? kept.trimEnd() : truncate(text, length);
}

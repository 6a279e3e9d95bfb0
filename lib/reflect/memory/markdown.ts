import MarkdownIt from "markdown-it";
import { parseFrontMatter } from "../../support/front-matter.js";
import { oneLine } from "../../support/text.js";
import type { Splice } from "./splice.js";

const HEADING = "Learned rules";
const LIST_MARKER = /^\ufeff?[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?/;

/** A list item or a paragraph, either of which can hold a rule. Lines count from 0, and `to` is exclusive. */
export interface TextBlock {
  text: string;
  from: number;
  to: number;
}

type Token = ReturnType<MarkdownIt["parse"]>[number];
const parser = new MarkdownIt({ html: true }).disable("inline");

function tokensOf(text: string): Token[] {
  const length = parseFrontMatter(text).length || Number(text.startsWith("\ufeff"));
  // The front matter is blanked rather than removed, so that lines keep their numbers.
  return parser.parse(text.slice(0, length).replace(/[^\r\n]/g, "") + text.slice(length), {});
}

/** Lists the list items and paragraphs outside front matter, code blocks and comments. */
export function textBlocksOf(text: string): TextBlock[] {
  return tokensOf(text).flatMap(({ type, map }, index, tokens) => {
    if (type !== "paragraph_open" || !map) return [];
    return { text: oneLine(tokens[index + 1]?.content ?? ""), from: map[0], to: map[1] };
  });
}

function linesWithEnds(text: string): string[] {
  return text.split(/(?<=\n|\r(?!\n))/);
}

function lineEndOf(text: string): string {
  const ends = text.match(/\r?\n/g) ?? [];
  return 2 * ends.filter((end) => end === "\r\n").length > ends.length ? "\r\n" : "\n";
}

/** Returns the offset where the last non-blank line among the first `count` ends, before its line break. */
function endOfLines(text: string, count: number): number {
  const lines = linesWithEnds(text).slice(0, count);
  const filled = lines.slice(0, lines.findLastIndex((line) => line.trim() !== "") + 1);
  return filled.join("").replace(/\r?\n$|\r$/, "").length;
}

/** Finds the first bullet list under ccr's heading. */
function findLearnedRulesList(text: string): Token | undefined {
  const tokens = tokensOf(text);
  const isHeading = (index: number): boolean => tokens[index]?.type === "heading_open";
  const start = tokens.findIndex(
    ({ content }, index) => isHeading(index - 1) && content.toLowerCase() === HEADING.toLowerCase(),
  );
  const next = tokens.find(({ type }, index) => index > start && (type === "bullet_list_open" || isHeading(index)));
  return start >= 0 && next?.type === "bullet_list_open" && next.level === 0 ? next : undefined;
}

/** Adds a bullet under ccr's heading, appending the heading if needed. `frontMatter` is used only in an empty file. */
export function spliceToAddRule(text: string, rule: string, frontMatter = ""): Splice {
  const eol = lineEndOf(text);
  const list = findLearnedRulesList(text);
  if (list?.map) {
    const indent = /^ */.exec(linesWithEnds(text)[list.map[0]] ?? "")?.[0] ?? "";
    const at = endOfLines(text, list.map[1]);
    // Markdown would read text on the next line as part of the rule.
    const gap = /^\r?\n[ \t]*[^\s#]/.test(text.slice(at)) ? eol : "";
    return { at, removed: "", inserted: `${eol}${indent}${list.markup} ${rule}${gap}` };
  }
  const isEmpty = text.trim() === "";
  const endsBlank = /\n[ \t]*\r?\n$/.test(text.slice(-100));
  const gap = isEmpty ? frontMatter : endsBlank ? "" : text.endsWith("\n") ? "\n" : "\n\n";
  return { at: text.length, removed: "", inserted: `${gap}## ${HEADING}\n\n- ${rule}\n`.replaceAll("\n", eol) };
}

/** Replaces a block's text by `rule`, and keeps its list marker. */
export function spliceToReplaceBlock(text: string, { from, to }: TextBlock, rule: string): Splice {
  const lines = linesWithEnds(text);
  const at = lines.slice(0, from).join("").length + (LIST_MARKER.exec(lines[from] ?? "")?.[0].length ?? 0);
  return { at, removed: text.slice(at, endOfLines(text, to)), inserted: rule };
}

export function removeBlock(text: string, { from, to }: TextBlock): string {
  const kept = linesWithEnds(text).toSpliced(from, to - from);
  return kept.join("");
}

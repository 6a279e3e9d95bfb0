// Pages run this for their diffs, so it imports nothing of Node.
import type * as Prism from "prismjs";
import type { HiddenLine } from "./protocol.js";

/** Part of a line, and the class that colours it. */
export interface Token {
  text: string;
  style: string | null;
}

type KindAndText = Pick<HiddenLine, "kind" | "text">;

/**
 * Prism cannot be stopped midway. On odd text some of its grammars take quadratic time, and Markdown's takes cubic
 * time. So it gets the text in batches of at most this size, and the clock is checked between them.
 */
const BATCH_CHARS = { markdown: 1000, other: 10_000 };
const MAX_LINE_CHARS = 500;

/** The page's few colours, each with the Prism token types that get it. */
const STYLES = {
  keyword: "keyword important atrule directive",
  string: "string char regex url attr-value code-snippet string-literal template-string",
  constant: "number boolean constant property attr-name key symbol variable annotation attribute decorator",
  title: "function title tag selector macro",
  type: "class-name builtin",
  comment: "comment doc-comment",
};
const STYLE_OF = new Map<string, string | null>([
  ...Object.entries(STYLES).flatMap(([style, types]) => types.split(" ").map((type) => [type, style] as const)),
  // Code inside a string or a tag does not take its colour.
  ...["interpolation", "script"].map((type) => [type, null] as const),
]);

/** A hunk often begins inside a block comment, whose words would otherwise be coloured as code. */
function startsInComment(lines: readonly string[], grammar: string): boolean {
  return /^\s+\*(\s|\/|$)/.test(lines[0] ?? "") && !["markdown", "yaml", "python", "ruby", "bash"].includes(grammar);
}

/** The tokens of each line. */
function tokensOf(prism: typeof Prism, lines: readonly string[], grammar: string): Token[][] {
  const opener = startsInComment(lines, grammar) ? ["/*"] : [];
  const tokens: Token[][] = [[]];
  const add = (stream: Prism.TokenStream, style: string | null): void => {
    if (Array.isArray(stream)) for (const part of stream) add(part, style);
    else if (typeof stream !== "string") {
      const own = [stream.type, stream.alias].flat().find((type) => STYLE_OF.has(type));
      add(stream.content, own ? (STYLE_OF.get(own) ?? null) : style);
    } else {
      for (const [index, text] of stream.split("\n").entries()) {
        if (index > 0) tokens.push([]);
        const last = tokens.at(-1)?.at(-1);
        if (last?.style === style) last.text += text;
        else tokens.at(-1)?.push({ text, style });
      }
    }
  };
  add(prism.tokenize([...opener, ...lines].join("\n"), prism.languages[grammar] ?? {}), null);
  return tokens.slice(opener.length);
}

/** A batch ends at a blank line if one comes soon, since little syntax reaches across those. */
function batchesOf<Line extends KindAndText>(lines: readonly Line[], maxChars: number): Line[][] {
  const batches: Line[][] = [];
  let size = Infinity;
  for (const line of lines.filter(({ text }) => text.length <= MAX_LINE_CHARS)) {
    if (size + line.text.length > (line.text === "" ? maxChars / 2 : maxChars)) {
      batches.push([]);
      size = 0;
    }
    batches.at(-1)?.push(line);
    size += line.text.length + 1;
  }
  return batches;
}

/** The texts that read as code: all of the new side, and each run of removed lines. */
function sidesOf<Line extends KindAndText>(lines: readonly Line[]): Line[][] {
  const [after, removed]: [Line[], Line[][]] = [[], []];
  for (const [index, line] of lines.entries()) {
    if (line.kind !== "removed") after.push(line);
    else if (lines[index - 1]?.kind === "removed") removed.at(-1)?.push(line);
    else removed.push([line]);
  }
  return [after, ...removed];
}

/** The tokens of lines of a diff that follow each other. A very long line has none, nor have those left at `deadline`. */
export function tokensByLine<Line extends KindAndText>(
  prism: typeof Prism,
  lines: readonly Line[],
  grammar: string,
  deadline: number,
): Map<Line, Token[] | undefined> {
  const found = new Map<Line, Token[] | undefined>();
  const maxChars = grammar === "markdown" ? BATCH_CHARS.markdown : BATCH_CHARS.other;
  for (const batch of sidesOf(lines).flatMap((side) => batchesOf(side, maxChars))) {
    if (performance.now() > deadline) break;
    const texts = batch.map(({ text }) => text);
    const tokens = tokensOf(prism, texts, grammar);
    for (const [index, line] of batch.entries()) found.set(line, tokens[index]);
  }
  return found;
}

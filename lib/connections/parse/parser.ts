import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type * as TreeSitter from "@vscode/tree-sitter-wasm";
import type { Block } from "../../diff/blocks.js";
import { sum } from "../../support/collections.js";
import { packagePath } from "../../support/package-path.js";
import { LineIndex, type TextSpan } from "./lines.js";
import { descendants } from "./syntax.js";

export type SyntaxTree = TreeSitter.Tree;

const PACKAGE = "@vscode/tree-sitter-wasm";

/** The parser reports progress every hundred operations. More reports than this mean that it is stuck in error recovery. */
const REPORTS_PER_CHARACTER = 0.1;

/** The parser copies a whole chunk each time that it jumps, as it does past a skipped body or a reused node. */
const CHUNK_CHARS = 400;

const loading = new Map<string, Promise<void>>();
const parsers = new Map<string, TreeSitter.Parser>();
let started: Promise<void> | undefined;

async function load(grammar: string): Promise<void> {
  // The runtime is not bundled, since it fails without a file name of its own.
  const fromPackage = createRequire(packagePath("package.json"));
  const { Parser, Language } = fromPackage(PACKAGE) as typeof TreeSitter;
  const readWasm = (name: string): Buffer => readFileSync(fromPackage.resolve(`${PACKAGE}/wasm/${name}.wasm`));
  // Given its wasm, it starts sooner. Its types leave out this option of Emscripten's.
  await (started ??= Parser.init({ wasmBinary: readWasm("tree-sitter") } as never));
  parsers.set(grammar, new Parser().setLanguage(await Language.load(readWasm(`tree-sitter-${grammar}`))));
}

export async function loadGrammar(grammar: string): Promise<void> {
  if (!loading.has(grammar)) loading.set(grammar, load(grammar));
  await loading.get(grammar);
}

const MAX_FILE_CHARS = 1_000_000;
/** Above this average length of a line, a file is minified. */
const MAX_LINE_CHARS = 300;

/** Why a text is not worth parsing, or null. */
export function whyNotParsed(text: string): string | null {
  if (text.length > MAX_FILE_CHARS) return "it is too large";
  return text.length > 5000 && text.length > MAX_LINE_CHARS * text.split("\n").length ? "it is minified" : null;
}

/** The other side of a changed file, whose syntax tree makes parsing this one quicker. */
export interface NewerSide {
  tree: SyntaxTree;
  lines: LineIndex;
  blocks: readonly Block[];
}

/** A copy of the new side's tree that knows where the old side differs. Both texts end in a newline. */
function editedTree({ tree, lines, blocks }: NewerSide, oldStarts: readonly number[]): SyntaxTree {
  const edited = tree.copy();
  for (const { oldStart, oldEnd, newStart, newEnd } of blocks.toReversed()) {
    const startIndex = lines.starts[newStart] ?? 0;
    edited.edit({
      startIndex,
      oldEndIndex: lines.starts[newEnd] ?? 0,
      newEndIndex: startIndex + (oldStarts[oldEnd] ?? 0) - (oldStarts[oldStart] ?? 0),
      startPosition: { row: newStart, column: 0 },
      oldEndPosition: { row: newEnd, column: 0 },
      newEndPosition: { row: newStart + oldEnd - oldStart, column: 0 },
    });
  }
  return edited;
}

/** A text, and the syntax trees of its parts. */
export class ParsedText {
  readonly lines: LineIndex;
  private readonly trees: SyntaxTree[] = [];

  constructor(
    private readonly grammar: string,
    readonly text: string,
  ) {
    this.lines = new LineIndex(text);
  }

  /** Parses `spans` as if nothing else were there. Null when the parser gave up: the limit is on work, not time. */
  parse(spans: readonly TextSpan[], newer?: NewerSide): SyntaxTree | null {
    const parser = parsers.get(this.grammar);
    const similar = newer && editedTree(newer, this.lines.starts);
    const includedRanges = spans.map(({ start, end }) => ({
      startIndex: start,
      endIndex: end,
      startPosition: this.pointAt(start),
      endPosition: this.pointAt(end),
    }));
    const read = (offset: number): string => this.text.slice(offset, offset + CHUNK_CHARS);
    let reportsLeft = 1000 + sum(spans, ({ start, end }) => end - start) * REPORTS_PER_CHARACTER;
    const tree = parser?.parse(read, similar, { includedRanges, progressCallback: () => --reportsLeft < 0 }) ?? null;
    similar?.delete();
    if (tree) this.trees.push(tree);
    else parser?.reset();
    return tree;
  }

  /** Frees the trees. They live in wasm memory, which is not garbage-collected. */
  close(): void {
    for (const tree of this.trees.splice(0)) tree.delete();
  }

  private pointAt(offset: number): TreeSitter.Point {
    return { row: this.lines.lineAt(offset) - 1, column: offset - this.lines.startOfLineAt(offset) };
  }
}

/** Whether syntax errors cover more than a fifth of the file. The parser recovers from smaller ones. */
export function hasManyErrors({ rootNode }: SyntaxTree): boolean {
  if (!rootNode.hasError) return false;
  // An error node may hold whole declarations that were understood.
  const parts = descendants(rootNode, "ERROR").flatMap((error) => error.children);
  return sum(parts, (part) => (part?.childCount === 0 ? part.text.length : 0)) > rootNode.endIndex / 5;
}

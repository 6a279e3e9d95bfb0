import { earlierPositionFinder } from "../change/history/earlier-lines.js";
import { splitLines } from "../support/text.js";
import type { KnownLine, TracedFile } from "./jobs.js";
import type { ProjectFile } from "./locate-document.js";

const trimmed = (lines: readonly string[]): string[] => lines.map((line) => line.trim());

/** A traced file's reasons, on the lines of a buffer that may have unsaved edits. */
export class BufferReasons {
  /** Without their indentation. */
  readonly lines: readonly string[];
  private readonly savedPosition: (line: number) => number | undefined;

  constructor(
    readonly place: ProjectFile,
    readonly traced: TracedFile,
    readonly text: string,
  ) {
    // LSP ends a line at a lone CR too.
    this.lines = trimmed(splitLines(text.replace(/\r\n?/g, "\n")));
    this.savedPosition = earlierPositionFinder(trimmed(traced.lines), this.lines);
  }

  /** A line keeps its reason when it is shifted, indented or moved, and loses it when its text changes. */
  at(line: number): KnownLine | undefined {
    if (!this.lines[line]) return undefined;
    const saved = this.savedPosition(line);
    return saved !== undefined && this.traced.lines[saved]?.trim() === this.lines[line]
      ? this.traced.known.get(saved)
      : undefined;
  }

  /** The runs of lines with the same key. A blank line ends no run, and a line with no key is in none. */
  runs(keyOf: (known: KnownLine) => string | undefined): { key: string; start: number; end: number }[] {
    const runs: { key: string; start: number; end: number }[] = [];
    let previous: string | undefined;
    for (const [line, text] of this.lines.entries()) {
      if (!text) continue;
      const known = this.at(line);
      const [key, last] = [known && keyOf(known), runs.at(-1)];
      if (last && key !== undefined && key === previous) last.end = line;
      else if (key !== undefined) runs.push({ key, start: line, end: line });
      previous = key;
    }
    return runs;
  }
}

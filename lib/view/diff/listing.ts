import type { ChangedFile, DiffLine, Hunk } from "../../change/changed-file.js";
import type { Side } from "../../connections/types.js";
import type { Positions } from "./protocol.js";

/** A hunk, or the unchanged lines up to the next one. `old` and `new` are the numbers that it starts at. */
interface Segment {
  from: number;
  old: number;
  new: number;
  hunk?: Hunk;
}

export const linesOf = (hunk: Hunk): DiffLine[] => hunk.readable ?? hunk.lines;

/** As in a unified diff, an empty side names the line before it. */
const firstNumber = (start: number, lines: number): number => (lines === 0 ? start + 1 : start);

/** A whole file as one unified diff: its hunks, and all unchanged lines around them. Each line has a position. */
export class Listing {
  private readonly segments: Segment[] = [];
  private readonly starts = new Map<Hunk, number>();
  /** The lines after the last hunk. */
  private readonly tail: Segment;

  constructor(readonly file: ChangedFile) {
    let next: Segment = { from: 0, old: 1, new: 1 };
    for (const hunk of file.hunks) {
      const [old, fresh] = [firstNumber(hunk.old_start, hunk.old_lines), firstNumber(hunk.new_start, hunk.new_lines)];
      const from = next.from + fresh - next.new;
      if (from > next.from) this.segments.push(next);
      this.segments.push({ from, old, new: fresh, hunk });
      this.starts.set(hunk, from);
      next = { from: from + linesOf(hunk).length, old: old + hunk.old_lines, new: fresh + hunk.new_lines };
    }
    this.segments.push((this.tail = next));
  }

  /** Whether the lines outside the hunks are known. */
  get isComplete(): boolean {
    return Boolean(this.file.source?.length);
  }

  get length(): number {
    return this.tail.from + Math.max((this.file.source?.length ?? 0) - this.tail.new + 1, 0);
  }

  spanOf(hunk: Hunk): Positions {
    const from = this.starts.get(hunk) ?? 0;
    return [from, from + linesOf(hunk).length];
  }

  hunkAt(position: number): Hunk | undefined {
    return this.lastSegment("from", position).hunk;
  }

  /** Undefined for a line that is not known. */
  lineAt(position: number): DiffLine | undefined {
    const segment = this.lastSegment("from", position);
    const offset = position - segment.from;
    if (segment.hunk) return linesOf(segment.hunk)[offset];
    const { source } = this.file;
    const number = segment.new + offset;
    if (!source || position < 0 || number > source.length) return undefined;
    return { kind: "context", old: segment.old + offset, new: number, text: source.line(number) };
  }

  /** Undefined for a line that is not known. */
  positionOf(side: Side, line: number): number | undefined {
    const { from, hunk, [side]: first } = this.lastSegment(side, line);
    const offset = hunk ? linesOf(hunk).findIndex((one) => one[side] === line) : line - first;
    return offset >= 0 && (hunk || (this.isComplete && from + offset < this.length)) ? from + offset : undefined;
  }

  /** The last segment that starts at or before `value`. */
  private lastSegment(field: Side | "from", value: number): Segment {
    let low = 0;
    let high = this.segments.length - 1;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.segments[middle]?.[field] ?? 0) <= value) low = middle;
      else high = middle - 1;
    }
    return this.segments[low] ?? this.tail;
  }
}

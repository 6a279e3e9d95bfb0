import type { FileDiff } from "../../diff/files.js";
import { groupBy, range, sum, unique } from "../../support/collections.js";
import type { Entry } from "../store/entry.js";
import { fingerprintOf, unpack, weightOf } from "./fingerprint.js";
import { isUnapplied, placeEntry, type PlacedSpan, type Placement, type Standing } from "./place.js";
import { RUN_WEIGHT } from "./runs.js";
import { RewindableFile, type Cell, type Attribution, type Removal } from "./rewindable-file.js";

export interface Candidate {
  entry: Entry;
  standing: Standing;
  /** Entries that describe the same state of their file share a layer, as those of one note do. */
  layer: string;
}

export interface LineMatch {
  /** By position in the new file, and in the old. Only lines that the diff shows as changed. */
  added: Map<number, Attribution>;
  removed: Map<number, Attribution>;
  /** The entries that were found, also where a later one has replaced all their lines. */
  found: Set<string>;
  /** Those of them with a part that is yet to be applied to this file. */
  unfinished: Set<string>;
}

/** Which lines of one file's diff each candidate explains. `candidates` come oldest first. */
export function matchLines(file: FileDiff, candidates: readonly Candidate[]): LineMatch {
  const matcher = new LineMatcher(new RewindableFile(file), candidates);
  for (const layer of groupBy(candidates.toReversed(), ({ layer }) => layer).values()) matcher.takeLayer(layer);
  return matcher.finish();
}

/**
 * Finds the newest entry, undoes it, finds the one before it, and so on. Each is thus compared with the file as it
 * left it, however much the agent wrote over or around it later.
 */
class LineMatcher {
  private readonly match: LineMatch = { added: new Map(), removed: new Map(), found: new Set(), unfinished: new Set() };
  private readonly waiting: Set<Candidate>;
  private writers: Map<string, { candidate: Candidate }[]> | undefined;
  private readonly placed: { cells: Cell[]; claim: Attribution }[] = [];

  constructor(
    private readonly sheet: RewindableFile,
    candidates: readonly Candidate[],
  ) {
    this.waiting = new Set(candidates);
  }

  takeLayer(layer: readonly Candidate[]): void {
    const insertions = new Map<number, Cell[]>();
    const twins = groupBy(layer, ({ entry }) => (entry.file_level ? JSON.stringify(entry.spans) : entry));
    for (const group of twins.values()) {
      for (const candidate of group) this.waiting.delete(candidate);
      const ids = group.map(({ entry }) => entry.id).reverse();
      const placement = placeEntry(this.sheet, group[0].entry, group[0].standing);
      const spans = placement.perfect ? placement.spans : this.withoutContested(placement);
      if (!spans.some(({ runs }) => runs.length > 0)) continue;
      for (const span of spans) {
        const start = span.runs[0]?.start;
        if (start !== undefined) insertions.set(start, this.takeSpan(span, ids).concat(insertions.get(start) ?? []));
        else if (isUnapplied(this.sheet, span)) for (const id of ids) this.match.unfinished.add(id);
      }
      for (const id of ids) this.match.found.add(id);
    }
    if (insertions.size > 0) this.sheet.undo(insertions);
  }

  finish(): LineMatch {
    for (const { cells, claim } of this.placed) this.followSlide(cells, claim);
    const restored = groupBy(
      this.sheet.cells.flatMap(({ print, restored }) => (restored ? [{ print, removal: restored.removal }] : [])),
      ({ removal }) => removal,
    );
    const owed = [...restored].map(([removal, lines]) => ({ removal, prints: groupBy(lines, ({ print }) => print) }));
    const oldPrints: (string | undefined)[] = [];
    // First where each removal happened; then nearby, since the diff may show it among repeated lines.
    for (const widen of [0, 1]) {
      for (const { removal, prints } of owed) {
        const reach = widen * removal.reach;
        for (const block of this.sheet.blocksNear(removal.from - reach, removal.to + reach)) {
          for (const line of range(block.oldStart, block.oldEnd)) {
            if (this.match.removed.has(line)) continue;
            const print = (oldPrints[line] ??= fingerprintOf(this.sheet.file.oldLines[line] ?? ""));
            if (prints.get(print)?.pop()) this.match.removed.set(line, removal.claim);
          }
        }
      }
    }
    return this.match;
  }

  private cellsOf({ runs }: Pick<PlacedSpan, "runs">): Cell[] {
    return runs.flatMap(({ steps }) => steps.flatMap(({ start, end }) => this.sheet.cells.slice(start, end)));
  }

  /** An entry that fits loosely may be an abandoned draft. It yields lines to an older one that explains more. */
  private withoutContested({ spans }: Placement): PlacedSpan[] {
    const strength = (placed: readonly PlacedSpan[]): number =>
      sum(
        placed.flatMap((span) => this.cellsOf(span)),
        (cell) => (cell.changed ? weightOf(cell.print) : 0),
      ) +
      sum(
        placed.flatMap(({ runs }) => runs),
        (run) => run.neighbours / (2 * RUN_WEIGHT),
      );
    const prints = spans
      .flatMap((span) => this.cellsOf(span))
      .map((cell) => cell.print)
      .filter((print) => weightOf(print) >= 8);
    if (prints.length === 0) return spans;
    this.writers ??= groupBy(
      [...this.waiting].flatMap((candidate) =>
        unique(candidate.entry.spans.flatMap((span) => unpack(span.added))).map((print) => ({ print, candidate })),
      ),
      ({ print }) => print,
    );
    const rivals = unique(prints.flatMap((print) => this.writers?.get(print) ?? []).map(({ candidate }) => candidate));
    const own = strength(spans);
    const lost = new Set(
      rivals
        .filter((rival) => this.waiting.has(rival))
        .map(({ entry, standing }) => placeEntry(this.sheet, entry, standing).spans)
        .filter((theirs) => strength(theirs) > own)
        .flatMap((theirs) => theirs.flatMap((span) => this.cellsOf(span))),
    );
    return spans.map((span) => ({
      ...span,
      runs: span.runs.filter((run) => !this.cellsOf({ runs: [run] }).some((cell) => lost.has(cell))),
    }));
  }

  /** Claims a span's lines, and returns the lines to put back in their place. */
  private takeSpan(placed: PlacedSpan, ids: string[]): Cell[] {
    const { span, added, removed, runs } = placed;
    const cells = this.cellsOf(placed);
    const claim = (): Attribution => ({ ids, earlier: [...(span.earlier ?? [])] });
    const heirsOf = (cell: Cell): readonly number[] => cell.restored?.heirs ?? [cell.at];
    const isLive = (cell: Cell): boolean => cell.restored?.formats ?? true;
    // A blank line that a run steps over is someone else's.
    const isOwn = (cell: Cell): boolean => !cell.blank || added.includes(cell.print);

    for (const cell of cells) cell.taken = true;
    for (const line of unique(cells.filter((cell) => isLive(cell) && isOwn(cell)).map(heirsOf)).flat()) {
      if (this.sheet.original[line]?.changed) this.match.added.set(line, claim());
    }
    const replaced = span.formats ? [] : unique(cells.filter((cell) => !isLive(cell)).map(heirsOf)).flat();
    for (const line of unique(replaced)) this.match.added.get(line)?.earlier.push(...ids, ...(span.earlier ?? []));
    this.placed.push({ cells: cells.filter((cell) => !cell.restored), claim: claim() });

    // Where all its lines were replaced, what it removed goes with what replaced them.
    const successor = cells.some(isLive) ? undefined : cells[0]?.restored?.removal.claim;
    const from = this.sheet.lineAt(runs[0]?.start ?? 0);
    const heirs = unique(unique(cells.map(heirsOf)).flat());
    const removal: Removal = {
      claim: successor ? { ids: successor.ids, earlier: [...successor.earlier, ...ids] } : claim(),
      from,
      to: heirs.reduce((last, line) => Math.max(last, line + 1), from),
      reach: added.length + removed.length,
    };
    const byPrint = groupBy(cells, (cell) => cell.print);
    const formats = span.formats === true && cells.every(isLive);
    return removed.map((print, index) => {
      const same = byPrint.get(print)?.shift();
      const counterpart = same ?? (removed.length === cells.length && !formats ? cells[index] : undefined);
      const restored = {
        removal,
        heirs: counterpart ? heirsOf(counterpart) : heirs,
        formats: same ? isLive(same) : formats,
      };
      return { print, at: counterpart?.at ?? from, key: null, blank: false, changed: false, taken: false, restored };
    });
  }

  /** Among repeated lines, the diff may show an insertion a little above or below where the entry made it. */
  private followSlide(cells: readonly Cell[], claim: Attribution): void {
    const spare = groupBy(
      cells.filter((cell) => !cell.changed),
      (cell) => cell.print,
    );
    for (const [edge, direction] of [
      [cells[0], -1],
      [cells.at(-1), 1],
    ] as const) {
      for (let line = (edge?.at ?? NaN) + direction; ; line += direction) {
        const cell = this.sheet.original[line];
        if (!cell?.changed || this.match.added.has(line) || !spare.get(cell.print)?.pop()) break;
        this.match.added.set(line, claim);
      }
    }
  }
}

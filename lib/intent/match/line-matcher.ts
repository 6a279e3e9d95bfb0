import type { FileDiff } from "../../diff/files.js";
import { groupBy, range, sum, unique } from "../../support/collections.js";
import { debug } from "../../support/debug.js";
import { findEntry, isUnapplied, type Candidate, type FoundEntry, type FoundSpan } from "./find-entry.js";
import { fingerprintOf, TELLING_WEIGHT, unpack, weightOf } from "./fingerprint.js";
import { RewindableFile, type Attribution, type Line, type Removal } from "./rewindable-file.js";
import { RUN_WEIGHT, type MatchedRun } from "./runs.js";
import { doubtfulCopy, linesWithNewMeaning, rewrittenLines } from "./same-text.js";
import { withRealFingerprints } from "./secrets.js";

const runsOf = (spans: readonly FoundSpan[]): MatchedRun[] => spans.flatMap(({ runs }) => runs);

export type { Candidate };

export interface LineMatch {
  /** The keys are positions in the new file and in the old one. Only lines that the diff shows as changed are listed. */
  added: Map<number, Attribution>;
  removed: Map<number, Attribution>;
  /** Lines that an entry wrote, though the diff shows them as unchanged: it pairs them with an older line that is gone. */
  rewritten: Map<number, Attribution>;
  /** The entries that were found, also where a later one has replaced all their lines. */
  found: Set<string>;
  /** The found entries that have a span which has not been applied to this file yet. */
  unfinished: Set<string>;
}

export function emptyMatch(): LineMatch {
  return { added: new Map(), removed: new Map(), rewritten: new Map(), found: new Set(), unfinished: new Set() };
}

/** Which lines of one file's diff each candidate explains. `candidates` come oldest first. */
export function matchLines(diff: FileDiff, recorded: readonly Candidate[]): LineMatch {
  const candidates = withRealFingerprints(diff, recorded);
  const matcher = new LineMatcher(new RewindableFile(diff), candidates);
  const layers = [...groupBy(candidates.toReversed(), ({ layer }) => layer).values()];
  for (const layer of layers) matcher.matchLayer(layer);
  const match = matcher.finish();
  if (match.rewritten.size > 0) for (const layer of layers) dropUnsupportedRewrites(match, layer);
  return match;
}

/** A note's `rewritten` line is in the file with or without its commit. So it needs that commit's other changes there. */
function dropUnsupportedRewrites({ added, removed, rewritten }: LineMatch, layer: readonly Candidate[]): void {
  const spans = layer.flatMap(({ entry }) => entry.spans);
  if (!spans.some((span) => span.rewritten) || spans.every((span) => span.rewritten)) return;
  const own = new Set(layer.map(({ entry }) => entry.id));
  const isOwn = ({ ids, earlier }: Attribution): boolean => [...ids, ...earlier].some((id) => own.has(id));
  if ([...added.values(), ...removed.values()].some(isOwn)) return;
  for (const [position, attribution] of rewritten) if (isOwn(attribution)) rewritten.delete(position);
}

/** Describes the decision about one entry for the debug trace. `kept` lacks the lines that older entries won. */
function describe({ spans, rule }: FoundEntry, kept: readonly FoundSpan[]): string {
  const linesFound = ({ runs, added, removed }: FoundSpan): number =>
    sum(runs, ({ alignments }) => (added.length > 0 ? sum(alignments, ({ from, to }) => to - from) : removed.length));
  const [found, total] = [sum(kept, linesFound), sum(spans, ({ added, removed }) => added.length || removed.length)];
  const outcome = found === 0 ? "rejected" : found < total ? "partly found" : "found";
  const contested = found < sum(spans, linesFound) ? "; an older entry explains some of its lines better" : "";
  return `${outcome}, ${found} of ${total} lines: ${rule}${contested}`;
}

/** Finds entries from the newest to the oldest, and undoes each one before it looks for the next. See match.ts. */
class LineMatcher {
  private readonly match = emptyMatch();
  private readonly waiting: Set<Candidate>;
  /** The candidates that added a line, by its fingerprint. */
  private writers: Map<string, [string, Candidate][]> | undefined;
  private readonly located: { lines: Line[]; attribution: Attribution }[] = [];

  constructor(
    private readonly file: RewindableFile,
    candidates: readonly Candidate[],
  ) {
    this.waiting = new Set(candidates);
  }

  matchLayer(layer: readonly Candidate[]): void {
    const insertions = new Map<number, Line[]>();
    const sameEdits = groupBy(layer, ({ entry }) => (entry.file_level ? JSON.stringify(entry.spans) : entry));
    for (const group of sameEdits.values()) {
      for (const candidate of group) this.waiting.delete(candidate);
      const ids = group.map(({ entry }) => entry.id).reverse();
      const [first] = group;
      const found = findEntry(this.file, first);
      const spans = found.isExact ? found.spans : this.withoutContested(found);
      debug("match", () => `${this.file.diff.path}: ${ids.join(", ")} (${first.certainty}) ${describe(found, spans)}`);
      if (!spans.some(({ runs }) => runs.length > 0)) continue;
      const sorted = this.sortedImports(spans);
      for (const span of spans) {
        // A note's neighbours are those of its commit, and say nothing about how the edit was made.
        const copy = first.certainty === "noted" ? undefined : doubtfulCopy(this.file, span);
        const start = span.runs[0]?.start;
        if (start !== undefined)
          insertions.set(start, this.attributeSpan(span, ids, sorted, copy).concat(insertions.get(start) ?? []));
        else if (isUnapplied(this.file, span)) for (const id of ids) this.match.unfinished.add(id);
      }
      for (const id of ids) this.match.found.add(id);
    }
    if (insertions.size > 0) this.file.undo(insertions);
  }

  finish(): LineMatch {
    for (const { lines, attribution } of this.located) this.followSlide(lines, attribution);
    const restoredLines = this.file.lines.filter((line) => line.restored);
    const removals = groupBy(restoredLines, (line) => line.restored?.removal);
    const unattributed = [...removals].flatMap(([removal, lines]) =>
      removal ? [{ removal, fingerprints: groupBy(lines, (line) => line.fingerprint) }] : [],
    );
    // Look for the removed lines where the entry removed them, then nearby: among repeated lines the diff may differ.
    for (const widen of [0, 1]) {
      for (const { removal, fingerprints } of unattributed) {
        const reach = widen * removal.reach;
        for (const block of this.file.blocksNear(removal.from - reach, removal.to + reach)) {
          for (const position of range(block.oldStart, block.oldEnd)) {
            if (this.match.removed.has(position)) continue;
            const fingerprint = fingerprintOf(this.file.diff.oldLines[position] ?? "");
            if (fingerprints.get(fingerprint)?.pop()) this.match.removed.set(position, removal.attribution);
          }
        }
      }
    }
    return this.match;
  }

  private linesOf(runs: readonly MatchedRun[]): Line[] {
    return runs.flatMap((run) => this.file.linesIn(run));
  }

  /** By fingerprint, the imports that an entry removed in one place and added in another. */
  private sortedImports(spans: readonly FoundSpan[]): Map<string, Line> {
    const removed = new Set(spans.flatMap((span) => span.removed));
    const isSorted = (line: Line): boolean =>
      removed.has(line.fingerprint) && weightOf(line.fingerprint) > 0 && this.file.isAmongImports(line);
    return new Map(
      this.linesOf(runsOf(spans))
        .filter(isSorted)
        .map((line) => [line.fingerprint, line]),
    );
  }

  /** An inexact match may be an abandoned draft, so it gives up its lines to an older entry that explains more. */
  private withoutContested({ spans }: FoundEntry): FoundSpan[] {
    const strength = (located: readonly FoundSpan[]): number =>
      sum(this.linesOf(runsOf(located)), (line) => (line.changed ? weightOf(line.fingerprint) : 0)) +
      sum(runsOf(located), (run) => run.neighbours / (2 * RUN_WEIGHT));
    const fingerprints = this.linesOf(runsOf(spans)).flatMap(({ fingerprint }) =>
      weightOf(fingerprint) >= TELLING_WEIGHT ? fingerprint : [],
    );
    if (fingerprints.length === 0) return spans;
    const written = (candidate: Candidate): [string, Candidate][] =>
      unique(candidate.entry.spans.flatMap(({ added }) => unpack(added))).map((one) => [one, candidate]);
    const writers = (this.writers ??= groupBy([...this.waiting].flatMap(written), ([fingerprint]) => fingerprint));
    const rivals = unique(
      fingerprints.flatMap((fingerprint) => writers.get(fingerprint) ?? []).map(([, rival]) => rival),
    );
    const own = strength(spans);
    const lost = new Set(
      rivals
        .filter((rival) => this.waiting.has(rival))
        .map((rival) => findEntry(this.file, rival).spans)
        .filter((theirs) => strength(theirs) > own)
        .flatMap((theirs) => this.linesOf(runsOf(theirs))),
    );
    return spans.map((span) => ({
      ...span,
      runs: span.runs.filter((run) => !this.linesOf([run]).some((line) => lost.has(line))),
    }));
  }

  /** Attributes a span's lines to `ids`, and returns the lines that the span removed, to be put back in their place. */
  private attributeSpan(found: FoundSpan, ids: string[], sorted: ReadonlyMap<string, Line>, copy?: Line): Line[] {
    const { span, added, removed, runs } = found;
    const edited = linesWithNewMeaning(this.file, found);
    const lines = this.linesOf(runs);
    const attribution = (): Attribution => ({ ids, earlier: [...(span.earlier ?? [])] });
    const finalPositions = (line: Line): readonly number[] => line.restored?.replacedBy ?? [line.at];
    const survives = (line: Line): boolean => (line.restored?.formats ?? true) && !edited.has(line);
    // A re-wrapped run can include a blank line that the entry did not write.
    const isWritten = (line: Line): boolean => !line.blank || added.includes(line.fingerprint);
    // An import that the entry only sorted is its own only where the diff, too, shows nothing but a move.
    const isOwn = (line: Line): boolean =>
      line !== copy && isWritten(line) && (!sorted.has(line.fingerprint) || this.file.old.all.has(line.fingerprint));

    for (const line of lines) line.matched = true;
    for (const position of unique(lines.filter((line) => survives(line) && isOwn(line)).map(finalPositions)).flat()) {
      if (this.file.original[position]?.changed) this.match.added.set(position, attribution());
    }
    for (const line of rewrittenLines(this.file, found))
      if (line !== copy && !sorted.has(line.fingerprint)) this.match.rewritten.set(line.at, attribution());
    const replaced = span.formats ? [] : unique(lines.filter((line) => !survives(line)).map(finalPositions)).flat();
    for (const position of unique(replaced))
      this.match.added.get(position)?.earlier.push(...ids, ...(span.earlier ?? []));
    this.located.push({ lines: lines.filter((line) => !line.restored && line !== copy), attribution: attribution() });

    // If a later entry replaced all of this span's lines, that entry also explains what this span removed.
    const successor = lines.some(survives) ? undefined : lines[0]?.restored?.removal.attribution;
    const from = this.file.lineAt(runs[0]?.start ?? 0);
    const replacedBy = unique(unique(lines.map(finalPositions)).flat());
    const removal: Removal = {
      attribution: successor ? { ids: successor.ids, earlier: [...successor.earlier, ...ids] } : attribution(),
      from,
      to: replacedBy.reduce((last, position) => Math.max(last, position + 1), from),
      reach: added.length + removed.length,
    };
    const byFingerprint = groupBy(lines, (line) => line.fingerprint);
    const formats = span.formats === true && lines.every(survives);
    return removed.map((fingerprint, index) => {
      const same = byFingerprint.get(fingerprint)?.shift() ?? sorted.get(fingerprint);
      const counterpart = same ?? (removed.length === lines.length && !formats ? lines[index] : undefined);
      const restored = {
        removal,
        replacedBy: counterpart ? finalPositions(counterpart) : replacedBy,
        formats: same ? survives(same) : formats,
      };
      const at = counterpart?.at ?? from;
      return { fingerprint, at, normalized: null, blank: false, changed: false, matched: false, restored };
    });
  }

  /** Among repeated lines, the diff may show an insertion a little above or below where the entry made it. */
  private followSlide(lines: readonly Line[], attribution: Attribution): void {
    const unchanged = lines.filter((line) => !line.changed);
    const shownUnchanged = groupBy(unchanged, (line) => line.fingerprint);
    for (const [edge, direction] of [
      [lines[0], -1],
      [lines.at(-1), 1],
    ] as const) {
      for (let position = (edge?.at ?? NaN) + direction; ; position += direction) {
        const line = this.file.original[position];
        if (!line?.changed || this.match.added.has(position) || !shownUnchanged.get(line.fingerprint)?.pop()) break;
        this.match.added.set(position, attribution);
      }
    }
  }
}

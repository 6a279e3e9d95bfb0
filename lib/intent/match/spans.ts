import type { Block } from "../../diff/blocks.js";
import type { FileDiff } from "../../diff/files.js";
import { groupBy, range, unique } from "../../support/collections.js";
import { lineStartRedactor } from "../../support/redact.js";
import { EMPTY_FILE, type EditBody, type Entry, type Span } from "../store/entry.js";
import { EDGE, fingerprintOf, isSameText } from "./fingerprint.js";
import { layoutOf } from "./layout.js";
import { hasSameLines, idsIn, SAME_LINES, type Attribution, type FileMatch } from "./match.js";

/** The span that replaces `removed` with the lines from `start` up to `end` of `lines`. */
export function spanAt(lines: readonly string[], start: number, end: number, removed: readonly string[]): Span {
  const neighbour = (line: string | undefined): string => (line === undefined ? EDGE : fingerprintOf(line));
  const added = lines.slice(start, end);
  return {
    line: start + 1,
    added: added.map(fingerprintOf).join(""),
    removed: removed.join(""),
    before: neighbour(lines[start - 1]),
    after: neighbour(lines[end]),
    ...(added.length > 0 && { layout: [lines[start - 1] ?? "", ...added].map(layoutOf).join("") }),
    ...(isSameText(removed, added) && { formats: true }),
  };
}

/** Makes a span of a diff for a note, from its added lines and the positions of its removed ones. */
type SpanMaker = (start: number, end: number, removed: readonly number[]) => Span;

function spanMaker({ oldLines, newLines }: FileDiff): SpanMaker {
  const [safeOld, safeNew] = [lineStartRedactor(oldLines), lineStartRedactor(newLines)];
  return (start, end, removed) => {
    const first = Math.max(start - 1, 0);
    const lines = range(first, Math.min(end + 1, newLines.length)).map(safeNew);
    const removedLines = removed.map(safeOld);
    const { formats, ...span } = {
      ...spanAt(lines, start - first, end - first, removedLines.map(fingerprintOf)),
      line: start + 1,
    };
    const hasSecret =
      lines.some((line, index) => line !== newLines[first + index]) ||
      removed.some((at, index) => removedLines[index] !== oldLines[at]);
    // Two secrets look the same once they are redacted.
    return hasSecret ? { ...span, redacted: true } : { ...span, ...(formats && { formats }) };
  };
}

/** Gives the entries that explain a line of a diff. */
type AttributionLookup = (side: "added" | "removed", line: number) => Attribution | undefined;

interface AttributedSpan {
  attribution: Attribution;
  span: Span;
}

function blockSpans(block: Block, attributionOf: AttributionLookup, makeSpan: SpanMaker): AttributedSpan[] {
  const removed = groupBy(
    range(block.oldStart, block.oldEnd).flatMap((line) => {
      const attribution = attributionOf("removed", line);
      return attribution ? [{ attribution, line }] : [];
    }),
    ({ attribution }) => attribution.ids.join(),
  );
  const spanFor = (attribution: Attribution, start: number, end: number): AttributedSpan => {
    const span = makeSpan(start, end, removed.get(attribution.ids.join())?.map(({ line }) => line) ?? []);
    removed.delete(attribution.ids.join());
    return { attribution, span: attribution.earlier.length > 0 ? { ...span, earlier: attribution.earlier } : span };
  };
  const keyAt = (line: number): string => {
    const attribution = attributionOf("added", line);
    return attribution ? `${attribution.ids.join()}<${attribution.earlier.join()}` : "";
  };
  const spans = [];
  for (let start = block.newStart, end; start < block.newEnd; start = end) {
    const [attribution, key] = [attributionOf("added", start), keyAt(start)];
    end = start + 1;
    while (end < block.newEnd && keyAt(end) === key) end++;
    if (attribution) spans.push(spanFor(attribution, start, end));
  }
  return spans.concat(
    [...removed.values()].map(([{ attribution }]) => spanFor(attribution, block.newStart, block.newStart)),
  );
}

function spansById(
  file: FileDiff,
  attributionOf: AttributionLookup,
  rewritten: FileMatch["rewritten"] = new Map(),
): Map<string, Span[]> {
  if (file.status === "deleted") return new Map();
  const makeSpan = spanMaker(file);
  const attributed = [
    ...file.blocks.flatMap((block) => blockSpans(block, attributionOf, makeSpan)),
    ...[...rewritten].map(([line, attribution]) => ({
      attribution,
      span: { ...makeSpan(line, line + 1, []), rewritten: true },
    })),
  ].flatMap(({ attribution, span }) => attribution.ids.map((id) => ({ id, span })));
  return new Map([...groupBy(attributed, ({ id }) => id)].map(([id, items]) => [id, items.map(({ span }) => span)]));
}

/**
 * The entries that were found in a diff, with their spans rewritten to the lines that they explain there. This is what
 * goes into a note, so a note has no trace of a line that was never committed.
 */
export function entriesAsMatched(matches: readonly FileMatch[], entries: ReadonlyMap<string, Entry>): Entry[] {
  const matched = new Map<string, Entry>();
  // When git shows a move as a deletion and an addition, the entry goes under the new name.
  for (const fileMatch of matches.toSorted(
    (a, b) => Number(a.file.status === "deleted") - Number(b.file.status === "deleted"),
  )) {
    const { file, whole } = fileMatch;
    const { explaining, earlier } = idsIn(fileMatch);
    if (explaining.length + earlier.length === 0) continue;
    const spans = spansById(file, (side, line) => fileMatch[side].get(line), fileMatch.rewritten);
    for (const id of unique([...explaining, ...earlier])) {
      const [recorded, first] = [entries.get(id), matched.get(id)];
      if (first) first.spans = first.spans.concat(spans.get(id)?.map((span) => ({ ...span, file: file.path })) ?? []);
      if (!recorded || first) continue;
      const { deleted, moved_from, digest, ...entry } = recorded;
      const facts = whole.includes(id) && { deleted, moved_from, digest };
      const path = facts && (deleted || file.status === "deleted") ? entry.file : file.path;
      matched.set(id, { ...entry, ...facts, file: path, spans: spans.get(id) ?? [] });
    }
  }
  return [...matched.values()];
}

/** The changes in a file that no entry explains, or null. A reason that is given for a whole file applies to these. */
export function unexplainedBody(fileMatch: FileMatch): EditBody | null {
  const { file, whole } = fileMatch;
  const rest: Attribution = { ids: [""], earlier: [] };
  const spans = spansById(file, (side, line) => (fileMatch[side].has(line) ? undefined : rest)).get("") ?? [];
  if (whole.length === 0 && file.opaque !== "sensitive") {
    if (file.status === "deleted") return { spans, deleted: true };
    if (file.oldPath !== null) return { spans, moved_from: file.oldPath };
    if (hasSameLines(file)) return { spans, digest: SAME_LINES };
    if (file.digest !== null) return { spans, digest: file.digest };
    if (file.status === "added" && file.opaque === null && file.newLines.length === 0)
      return { spans, digest: EMPTY_FILE };
  }
  return spans.length > 0 ? { spans } : null;
}

import type { Block } from "../../diff/blocks.js";
import type { FileDiff } from "../../diff/files.js";
import { groupBy, range } from "../../support/collections.js";
import { EMPTY_FILE, type EditBody, type Entry, type Span } from "../store/entry.js";
import { EDGE, fingerprintOf, isSameText } from "./fingerprint.js";
import { idsIn, type Attribution, type FileMatch } from "./match.js";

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
    ...(isSameText(removed, added) && { formats: true }),
  };
}

/** Gives the entries that explain a line of a diff. */
type AttributionLookup = (side: "added" | "removed", line: number) => Attribution | undefined;

function blockSpans(
  file: FileDiff,
  block: Block,
  attributionOf: AttributionLookup,
): { attribution: Attribution; span: Span }[] {
  const removed = groupBy(
    range(block.oldStart, block.oldEnd).flatMap((line) => {
      const attribution = attributionOf("removed", line);
      return attribution ? [{ attribution, fingerprint: fingerprintOf(file.oldLines[line] ?? "") }] : [];
    }),
    ({ attribution }) => attribution.ids.join(),
  );
  const spanFor = (attribution: Attribution, start: number, end: number): { attribution: Attribution; span: Span } => {
    const fingerprints = removed.get(attribution.ids.join())?.map(({ fingerprint }) => fingerprint) ?? [];
    removed.delete(attribution.ids.join());
    const span = spanAt(file.newLines, start, end, fingerprints);
    return { attribution, span: attribution.earlier.length > 0 ? { ...span, earlier: attribution.earlier } : span };
  };
  const spans = [];
  for (let start = block.newStart, end; start < block.newEnd; start = end) {
    const attribution = attributionOf("added", start);
    const key = JSON.stringify(attribution);
    end = start + 1;
    while (end < block.newEnd && JSON.stringify(attributionOf("added", end)) === key) end++;
    if (attribution) spans.push(spanFor(attribution, start, end));
  }
  return spans.concat(
    [...removed.values()].map(([{ attribution }]) => spanFor(attribution, block.newStart, block.newStart)),
  );
}

function spansById(file: FileDiff, attributionOf: AttributionLookup): Map<string, Span[]> {
  if (file.status === "deleted") return new Map();
  const attributed = file.blocks
    .flatMap((block) => blockSpans(file, block, attributionOf))
    .flatMap(({ attribution, span }) => attribution.ids.map((id) => ({ id, span })));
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
    const spans = spansById(file, (side, line) => fileMatch[side].get(line));
    for (const id of [...explaining, ...earlier]) {
      const recorded = entries.get(id);
      if (!recorded || matched.has(id)) continue;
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
    if (file.digest !== null) return { spans, digest: file.digest };
    if (file.status === "added" && file.opaque === null && file.newLines.length === 0)
      return { spans, digest: EMPTY_FILE };
  }
  return spans.length > 0 ? { spans } : null;
}

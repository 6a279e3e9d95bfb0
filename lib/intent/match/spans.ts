import type { Block } from "../../diff/blocks.js";
import type { FileDiff } from "../../diff/files.js";
import { groupBy, range } from "../../support/collections.js";
import { EMPTY_FILE, type EditBody, type Entry, type Span } from "../store/entry.js";
import { EDGE, isSameText, fingerprintOf } from "./fingerprint.js";
import { idsIn, type Attribution, type FileMatch } from "./match.js";

/** The span in which `removed` gave way to the lines from `start` up to `end` of `lines`. */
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

/** Says who a line of a diff belongs to. */
type Owner = (side: "added" | "removed", line: number) => Attribution | undefined;

function blockSpans(file: FileDiff, block: Block, ownerOf: Owner): { claim: Attribution; span: Span }[] {
  const removed = groupBy(
    range(block.oldStart, block.oldEnd).flatMap((line) => {
      const claim = ownerOf("removed", line);
      return claim ? [{ claim, print: fingerprintOf(file.oldLines[line] ?? "") }] : [];
    }),
    ({ claim }) => claim.ids.join(),
  );
  const spanFor = (claim: Attribution, start: number, end: number): { claim: Attribution; span: Span } => {
    const prints = removed.get(claim.ids.join())?.map(({ print }) => print) ?? [];
    removed.delete(claim.ids.join());
    const span = spanAt(file.newLines, start, end, prints);
    return { claim, span: claim.earlier.length > 0 ? { ...span, earlier: claim.earlier } : span };
  };
  const spans = [];
  for (let start = block.newStart, end; start < block.newEnd; start = end) {
    const claim = ownerOf("added", start);
    const key = JSON.stringify(claim);
    end = start + 1;
    while (end < block.newEnd && JSON.stringify(ownerOf("added", end)) === key) end++;
    if (claim) spans.push(spanFor(claim, start, end));
  }
  return spans.concat([...removed.values()].map(([{ claim }]) => spanFor(claim, block.newStart, block.newStart)));
}

function spansById(file: FileDiff, ownerOf: Owner): Map<string, Span[]> {
  if (file.status === "deleted") return new Map();
  const owned = file.blocks
    .flatMap((block) => blockSpans(file, block, ownerOf))
    .flatMap(({ claim, span }) => claim.ids.map((id) => ({ id, span })));
  return new Map([...groupBy(owned, ({ id }) => id)].map(([id, items]) => [id, items.map(({ span }) => span)]));
}

/**
 * The entries that a diff holds, cut down to the lines that they explain there and described as that diff has them.
 * This is what goes into a note, so that it has no trace of a line that was never committed.
 */
export function entriesAsMatched(matches: readonly FileMatch[], entries: ReadonlyMap<string, Entry>): Entry[] {
  const matched = new Map<string, Entry>();
  // A move that git shows as two files is told under its new name.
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

/** All that no entry explains in a file, for a reason that is given for the file as a whole. Null when nothing is left. */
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

import { changedLines, oldLineOf } from "../../diff/blocks.js";
import { groupBy, range, sum, unique } from "../../support/collections.js";
import { debug } from "../../support/debug.js";
import { hasPublicReason, type Entry } from "../store/entry.js";
import type { Candidate } from "./find-entry.js";
import { EDGE, fingerprintOf, TELLING_WEIGHT, totalWeight, unpack, weightOf } from "./fingerprint.js";
import { matchLines } from "./line-matcher.js";
import type { FileMatch } from "./match.js";
import type { OtherFiles } from "./other-files.js";
import type { Attribution } from "./rewindable-file.js";
import { RUN_WEIGHT } from "./runs.js";
import { boilerplateLines, importLines } from "./shared-text.js";

// Follows lines that are no longer where an entry wrote them: in another file, elsewhere in the same one, or back from
// the past. It runs after `match`, on the lines that are still unexplained.
//
// 1. Those lines are indexed by fingerprint, and every recorded line is looked up. A hit is extended to a sighting.
// 2. Sightings from one file that lie together form a block. It counts if its lines weigh enough, leaving out the
//    text that other files have too.
// 3. The entries of that file are then matched like any others, within the block.

/** The weight of evidence that a block needs, in two lines or more. */
const NEEDED = {
  sameFile: 40,
  otherFile: 60,
  /** All of history has many more lines that could be there by chance. */
  doubtfulOtherFile: 80,
  /** The block is most of a new file. */
  wholeFile: 40,
};
const WHOLE_FILE_SHARE = 0.8;
/** Sightings are in one block if at most this many lines are between them. */
const MAX_GAP = 3;
const MAX_MOVED_ALONG = 20;
const MIN_IMPORT_WEIGHT = 3;
const MIN_IMPORTS_SHARE = 0.4;

/** A changed file that has unexplained lines. */
interface MoveTarget {
  match: FileMatch;
  fingerprints: string[];
  /** The lines that occur once in the file, are new to it, and are unexplained. */
  open: number[];
  /** Whether a line can be evidence, as far as this file tells. */
  isTelling: (position: number) => boolean;
  imports: () => Set<number>;
}

/** Lines of an entry's, which follow each other in a target too. */
interface Sighting {
  candidate: Candidate;
  positions: number[];
  /** The recorded neighbours that are in place. */
  neighbours: number[];
}

interface MovedBlock {
  target: MoveTarget;
  source: string;
  sightings: Sighting[];
  /** Those of its lines and of the lines around them that the source had before the diff, whoever wrote them. */
  movedAlong?: number[];
}

function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= compute());
}

const isSameFile = ({ match: { file } }: MoveTarget, source: string): boolean =>
  source === file.path || source === file.oldPath;

const isDistinctive = ({ fingerprints, isTelling }: MoveTarget, position: number): boolean =>
  weightOf(fingerprints[position] ?? "") >= RUN_WEIGHT && isTelling(position);

/** The lines that entries explain with nothing better than narration are open too, as after the agent's `cp`. */
function targetsAmong(matches: readonly FileMatch[], candidates: readonly Candidate[]): MoveTarget[] {
  const stated = new Set(candidates.filter(({ entry }) => hasPublicReason(entry)).map(({ entry }) => entry.id));
  return matches.flatMap((match) => {
    const { blocks, newLines, oldLines } = match.file;
    const unexplained = changedLines(blocks, "new").filter(
      (position) => !match.added.get(position)?.ids.some((id) => stated.has(id)),
    );
    if (unexplained.length === 0) return [];
    const fingerprints = newLines.map(fingerprintOf);
    const counts = new Map<string, number>();
    for (const one of fingerprints) counts.set(one, (counts.get(one) ?? 0) + 1);
    const removed = new Set(changedLines(blocks, "old").map((position) => fingerprintOf(oldLines[position] ?? "")));
    const isOnly = (position: number): boolean => counts.get(fingerprints[position] ?? "") === 1;
    const boilerplate = once(() => boilerplateLines(newLines));
    return {
      match,
      fingerprints,
      open: unexplained.filter((position) => isOnly(position) && !removed.has(fingerprints[position] ?? "")),
      isTelling: (position) =>
        weightOf(fingerprints[position] ?? "") >= TELLING_WEIGHT && isOnly(position) && !boilerplate().has(position),
      imports: once(() => importLines(newLines)),
    };
  });
}

function findSightings(targets: readonly MoveTarget[], candidates: readonly Candidate[]): Map<MoveTarget, Sighting[]> {
  const index = new Map<string, { target: MoveTarget; position: number }[]>();
  const byPath = new Map<string, MoveTarget>();
  for (const target of targets) {
    for (const path of [target.match.file.path, target.match.file.oldPath]) if (path) byPath.set(path, target);
    for (const position of target.open) {
      const fingerprint = target.fingerprints[position] ?? "";
      const places = index.get(fingerprint);
      if (places) places.push({ target, position });
      else if (weightOf(fingerprint) >= MIN_IMPORT_WEIGHT) index.set(fingerprint, [{ target, position }]);
    }
  }
  const sightings = new Map(targets.map((target): [MoveTarget, Sighting[]] => [target, []]));
  for (const candidate of index.size > 0 ? candidates : []) {
    const own = byPath.get(candidate.entry.file);
    for (const span of candidate.entry.spans) {
      const added = unpack(span.added);
      for (let at = 0; at < added.length; at++) {
        const places = index.get(added[at] ?? "");
        // A line that is new in several files can only be from its own.
        const place = places?.length === 1 ? places[0] : own && places?.find(({ target }) => target === own);
        if (!place || place.target.match.added.get(place.position)?.ids.includes(candidate.entry.id)) continue;
        const { fingerprints } = place.target;
        const shift = place.position - at;
        let [from, to] = [at, at + 1];
        while (from > 0 && added[from - 1] === fingerprints[from - 1 + shift]) from--;
        while (to < added.length && added[to] === fingerprints[to + shift]) to++;
        // A span that would reach past the file's edge does not end there.
        const lineAt = (position: number): string | undefined =>
          position === -1 || position === fingerprints.length ? EDGE : fingerprints[position];
        const neighbours = [
          ...(span.before === lineAt(shift - 1) ? [shift - 1] : []),
          ...(span.after === lineAt(shift + added.length) ? [shift + added.length] : []),
        ];
        sightings.get(place.target)?.push({ candidate, positions: range(from + shift, to + shift), neighbours });
        at = to - 1;
      }
    }
  }
  return sightings;
}

/** A line that several entries wrote, with nothing around it to tell them apart, shows nothing. */
function withoutAmbiguous(sightings: readonly Sighting[]): Sighting[] {
  const claims = sightings.flatMap(({ candidate, positions }) =>
    positions.map((position) => ({ position, id: candidate.entry.id })),
  );
  const byPosition = groupBy(claims, ({ position }) => position);
  return sightings.filter(
    ({ candidate, positions, neighbours }) =>
      positions.length + neighbours.length > 1 ||
      byPosition.get(positions[0] ?? -1)?.every(({ id }) => id === candidate.entry.id),
  );
}

function blocksOf(target: MoveTarget, sightings: readonly Sighting[]): MovedBlock[] {
  const blocks: MovedBlock[] = [];
  for (const [source, fromOneFile] of groupBy(withoutAmbiguous(sightings), ({ candidate }) => candidate.entry.file)) {
    let end = -Infinity;
    for (const sighting of fromOneFile.sort((a, b) => (a.positions[0] ?? 0) - (b.positions[0] ?? 0))) {
      if ((sighting.positions[0] ?? 0) - end > MAX_GAP + 1) blocks.push({ target, source, sightings: [] });
      blocks.at(-1)?.sightings.push(sighting);
      end = Math.max(end, sighting.positions.at(-1) ?? 0);
    }
  }
  return blocks;
}

/** The lines that show that a block has moved. Empty if they are too few. */
function evidenceFor(
  { target, source, sightings, movedAlong = [] }: MovedBlock,
  isShared: (position: number) => boolean,
): number[] {
  const { fingerprints, match } = target;
  const weight = (positions: readonly number[]): number =>
    sum(positions, (position) => weightOf(fingerprints[position] ?? ""));
  const seen = unique(
    sightings.flatMap(({ positions, neighbours }) => [...positions, ...neighbours]).concat(movedAlong),
  );
  const evidence = seen.filter((position) => target.isTelling(position) && !isShared(position));
  // An old entry is not in doubt if its file had the line until this diff.
  const isDoubtful = sightings.every(
    ({ candidate, positions }) =>
      candidate.certainty === "doubtful" && !positions.some((one) => movedAlong.includes(one)),
  );
  const isWholeFile =
    !isDoubtful && match.file.status === "added" && weight(seen) >= WHOLE_FILE_SHARE * totalWeight(fingerprints);
  if (isWholeFile) return weight(evidence) >= NEEDED.wholeFile ? evidence : [];
  const isBackInPlace = ({ positions, neighbours }: Sighting): boolean =>
    neighbours.length === 2 && positions.some((one) => isDistinctive(target, one) && !isShared(one));
  if (isSameFile(target, source) && sightings.some(isBackInPlace)) return evidence;
  const needed = isSameFile(target, source)
    ? NEEDED.sameFile
    : isDoubtful
      ? NEEDED.doubtfulOtherFile
      : NEEDED.otherFile;
  return evidence.length > 1 && weight(evidence) >= needed ? evidence : [];
}

function withLinesMovedAlong(blocks: readonly MovedBlock[], others: OtherFiles): MovedBlock[] {
  const texts = others.before(unique(blocks.map(({ source }) => source)));
  const sets = new Map(
    unique(texts.map(([, lines]) => lines)).map((lines) => [lines, new Set(lines.map(fingerprintOf))]),
  );
  const olds = new Map(texts.map(([path, lines]) => [path, sets.get(lines)]));
  return blocks.map((block) => {
    const { fingerprints, match } = block.target;
    const [old, start] = [olds.get(block.source), block.sightings[0]?.positions[0] ?? 0];
    const movedAlong: number[] = [];
    for (const step of old ? [-1, 1] : []) {
      for (
        let at = start + Math.min(step, 0), gap = 0;
        gap <= MAX_GAP && movedAlong.length < MAX_MOVED_ALONG;
        at += step
      ) {
        if (fingerprints[at] === undefined || oldLineOf(match.file.blocks, at) !== null) break;
        gap = old?.has(fingerprints[at] ?? "") ? 0 : gap + 1;
        if (gap === 0) movedAlong.push(at);
      }
    }
    return { ...block, movedAlong };
  });
}

/** By fingerprint of the blocks' lines, the other files that have it. */
function filesSharing(blocks: readonly MovedBlock[], others: OtherFiles): Map<string, Set<string>> {
  const targets = unique(blocks.map(({ target }) => target));
  const files = new Map(targets.flatMap(({ fingerprints }) => fingerprints.map((one) => [one, new Set<string>()])));
  const paths = targets.map(({ match }) => match.file.path);
  for (const [path, lines] of others.now(unique(blocks.map(({ source }) => source)), paths))
    for (const line of lines) files.get(fingerprintOf(line))?.add(path);
  return files;
}

/**
 * Lines that are apart from their neighbours, in a file that has the rest of their entry: sorted imports, and distinctive
 * lines that were moved alone.
 */
function strayLines(target: MoveTarget, sightings: readonly Sighting[]): Sighting[] {
  const present = once(() => new Set(target.fingerprints));
  const shareOf = ({ id, spans }: Entry): number => {
    if (target.match.found.has(id)) return 1;
    // A person's own version of a file may well have the imports of an abandoned draft.
    if (spans.some(({ before, after }) => before === EDGE && after === EDGE)) return 0;
    const added = spans.flatMap((span) => unpack(span.added));
    return totalWeight(added.filter((one) => present().has(one))) / totalWeight(added);
  };
  const shares = new Map<Entry, number>();
  const isStray = (entry: Entry, position: number): boolean => {
    const share = shares.get(entry) ?? shareOf(entry);
    shares.set(entry, share);
    return target.imports().has(position) ? share >= MIN_IMPORTS_SHARE : share === 1 && isDistinctive(target, position);
  };
  return withoutAmbiguous(sightings)
    .filter(({ candidate }) => candidate.certainty !== "doubtful" && isSameFile(target, candidate.entry.file))
    .map((sighting) => ({
      ...sighting,
      positions: sighting.positions.filter((position) => isStray(sighting.candidate.entry, position)),
    }))
    .filter(({ positions }) => positions.length > 0);
}

/** A person may as well have moved or copied a stray line from another file, so no other file may have or have had it. */
function withoutCommonLines(strays: readonly MovedBlock[], others: OtherFiles): MovedBlock[] {
  const isAmongImports = ({ target, sightings }: MovedBlock): boolean =>
    sightings.every(({ positions }) => positions.every((position) => target.imports().has(position)));
  const lone = strays.filter((block) => !isAmongImports(block));
  if (lone.length === 0) return [...strays];
  const [sharing, old] = [filesSharing(lone, others), new Set(others.changedBefore().map(fingerprintOf))];
  return strays.flatMap((block) => {
    const { fingerprints, imports, match } = block.target;
    const isCommon = (fingerprint = ""): boolean =>
      old.has(fingerprint) || [...(sharing.get(fingerprint) ?? [])].some((path) => path !== match.file.path);
    const sightings = block.sightings
      .map((one) => ({
        ...one,
        positions: one.positions.filter((at) => imports().has(at) || !isCommon(fingerprints[at])),
      }))
      .filter(({ positions }) => positions.length > 0);
    return sightings.length > 0 ? [{ ...block, sightings }] : [];
  });
}

/** Matches the entries of the files that `blocks` came from, and adds what they explain to the target's match. */
function matchBlocks(
  match: FileMatch,
  blocks: readonly MovedBlock[],
  sources: readonly Candidate[],
  entries: ReadonlyMap<string, Entry>,
): void {
  const sightings = blocks.flatMap((block) => block.sightings);
  const byId = groupBy(sightings, ({ candidate }) => candidate.entry.id);
  const block = new Set(
    blocks.flatMap((one) => {
      const positions = one.sightings.flatMap((sighting) => sighting.positions).sort((a, b) => a - b);
      return range((positions[0] ?? 0) - 1, (positions.at(-1) ?? 0) + 2);
    }),
  );
  const layers = new Set(sightings.map(({ candidate }) => candidate.layer));
  const placed = sources.map((candidate): Candidate => {
    const evidence = new Set(byId.get(candidate.entry.id)?.flatMap(({ positions }) => positions));
    const isRestored = candidate.entry.file === match.file.path && layers.has(candidate.layer);
    return { ...candidate, movedTo: { block, evidence, isRestored } };
  });
  const moved = matchLines(match.file, placed);
  const isBetter = ({ ids }: Attribution, old: Attribution | undefined): boolean => {
    const [entry, other] = [entries.get(ids[0] ?? ""), entries.get(old?.ids[0] ?? "")];
    return !other || (entry !== undefined && hasPublicReason(entry) && !hasPublicReason(other) && entry.at < other.at);
  };
  for (const side of ["added", "removed"] as const) {
    for (const [position, attribution] of moved[side])
      if (isBetter(attribution, match[side].get(position))) match[side].set(position, { ...attribution, moved: true });
  }
  for (const id of moved.found) match.found.add(id);
}

/**
 * Adds the moved lines to `matches`, which `match` gave for `candidates`. `lookUp` is given the fingerprints of the
 * distinctive lines that are unexplained, and may return more entries that wrote them.
 */
export function followMoves(
  matches: readonly FileMatch[],
  candidates: readonly Candidate[],
  others: OtherFiles,
  lookUp?: (fingerprints: string[]) => Candidate[],
): void {
  const targets = targetsAmong(matches, candidates);
  const distinctive = (target: MoveTarget): string[] =>
    target.open.flatMap((position) => (isDistinctive(target, position) && target.fingerprints[position]) || []);
  const all = [...(lookUp?.(targets.flatMap(distinctive)) ?? []), ...candidates];
  const sightings = findSightings(targets, all);
  const seenBlocks = [...sightings].flatMap(([target, seen]) => blocksOf(target, seen));
  const hasDistinctive = ({ target, sightings }: MovedBlock): boolean =>
    sightings.some(({ positions }) => positions.some((position) => isDistinctive(target, position)));
  const isEnough = (block: MovedBlock): boolean => evidenceFor(block, () => false).length > 0;
  const small = seenBlocks.filter((block) => !isEnough(block) && hasDistinctive(block));
  const likely = [...seenBlocks, ...withLinesMovedAlong(small, others)].filter(isEnough);
  const sharing = likely.length > 0 ? filesSharing(likely, others) : undefined;

  const confirmed = likely.flatMap((block): MovedBlock[] => {
    const { target, source } = block;
    // A line that one other file has may be a copy of that. In its own file, it takes more to doubt it.
    const isShared = (position: number): boolean => {
      const files = sharing?.get(target.fingerprints[position] ?? "") ?? new Set();
      return files.size - Number(files.has(target.match.file.path)) > Number(isSameFile(target, source));
    };
    const evidence = new Set(evidenceFor(block, isShared));
    const kept = block.sightings.filter(({ positions, neighbours }) =>
      [...positions, ...neighbours].some((one) => evidence.has(one)),
    );
    return kept.length > 0 ? [{ ...block, sightings: kept }] : [];
  });
  const seenStrays = [...sightings].flatMap(([target, seen]) =>
    strayLines(target, seen).map((sighting) => ({
      target,
      source: sighting.candidate.entry.file,
      sightings: [sighting],
    })),
  );
  const strays = withoutCommonLines(seenStrays, others);
  if (confirmed.length + strays.length === 0) return;

  const bySource = groupBy(all.entries(), ([, { entry }]) => entry.file);
  const entries = new Map(all.map(({ entry }) => [entry.id, entry]));
  for (const [{ match }, blocks] of groupBy([...confirmed, ...strays], ({ target }) => target)) {
    const sources = unique(blocks.map(({ source }) => source));
    debug("match", () => `${match.file.path}: has lines that were written in ${sources.join(", ")}, in another place`);
    const oldestFirst = sources.flatMap((source) => bySource.get(source) ?? []).sort(([a], [b]) => a - b);
    matchBlocks(
      match,
      blocks,
      oldestFirst.map(([, candidate]) => candidate),
      entries,
    );
  }
}

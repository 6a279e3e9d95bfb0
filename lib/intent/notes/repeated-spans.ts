import type { FileDiff } from "../../diff/files.js";
import { commitTree } from "../../diff/tree.js";
import type { Repo } from "../../git/run.js";
import { unique } from "../../support/collections.js";
import { splitLines } from "../../support/text.js";
import { EDGE, fingerprintOf, unpack } from "../match/fingerprint.js";
import type { Entry, Span } from "../store/entry.js";
import { keysOf } from "./note-reader.js";

// A pending edit may only repeat a committed one: the agent deleted its own line and wrote it again, or `reset --hard`
// brought the line back. An amend, a pick or a rebase of that commit must not give the line the later reason.

/** How often `file` has the span's lines between its neighbours. */
function timesApplied({ before, added, after }: Span, file: readonly string[]): number {
  const wanted = [before, ...unpack(added), after];
  return file.filter((_, start) => wanted.every((fingerprint, offset) => file[start + offset] === fingerprint)).length;
}

const withEdges = (lines: readonly string[]): string[] => [EDGE, ...lines.map(fingerprintOf), EDGE];

/**
 * The `pending` entries without the spans that `source`, the commit that is being rewritten, had already. `noted` are
 * the entries that the new commit inherits, and `files` is its diff.
 */
export function withoutRepeatedSpans(
  repo: Repo,
  pending: readonly Entry[],
  { source, noted, files }: { source: string; noted: readonly Entry[]; files: readonly FileDiff[] },
): readonly Entry[] {
  const notedKeys = new Set(pending.length > 0 ? keysOf(noted) : []);
  // A span that keeps its fingerprints changes a layout, which these comparisons cannot see.
  const mayRepeat = (entry: Entry, span: Span): boolean =>
    span.added !== span.removed && keysOf([{ ...entry, spans: [span] }]).some((key) => notedKeys.has(key));
  const suspects = pending.filter((entry) => entry.spans.some((span) => mayRepeat(entry, span)));
  if (suspects.length === 0) return pending;
  const before = commitTree(repo, source).read(unique(suspects.map(({ file }) => file)));
  const versions = new Map(
    files.flatMap(({ path, newLines }) => {
      const text = before.get(path)?.text;
      return text === undefined
        ? []
        : [[path, { old: withEdges(splitLines(text)), now: withEdges(newLines) }] as const];
    }),
  );
  return pending.map((entry) => {
    const { old = [], now = [] } = versions.get(entry.file) ?? {};
    const isRepeated = (span: Span): boolean => {
      const times = mayRepeat(entry, span) ? timesApplied(span, old) : 0;
      return times > 0 && times === timesApplied(span, now);
    };
    return { ...entry, spans: entry.spans.filter((span) => !isRepeated(span)) };
  });
}

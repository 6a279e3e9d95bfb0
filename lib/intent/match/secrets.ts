import { changedLines } from "../../diff/blocks.js";
import type { FileDiff } from "../../diff/files.js";
import { groupBy, range } from "../../support/collections.js";
import { lineStartRedactor } from "../../support/redact.js";
import type { Span } from "../store/entry.js";
import type { Candidate } from "./find-entry.js";
import { fingerprintOf, unpack } from "./fingerprint.js";

// A short secret can be guessed from its line's fingerprint. So a note has the fingerprint of the redacted line, as
// `password = "[redacted]"`, and the matcher finds the real line by redacting the file in the same way.

/** Returns a function from a redacted line's fingerprint to that of the nearest real line which it may stand for. */
function revealer(lines: readonly string[], positions: readonly number[]): (packed: string, start: number) => string {
  const redacted = lineStartRedactor(lines);
  const secret = positions
    .map((position) => ({ position, text: redacted(position) }))
    .filter(({ position, text }) => text !== lines[position]);
  const byFingerprint = groupBy(secret, ({ text }) => fingerprintOf(text));
  return (packed, start) => {
    // The lines of a private key all look the same, so each is looked for right after the one before.
    let expected = start - 1;
    const reveal = (fingerprint: string): string => {
      expected++;
      const distance = ({ position }: { position: number }): number => Math.abs(position - expected);
      const nearest = byFingerprint
        .get(fingerprint)
        ?.reduce((best, one) => (distance(one) <= distance(best) ? one : best));
      if (!nearest) return fingerprint;
      expected = nearest.position;
      return fingerprintOf(lines[expected] ?? "");
    };
    return unpack(packed).map(reveal).join("");
  };
}

/** The candidates with the fingerprints that their redacted lines have in this file. */
export function withRealFingerprints(file: FileDiff, candidates: readonly Candidate[]): readonly Candidate[] {
  if (!candidates.some(({ entry }) => entry.spans.some(({ redacted }) => redacted))) return candidates;
  const inNew = revealer(file.newLines, range(0, file.newLines.length));
  const inOld = revealer(file.oldLines, changedLines(file.blocks, "old"));
  const revealed = (span: Span): Span => {
    const { line, added, removed, before, after } = span;
    const block = file.blocks.findLast(({ newStart }) => newStart < line);
    return {
      ...span,
      added: inNew(added, line - 1),
      removed: inOld(removed, block?.oldStart ?? 0),
      before: inNew(before, line - 2),
      after: inNew(after, line - 1 + unpack(added).length),
    };
  };
  return candidates.map(({ entry, ...rest }) => ({
    ...rest,
    entry: { ...entry, spans: entry.spans.map((span) => (span.redacted ? revealed(span) : span)) },
  }));
}

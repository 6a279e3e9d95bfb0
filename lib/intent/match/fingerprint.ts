import { sum } from "../../support/collections.js";
import { base64url, fromBase64url, Hasher } from "../../support/hash.js";

const FINGERPRINT_LENGTH = 8;
const MAX_WEIGHT = 4095;

/** A lighter line, such as `}` or `break`, is everywhere, and tells nothing by itself. */
export const TELLING_WEIGHT = 8;

/** The fingerprint of the missing neighbour of a file's first or last line. */
export const EDGE = "";

/** Strips what a formatter may change: white space, quotes and some punctuation. The length left is the line's weight. */
export function normalizeLine(line: string): string {
  return line.replace(/^\s*[|&](?![|&])|[\s'"`;,()]+/g, "");
}

/** A fingerprint is 2 characters of weight and 6 of hash. Notes store it, so it must never change. */
export function fingerprintOfNormalized(normalized: string): string {
  return base64url(Math.min(normalized.length, MAX_WEIGHT), 2) + new Hasher().addText(normalized).short();
}

export function fingerprintOf(line: string): string {
  return fingerprintOfNormalized(normalizeLine(line));
}

export function weightOf(fingerprint: string): number {
  return fromBase64url(fingerprint.slice(0, 2));
}

export function totalWeight(fingerprints: readonly string[]): number {
  return sum(fingerprints, weightOf);
}

/** Splits fingerprints, or other tokens of one length, that are stored end to end. */
export function unpack(packed: string, length = FINGERPRINT_LENGTH): string[] {
  const tokens: string[] = [];
  for (let at = 0; at < packed.length; at += length) tokens.push(packed.slice(at, at + length));
  return tokens;
}

/** Whether `lines` are the fingerprinted text and nothing else, however it is wrapped. */
export function isSameText(fingerprints: readonly string[], lines: readonly string[]): boolean {
  const stream = lines.map(normalizeLine).join("");
  let at = 0;
  return (
    stream.length === totalWeight(fingerprints) &&
    fingerprints.every(
      (fingerprint) => fingerprintOfNormalized(stream.slice(at, (at += weightOf(fingerprint)))) === fingerprint,
    )
  );
}

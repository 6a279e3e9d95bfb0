import { sum } from "../../support/collections.js";
import { base64url, fromBase64url, Hasher } from "../../support/hash.js";

const PRINT_LENGTH = 8;
const MAX_WEIGHT = 4095;

/** Stands for the line before the first, or after the last. */
export const EDGE = "";

/** What is left of a line without all that a formatter may change. Its length is the line's weight. */
export function normalizeLine(line: string): string {
  return line.replace(/^\s*[|&](?![|&])|[\s'"`;,()]+/g, "");
}

/** 2 characters of weight and 6 of hash. */
export function fingerprintOfNormalized(key: string): string {
  return base64url(Math.min(key.length, MAX_WEIGHT), 2) + new Hasher().addText(key).short();
}

export function fingerprintOf(line: string): string {
  return fingerprintOfNormalized(normalizeLine(line));
}

export function weightOf(print: string): number {
  return fromBase64url(print.slice(0, 2));
}

export function totalWeight(prints: readonly string[]): number {
  return sum(prints, weightOf);
}

/** Splits fingerprints, or other tokens of one length, that are stored end to end. */
export function unpack(packed: string, length = PRINT_LENGTH): string[] {
  const tokens: string[] = [];
  for (let at = 0; at < packed.length; at += length) tokens.push(packed.slice(at, at + length));
  return tokens;
}

/** Whether `lines` are the fingerprinted text and nothing else, however it is wrapped. */
export function isSameText(prints: readonly string[], lines: readonly string[]): boolean {
  const stream = lines.map(normalizeLine).join("");
  let at = 0;
  return (
    stream.length === totalWeight(prints) &&
    prints.every((print) => fingerprintOfNormalized(stream.slice(at, (at += weightOf(print)))) === print)
  );
}

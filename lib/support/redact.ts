// Hides keys, tokens and passwords, and leaves code and prose alone. docs/guide/secrets.md has the rules.
import { LIMITS } from "./limits.js";
import { findKnownForms } from "./redaction/known-forms.js";
import { findNamedValues } from "./redaction/named-values.js";
import { findNearbyValues } from "./redaction/nearby-values.js";
import { findPrivateKeys } from "./redaction/private-keys.js";
import type { SecretSpan } from "./redaction/span.js";

export const REDACTED = "[redacted]";

/** In order, and with overlapping ones joined. */
function findSecrets(text: string): SecretSpan[] {
  const found = [findPrivateKeys, findKnownForms, findNamedValues, findNearbyValues].flatMap((find) => find(text));
  const spans: SecretSpan[] = [];
  for (const span of found.sort((a, b) => a.start - b.start)) {
    const last = spans.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else spans.push(span);
  }
  return spans;
}

function replaceSpans(text: string, spans: readonly SecretSpan[], replace: (secret: string) => string): string {
  const pieces = spans.map(
    ({ start, end }, index) => text.slice(spans[index - 1]?.end ?? 0, start) + replace(text.slice(start, end)),
  );
  return pieces.join("") + text.slice(spans.at(-1)?.end ?? 0);
}

export function redact(text: string): string {
  return replaceSpans(text, findSecrets(text), () => REDACTED);
}

/** Lines are redacted in blocks, so that a small hunk of a large file is cheap. */
const BLOCK_LINES = 128;
/** A value's name may be this many lines above it, and what closes it this many below. */
const CONTEXT_LINES = 8;
/** A block that starts inside a private key is read from the key's first line, up to this far above. */
const MAX_KEY_LINES = 512;

function redactBlock(lines: readonly string[], first: number): string[] {
  let from = first;
  const isInKey = (index: number): boolean => /[A-Za-z0-9+/]{32}/.test(lines[index] ?? "");
  while (from > first - MAX_KEY_LINES && [1, 2, 3].some((above) => isInKey(from - above))) from--;
  from = Math.max(from - CONTEXT_LINES, 0);
  const window = lines.slice(from, first + BLOCK_LINES + CONTEXT_LINES);
  // A caller's line may hold a line break. A space keeps every position, and the count of lines.
  const text = window.map((line) => line.replaceAll("\n", " ")).join("\n");
  const spans = findSecrets(text);
  if (spans.length === 0) return window.slice(first - from);
  const redacted = replaceSpans(text, spans, (secret) => secret.replace(/[^\n]+/g, REDACTED)).split("\n");
  return window
    .map((line, index) => (redacted[index]?.includes(REDACTED) ? redacted[index] : line))
    .slice(first - from);
}

/** Redacts single lines of a file. It takes the whole file, since a secret's name or start may be on another line. */
export function lineRedactor(lines: readonly string[]): (index: number) => string {
  const blocks = new Map<number, string[]>();
  return (index) => {
    const first = index - (index % BLOCK_LINES);
    const block = blocks.get(first) ?? redactBlock(lines, first);
    blocks.set(first, block);
    return block[index - first] ?? "";
  };
}

/** By the file's lines, so that each line is redacted once, whoever reads it. */
const startRedactors = new WeakMap<readonly string[], (index: number) => string>();

/**
 * Like `lineRedactor`, but it looks only at the start of a long line, since redacting all of it is slow. That start is
 * twice what a view shows, so that no secret is cut in two there. A line is cut only if its start has a secret.
 */
export function lineStartRedactor(lines: readonly string[]): (index: number) => string {
  const known = startRedactors.get(lines);
  if (known) return known;
  const starts = lines.map((line) => line.slice(0, 2 * LIMITS.lineChars));
  const redacted = lineRedactor(starts);
  const redactor = (index: number): string => {
    const text = redacted(index);
    return text === (starts[index] ?? "") ? (lines[index] ?? "") : text;
  };
  startRedactors.set(lines, redactor);
  return redactor;
}

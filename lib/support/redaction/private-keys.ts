import { matchAt, type SecretSpan } from "./span.js";

/** PEM's first line, or PuTTY's. */
const BEGIN = /BEGIN [A-Z\d ]{0,40}PRIVATE KEY(?: BLOCK)?[- ]{4,5}|Private-Lines: \d+/g;
/** What may lie between two lines of a key in a file, a string, a comment or a diff. */
const SEPARATOR = String.raw`(?:\\+[nr]|[\s"'\x60,.;#*>|()\\]|[+-](?!--)|// |&#\w{2,3};){0,200}`;
const HEADER = new RegExp(String.raw`${SEPARATOR}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}`, "y");
const BODY_LINE = new RegExp(String.raw`${SEPARATOR}(=?[A-Za-z0-9/][A-Za-z0-9+/]*={0,2})`, "y");
const MIN_FIRST_LINE_CHARS = 16;

/** The bodies of private keys. A BEGIN marker with no body after it is only a string in code. */
export function findPrivateKeys(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  let position = 0;
  while (matchAt(BEGIN, text, position)) {
    position = BEGIN.lastIndex;
    while (matchAt(HEADER, text, position)) position = HEADER.lastIndex;
    let start: number | undefined;
    // Only the last line of a key is short, and PGP's checksum after it.
    for (let previousChars = 0; ;) {
      const line = matchAt(BODY_LINE, text, position)?.[1];
      if (!line || Math.max(line.length, previousChars) < MIN_FIRST_LINE_CHARS || line === "Private") break;
      [position, previousChars] = [BODY_LINE.lastIndex, line.length];
      start ??= position - line.length;
    }
    if (start !== undefined) spans.push({ start, end: position });
  }
  return spans;
}

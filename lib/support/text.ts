import { isUtf8 } from "node:buffer";
import type * as Encoding from "@exodus/bytes/encoding-lite.js";

/** Decodes text as a browser does: a byte order mark outranks `encoding`, and is dropped. */
export function decodeText(bytes: Buffer, encoding = isUtf8(bytes) ? "utf-8" : "windows-1252"): string {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most hooks decode nothing, and need not load it
  return (require("@exodus/bytes/encoding-lite.js") as typeof Encoding).legacyHookDecode(bytes, encoding);
}

export function withoutBom(text: string): string {
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

/** Lines without their LF or CRLF. A last newline does not start another line. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

export function truncate(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function pluralize(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

// eslint-disable-next-line no-control-regex -- finding control characters is the point
const CONTROLS = /[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Escapes characters that could control a terminal or reorder text, including newlines but not tabs. */
export function escapeControls(text: string): string {
  return text.replace(CONTROLS, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x100 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16)}`;
  });
}

/** JSON that is safe to print: JSON.stringify alone leaves the 8-bit and the bidirectional controls as they are. */
export function printableJson(value: unknown, indent = 0): string {
  return JSON.stringify(value, null, indent).replace(CONTROLS, (character) =>
    character === "\n" ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Quotes text as one argument for a POSIX shell. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

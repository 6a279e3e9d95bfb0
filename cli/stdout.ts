// The first use of process.stdout loads Node's streams, which takes a fifth as long as Node's own start.
import { fstatSync, writeSync } from "node:fs";
import { codeOf } from "../lib/support/errors.js";

/** POSIX guarantees that a pipe write of at most this size is never partial. */
const ATOMIC_PIPE_BYTES = 512;

let stream: NodeJS.WriteStream | undefined;

function mayBeTerminal(): boolean {
  return process.platform === "win32" || fstatSync(1).isCharacterDevice();
}

export function isTerminal(): boolean {
  return mayBeTerminal() && process.stdout.isTTY === true;
}

function tryWriteSync(text: string): boolean {
  if (stream || Buffer.byteLength(text) > ATOMIC_PIPE_BYTES || mayBeTerminal()) return false;
  try {
    writeSync(1, text);
    return true;
  } catch {
    // The caller falls back to the stream, which waits if the pipe is full and reports other errors.
    return false;
  }
}

export function writeOut(text: string): void {
  if (tryWriteSync(text)) return;
  // A closed pipe, as in `ccr show | head`, is not an error.
  stream ??= process.stdout.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") throw error;
  });
  stream.write(text);
}

import type * as Picocolors from "picocolors";
import type { Colors } from "picocolors/types";
import type { Warn } from "../lib/support/errors.js";
import { redact } from "../lib/support/redact.js";
import { printableJson, escapeControls } from "../lib/support/text.js";
import { isTerminal, writeOut } from "./stdout.js";

/** What a command has of the outside world. */
export interface Context {
  cwd: string;
  colors: Colors;
  /** Goes to stderr and into `warnings`, once for each message. */
  warn: Warn;
  warnings: readonly string[];
  /** Prints `document` under `--json`, and otherwise the lines. Text in them must have been made `visible`. */
  print: (document: unknown, lines: () => readonly string[], options?: { paged: boolean }) => Promise<void>;
}

export function printError(message: string): void {
  process.stderr.write(`ccr: ${escapeControls(redact(message))}\n`);
}

/** Says what a long command is doing, on a terminal only. */
export function printProgress(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(`${escapeControls(line)}\n`);
}

export function createContext(json: boolean): Context {
  const { env } = process;
  const onTerminal = isTerminal() && env.TERM !== "dumb";
  const warnings: string[] = [];
  let colors: Colors | undefined;
  return {
    cwd: process.cwd(),
    get colors() {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- loading it opens process.stdout
      return (colors ??= (require("picocolors") as typeof Picocolors).createColors(onTerminal && !env.NO_COLOR));
    },
    warnings,
    warn(message) {
      if (warnings.includes(redact(message))) return;
      warnings.push(redact(message));
      printError(message);
    },
    async print(document, lines, options) {
      const text = json
        ? `${printableJson(document, 2)}\n`
        : lines()
            .map((line) => `${line}\n`)
            .join("");
      const paged = options?.paged && onTerminal && !json && (await import("./pager.js")).page(text);
      if (!paged) writeOut(text);
    },
  };
}

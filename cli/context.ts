import type * as Picocolors from "picocolors";
import type { Colors } from "picocolors/types";
import type { Warn } from "../lib/support/errors.js";
import { clearProgress } from "../lib/support/progress.js";
import { redact } from "../lib/support/redact.js";
import { escapeControls, printableJson } from "../lib/support/text.js";
import { isTerminal, writeOut } from "./stdout.js";

/** A command's working folder and output functions. */
export interface Context {
  cwd: string;
  colors: Colors;
  /** Prints a warning to stderr and adds it to `warnings`, once for each distinct message. */
  warn: Warn;
  warnings: readonly string[];
  /** Prints `document` with `--json`, else the lines. The caller must pass their text through `escapeControls`. */
  print: (document: unknown, lines: () => readonly string[], options?: { paged: boolean }) => Promise<void>;
}

export function printError(message: string): void {
  clearProgress();
  process.stderr.write(`ccr: ${escapeControls(redact(message))}\n`);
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
      clearProgress();
      const text = (json ? [printableJson(document, 2)] : lines()).map((line) => `${line}\n`).join("");
      const paged = options?.paged && onTerminal && !json && (await import("./pager.js")).showInPager(text);
      if (!paged) writeOut(text);
    },
  };
}

import { writeSync } from "node:fs";
import { redact } from "./redact.js";
import { escapeControls } from "./text.js";

export const isDebugging = process.env.CCR_DEBUG === "1";

/** With CCR_DEBUG=1, prints a decision to stderr as `ccr:match src/a.ts: …`. Without it, `message` is never called. */
export function debug(area: string, message: () => string): void {
  if (isDebugging) writeSync(2, `ccr:${area} ${escapeControls(redact(message()))}\n`);
}

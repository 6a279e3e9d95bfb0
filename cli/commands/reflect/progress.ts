import type { Progress } from "../../../lib/reflect/capture/history.js";
import { formatMiB } from "../../../lib/support/limits.js";

/** A smaller scan is quick enough to need no progress line. */
const LONG_SCAN_BYTES = 32 * 1024 * 1024;

/** A terminal gets one line that is rewritten. A log or an agent gets a line for each tenth of the scan. */
export function scanProgress(): Progress {
  const { stderr } = process;
  const step = stderr.isTTY ? 1 : 10;
  let shown = -1;
  return (done, total) => {
    const percent = Math.min(Math.floor((100 * done) / total / step) * step, 100);
    if (total < LONG_SCAN_BYTES || percent === shown) return;
    shown = percent;
    const line = `ccr: reading ${formatMiB(total)} of transcripts: ${percent}%`;
    stderr.write(stderr.isTTY ? `\r${line}${percent === 100 ? "\n" : ""}` : `${line}\n`);
  };
}

// One line on stderr that tells how far a long step has come, such as "Reading commits: 1,200 of 5,000". It appears
// only on a terminal, and only once the step has taken a second.
import { formatCount } from "./limits.js";
import { escapeControls } from "./text.js";

const DELAY_MS = 1000;
const REDRAW_MS = 100;
const ERASE_TO_END = "\x1b[K";

interface ProgressLine {
  text: string;
  drawAt: number;
  isDrawn: boolean;
  /** Draws the line while asynchronous work waits. No timer fires during synchronous work. */
  timer: NodeJS.Timeout;
}

/** Each bundle has its own copy of this module, and they all share one line. */
const shared = globalThis as { ccrProgressLine?: ProgressLine };

function drawIfDue(): void {
  const line = shared.ccrProgressLine;
  if (!line || Date.now() < line.drawAt) return;
  line.drawAt = Date.now() + REDRAW_MS;
  const { stderr, env } = process;
  if (!stderr.isTTY || env.TERM === "dumb") return;
  // A line that wraps cannot be erased. The cursor returns to the start, so that other output overwrites the line.
  stderr.write(`${escapeControls(line.text).slice(0, (stderr.columns || 80) - 1)}${ERASE_TO_END}\r`);
  line.isDrawn = true;
}

/** Call this as often as the work advances, and `clearProgress` at its end. */
export function showProgress(step: string, done?: number, total?: number): void {
  const counts = [done, total].flatMap((count) => (count === undefined ? [] : formatCount(count))).join(" of ");
  shared.ccrProgressLine ??= {
    text: "",
    drawAt: Date.now() + DELAY_MS,
    isDrawn: false,
    timer: setInterval(drawIfDue, REDRAW_MS).unref(),
  };
  shared.ccrProgressLine.text = counts ? `${step}: ${counts}` : step;
  drawIfDue();
}

export function clearProgress(): void {
  const line = shared.ccrProgressLine;
  clearInterval(line?.timer);
  if (line?.isDrawn) process.stderr.write(ERASE_TO_END);
  shared.ccrProgressLine = undefined;
}

/** Yields `items`, shows how many of them are done, and clears the line however the loop ends. */
export function* withProgress<T>(
  step: string,
  items: Iterable<T>,
  total = Array.isArray(items) ? items.length : undefined,
): Generator<T, undefined> {
  let done = 0;
  try {
    showProgress(step, done, total);
    for (const item of items) {
      yield item;
      showProgress(step, ++done, total);
    }
  } finally {
    clearProgress();
  }
}

const INTERVAL_MS = { terminal: 100, log: 5000 };

export interface ProgressLine {
  show: (step: string, done: number, total: number) => void;
  clear: () => void;
}

/** Shows a long command's progress on stderr: in one line on a terminal, else a line for each step and every few seconds. */
export function progressLine(): ProgressLine {
  const { stderr } = process;
  const isTerminal = stderr.isTTY && process.env.TERM !== "dumb";
  let last = { step: "", timeMs: 0 };
  return {
    show(step, done, total) {
      if (step === last.step && Date.now() - last.timeMs < INTERVAL_MS[isTerminal ? "terminal" : "log"]) return;
      last = { step, timeMs: Date.now() };
      const text = `${step}: ${done + 1} of ${total}`;
      // The cursor goes back to the start, so that a warning overwrites the line.
      stderr.write(isTerminal ? `${text}\x1b[K\r` : `${text}\n`);
    },
    clear() {
      if (isTerminal) stderr.write("\x1b[K");
    },
  };
}

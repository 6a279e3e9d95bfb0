const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const callbacks = new Set<() => void>();

function cleanUp(): void {
  // Run in reverse order, so that a child process is killed before its folder is removed.
  for (const callback of [...callbacks].reverse()) callback();
  callbacks.clear();
}

/** Cleans up, and lets `signal` end the process at once. */
export function endBySignal(signal: NodeJS.Signals): void {
  cleanUp();
  setListeners("off");
  process.kill(process.pid, signal);
}

function setListeners(method: "on" | "off"): void {
  process[method]("exit", cleanUp);
  for (const signal of SIGNALS) process[method](signal, endBySignal);
}

/** Runs `callback` when the process exits, also on Ctrl-C. Returns a function that cancels it. */
export function atExit(callback: () => void): () => void {
  if (callbacks.size === 0) setListeners("on");
  callbacks.add(callback);
  return () => {
    if (callbacks.delete(callback) && callbacks.size === 0) setListeners("off");
  };
}

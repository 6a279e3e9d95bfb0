const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const steps = new Set<() => void>();

function cleanUp(): void {
  // The latest first: a program ends before its folder goes.
  for (const step of [...steps].reverse()) step();
  steps.clear();
}

function onSignal(signal: NodeJS.Signals): void {
  cleanUp();
  listen("off");
  process.kill(process.pid, signal);
}

function listen(how: "on" | "off"): void {
  process[how]("exit", cleanUp);
  for (const signal of SIGNALS) process[how](signal, onSignal);
}

/** Runs `step` if the process ends first, also by Ctrl-C. Returns a function that calls it off. */
export function atExit(step: () => void): () => void {
  if (steps.size === 0) listen("on");
  steps.add(step);
  return () => {
    if (steps.delete(step) && steps.size === 0) listen("off");
  };
}

/** After this long, unless the user has set another time, Claude Code gives up on a Bash call. */
const DEFAULT_MS = 120_000;

/** How many more milliseconds this process may take in a Bash call, with time to spare for printing. */
export function shellTimeLeft(): number {
  const limit = Number(process.env.BASH_DEFAULT_TIMEOUT_MS) || DEFAULT_MS;
  return Math.max(0.8 * limit - 2000 - performance.now(), 0);
}

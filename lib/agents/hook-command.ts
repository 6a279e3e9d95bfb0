// Reads the shell commands that ccr installs, in an agent's settings and in git's hooks.
const QUOTED = /'(?:[^']|'\\'')*'/g;

/** The absolute paths in a command: ccr's script, and Node. */
export function quotedPaths(command: string): string[] {
  const words = [...command.matchAll(QUOTED)].map(([word]) => word.slice(1, -1).replaceAll("'\\''", "'"));
  return words.filter((word) => /^(\/|[A-Za-z]:\\)/.test(word));
}

/** Whether an earlier version wrote `installed`: it runs this installation's `script`, in none of the `current` forms. */
export function isOutdated(installed: string, script: string, current: readonly string[]): boolean {
  const formOf = (command: string): string => command.replace(QUOTED, "");
  return quotedPaths(installed).includes(script) && !current.some((one) => formOf(installed).includes(formOf(one)));
}

async function main(args: string[]): Promise<void> {
  // Hooks skip loading the command-line parser, because a commit waits for them.
  if (args[0] === "hook") return (await import("./hook.js")).runHook(args.slice(1));
  return (await import("./program.js")).runProgram(args);
}

/** Left to end by itself, Node would first wait for V8 to optimise code that will not run again. */
function exitIfIdle(): void {
  if (process.getActiveResourcesInfo().length === 0) process.exit();
}

void main(process.argv.slice(2)).then(() => setImmediate(exitIfIdle));

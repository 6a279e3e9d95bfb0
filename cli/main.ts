async function main(args: string[]): Promise<void> {
  // Hooks skip loading the command-line parser, because a commit waits for them.
  if (args[0] === "hook") return (await import("./hook.js")).runHook(args.slice(1));
  return (await import("./program.js")).runProgram(args);
}

void main(process.argv.slice(2));

// Claude Code's sandbox lets a shell command write only inside the project, reach only allowed hosts, and leave no
// process behind. Hooks run outside it.
import { CcrError } from "../support/errors.js";
import { commandName } from "./command-name.js";

export function isInAgentSandbox(): boolean {
  return process.env.SANDBOX_RUNTIME === "1";
}

/** How the user lets `command` out. The features that need it are named together, so that one change is enough. */
export function sandboxAdvice(command = process.argv[2]): string {
  const name = commandName();
  const features = ["live", "review", "reflect"];
  const own = features.includes(command ?? "") ? features : [command];
  // A hook that asks a model and waits for it is the commit gate, which runs inside the agent's git commit.
  const patterns = command === "hook" ? ["git commit *"] : own.map((word) => `${name} ${word} *`);
  return (
    `To let it out, the user can add "sandbox": {"excludedCommands": ${JSON.stringify(patterns)}} to Claude Code's ` +
    "settings. That covers a command only if it stands alone, with no pipe, && or backtick."
  );
}

/** `need` is what the command must do and the sandbox forbids, such as "run a server". */
export function refuseInAgentSandbox(need: string): void {
  if (isInAgentSandbox())
    throw new CcrError("SANDBOXED", `This command cannot ${need} in Claude Code's sandbox. ${sandboxAdvice()}`);
}

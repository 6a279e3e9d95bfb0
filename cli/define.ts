import type { Command } from "commander";
import { createContext, type Context } from "./context.js";

/** `options` includes the positional arguments, by name. The handler may return an exit code. */
type CommandHandler<Options> = (options: Options, context: Context) => Promise<number | void>;

/** The commander parser for an option that can be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Adds a command whose code is loaded only when it runs. */
export function define<Options>(
  parent: Command,
  usage: string,
  summary: string,
  example: string,
  load: () => Promise<CommandHandler<Options>>,
): Command {
  const command = parent.command(usage).description(summary).addHelpText("after", `\nExample:\n  ${example}`);
  return command.option("--json", "print one JSON document").action(async () => {
    const named = command.registeredArguments.map(
      (argument, index) => [argument.name(), command.processedArgs[index]] as const,
    );
    // If the parent command has the same option, commander stores the value on the parent.
    const options = { ...command.optsWithGlobals(), ...Object.fromEntries(named) };
    process.exitCode = (await (await load())(options as Options, createContext(options.json === true))) ?? 0;
  });
}

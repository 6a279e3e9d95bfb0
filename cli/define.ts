import type { Command } from "commander";
import { createContext, type Context } from "./context.js";

/** `options` includes the positional arguments, by name. The handler may return an exit code. */
type CommandHandler<Options> = (options: Options, context: Context) => Promise<number | void>;

/** The commander parser for an option that can be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** The first word of a usage such as "why <place>". */
type NameIn<Usage extends string> = Usage extends `${infer Name} ${string}` ? Name : Usage;

type AddCommand = <Usage extends string>(
  usage: Usage,
  /** The list of commands shows only its first line. */
  description: string,
  examples: string | readonly string[],
  load: () => Promise<Record<NameIn<Usage>, CommandHandler<never>>>,
) => Command;

/** Adds commands to `parent`. A command's module is loaded only when it runs, and exports a handler of its name. */
export function commandsOf(parent: Command): AddCommand {
  return (usage, description, examples, load) => {
    const [summary = "", ...details] = description.split("\n");
    const command = parent
      .command(usage)
      .summary(summary)
      .description([`${summary.charAt(0).toUpperCase()}${summary.slice(1)}.`, ...details].join(" "))
      .addHelpText(
        "after",
        [typeof examples === "string" ? "\nExample:" : "\nExamples:", examples].flat().join("\n  "),
      );
    return command.option("--json", "print one JSON document").action(async () => {
      const named = command.registeredArguments.map(
        (arg, index) => [arg.name(), command.processedArgs[index]] as const,
      );
      // If the parent command has the same option, commander stores the value on the parent.
      const options = { ...command.optsWithGlobals(), ...Object.fromEntries(named) };
      const handler = (await load())[command.name() as NameIn<typeof usage>];
      process.exitCode = (await handler(options as never, createContext(options.json === true))) ?? 0;
    });
  };
}

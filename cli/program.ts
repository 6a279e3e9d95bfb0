import { Command, CommanderError } from "commander";
import { normalizeIntentWords } from "../lib/intent/record/intent-words.js";
import { codeOf, messageOf } from "../lib/support/errors.js";
import { escapeControls } from "../lib/support/text.js";
import { version } from "../package.json";
import { defineCommands } from "./command-list.js";
import { printError } from "./context.js";

const DISK_FULL = "This was not done, since the disk is full. Make room and try again.";

/** The targets that people type as several words, with no quotes. */
const SPOKEN_TARGET = /^(pr #?\d+|pull request #?\d+|vs\.? [^-]\S*|last( \d+)? commits?)$/i;

/** Prepares the command line for the parser: `ccr show vs main` has one target, and a reason may start with a dash. */
export function normalizeArguments([command, ...words]: readonly string[]): string[] {
  if (command === undefined) return [];
  if (command === "intent") return [command, ...normalizeIntentWords(words)];
  if (!["show", "report", "brief", "export", "stats", "distill", "backfill"].includes(command))
    return [command, ...words];
  for (const start of words.keys()) {
    const phrase = [3, 2]
      .map((length) => words.slice(start, start + length))
      .find((some) => SPOKEN_TARGET.test(some.join(" ")));
    if (phrase) return [command, ...words.toSpliced(start, phrase.length, phrase.join(" "))];
  }
  return [command, ...words];
}

export async function runProgram(args: string[]): Promise<void> {
  const program = new Command("ccr")
    .description("Records why Claude Code made each edit, and explains each commit.")
    .version(version, "-V, --version", "print ccr's version")
    .helpOption("-h, --help", "print this help")
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(text.split("\n").map(escapeControls).join("\n")) })
    .showHelpAfterError("Add --help to see the usage.");
  defineCommands(program, args[0]);
  try {
    await program.parseAsync(normalizeArguments(args), { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) printError(codeOf(error) === "ENOSPC" ? DISK_FULL : messageOf(error));
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  }
}

import { InvalidArgumentError, type Command } from "commander";
import { collect, define } from "../../define.js";
import type * as Decide from "./decide.js";
import type * as Lessons from "./lessons.js";

const TARGETS_HELP = `
Targets: root (CLAUDE.md), local, dir[:FOLDER], rules[:GLOBS], global, user-rules, memory, agents, review, skill[:NAME].`;

function parseDays(text: string): number {
  if (/^\d{1,4}$/.test(text.trim()) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1 to 9999.");
}

function addModelOptions(command: Command, daysHelp: string): void {
  command
    .option("--days <number>", daysHelp, parseDays)
    .option("--dry-run", "show it all, and write nothing")
    .option("--no-model", "let the patterns alone decide");
}

function defineDecisions(reflect: Command): void {
  const load = (): Promise<typeof Decide> => import("./decide.js");
  const preview = define(
    reflect,
    "preview <id>",
    "show the diff of a lesson or a skill, with your changes",
    "ccr reflect preview 3f9a2c --to rules",
    async () => (await load()).preview,
  );
  const accept = define(
    reflect,
    "accept <ids...>",
    "write lessons or skills",
    "ccr reflect accept 3f9a2c --rule 'Use pnpm.' --to local",
    async () => (await load()).accept,
  );
  for (const command of [preview, accept]) {
    command
      .option("--rule <text>", "word the rule like this")
      .option("--to <target>", "write it there instead (repeatable)", collect)
      .option("--replace", "replace the rule that it repeats or contradicts")
      .option("--name <name>", "give the skill this name")
      .addHelpText("after", TARGETS_HELP);
  }
  define(
    reflect,
    "skip [ids...]",
    "discard lessons; with no id, all of this project's",
    "ccr reflect skip 3f9a2c",
    async () => (await load()).skip,
  ).option("--all", "discard those of your other projects too");
  define(
    reflect,
    "undo [id]",
    "undo the latest accepted change, or the one with this id",
    "ccr reflect undo",
    async () => (await load()).undo,
  );
}

function defineQueue(reflect: Command): void {
  define(
    reflect,
    "queue",
    "list the queued corrections, without calling a model",
    "ccr reflect queue",
    async () => (await import("./queue.js")).queue,
  ).option("--all", "in all your projects");
  define(
    reflect,
    "import [file]",
    "add a learnings-queue.json to the queue (default: the one in ~/.claude)",
    "ccr reflect import",
    async () => (await import("./import.js")).importQueue,
  );
  define(
    reflect,
    "detect",
    "judge JSON Lines with a prompt on stdin, by the patterns alone",
    `echo '{"prompt":"never push to main"}' | ccr reflect detect --json`,
    async () => (await import("./detect.js")).detectPrompts,
  );
  define(
    reflect,
    "on",
    "resume capturing corrections",
    "ccr reflect on",
    async () => (await import("./switch.js")).on,
  ).option("--global", "undo off --global");
  define(
    reflect,
    "off",
    "stop capturing corrections; edits are still recorded",
    "ccr reflect off",
    async () => (await import("./switch.js")).off,
  ).option("--global", "in all projects");
}

export function defineReflect(program: Command): void {
  const lessons = (): Promise<typeof Lessons> => import("./lessons.js");
  const reflect = define(
    program,
    "reflect",
    "turn your corrections into rules, one by one",
    "ccr reflect --scan-history --days 60",
    async () => (await lessons()).reflect,
  );
  const propose = define(
    reflect,
    "propose",
    "list the lessons without asking about each",
    "ccr reflect propose --json",
    async () => (await lessons()).propose,
  );
  for (const command of [reflect, propose]) {
    command.option("--scan-history", "also search this project's past transcripts");
    addModelOptions(command, "how far back to search them (default: 30)");
  }
  const skills = define(
    reflect,
    "skills",
    "draft skills for the work that you keep asking for",
    "ccr reflect skills --days 30",
    async () => (await import("./skills.js")).skills,
  );
  addModelOptions(skills, "how far back to read (default: 14)");
  defineDecisions(reflect);
  defineQueue(reflect);
  // Commander gives the parent its options wherever they appear, so `accept --dry-run` would otherwise write.
  reflect.hook("preSubcommand", (_reflect, command) => {
    const given = reflect.options.filter((option) => reflect.getOptionValueSource(option.attributeName()) === "cli");
    const stray = given.find(({ long }) => !command.options.some((option) => option.long === long));
    if (stray) command.error(`error: unknown option '${stray.long}'`);
  });
  // This is set last, because subcommands that are added later would inherit it.
  reflect.allowExcessArguments().hook("preAction", (_reflect, command) => {
    const [word] = command === reflect ? reflect.args : [];
    if (word) reflect.error(`error: unknown command '${word}'`);
  });
}

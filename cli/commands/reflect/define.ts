import { InvalidArgumentError, type Command } from "commander";
import { refuseInAgentSandbox } from "../../../lib/agents/sandbox.js";
import { collect, commandsOf } from "../../define.js";

const TARGETS_HELP = `
Targets: root (CLAUDE.md), local, dir[:FOLDER], rules[:GLOBS], global, user-rules, memory, agents, review, skill[:NAME].`;

function parseDays(text: string): number {
  if (/^\d{1,4}$/.test(text.trim()) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1 to 9999.");
}

function addModelOptions(command: Command, daysHelp: string): void {
  command
    .option("--days <number>", daysHelp, parseDays)
    .option("--dry-run", "show the result, and change nothing")
    .option("--no-model", "call no model; go by phrases such as 'always' and 'never'");
}

function defineDecisions(reflect: Command): void {
  const add = commandsOf(reflect);
  const preview = add(
    "preview <id>",
    "show the diff that accept would write",
    "ccr reflect preview 3f9a2c --to rules",
    () => import("./decide.js"),
  );
  const accept = add(
    "accept <ids...>",
    "write these rules or skills to their files",
    "ccr reflect accept 3f9a2c --rule 'Use pnpm.' --to local",
    () => import("./decide.js"),
  );
  for (const command of [preview, accept]) {
    command
      .option("--rule <text>", "use this wording")
      .option("--to <target>", "write it to this target instead (repeatable)", collect)
      .option("--replace", "replace the rule that it repeats or contradicts")
      .option("--name <name>", "give the skill this name")
      .addHelpText("after", TARGETS_HELP);
  }
  add(
    "skip [ids...]",
    "discard lessons\nWith no id, it discards all of this project's.",
    "ccr reflect skip 3f9a2c",
    () => import("./decide.js"),
  ).option("--all", "discard those of your other projects too");
  add("undo [id]", "take back the last accepted change, or this one", "ccr reflect undo", () => import("./decide.js"));
}

function defineQueue(reflect: Command): void {
  const add = commandsOf(reflect);
  add(
    "queue",
    "list the corrections that wait, with no model call",
    "ccr reflect queue",
    () => import("./queue.js"),
  ).option("--all", "in all your projects");
  add(
    "import [file]",
    "add a learnings-queue.json to the queue\nWith no file, it reads the one in ~/.claude.",
    "ccr reflect import",
    () => import("./import.js"),
  );
  add(
    "detect",
    "test which prompts count as corrections\nIt reads JSON Lines from stdin, and calls no model.",
    `echo '{"prompt":"never push to main"}' | ccr reflect detect --json`,
    () => import("./detect.js"),
  );
  const on = add("on", "resume capturing corrections", "ccr reflect on", () => import("./switch.js"));
  on.option("--global", "undo off --global");
  add(
    "off",
    "stop capturing corrections; edits are still recorded",
    "ccr reflect off",
    () => import("./switch.js"),
  ).option("--global", "in all projects");
}

export function defineReflect(program: Command): void {
  const reflect = commandsOf(program)(
    "reflect",
    "turn your corrections into rules for CLAUDE.md\nIt asks about each one, and writes only what you accept.",
    ["ccr reflect", "ccr reflect --scan-history --days 60"],
    () => import("./lessons.js"),
  );
  const propose = commandsOf(reflect.commandsGroup("Find rules and skills:"))(
    "propose",
    "list the lessons without asking about each",
    "ccr reflect propose --json",
    () => import("./lessons.js"),
  );
  for (const command of [reflect, propose]) {
    command.option("--scan-history", "also search this project's past transcripts");
    addModelOptions(command, "how far back to search them (default: 30)");
  }
  const skills = commandsOf(reflect)(
    "skills",
    "draft skills for the work that you keep asking for",
    "ccr reflect skills --days 30",
    () => import("./skills.js"),
  );
  addModelOptions(skills, "how far back to read (default: 14)");
  defineDecisions(reflect.commandsGroup("Decide on them:"));
  defineQueue(reflect.commandsGroup("The queue of corrections:"));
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
    if (command.name() !== "detect") refuseInAgentSandbox("write the queue of lessons");
  });
}

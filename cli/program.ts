import { Command, CommanderError, Option } from "commander";
import { LEVELS } from "../lib/config/levels.js";
import { normalizeIntentWords } from "../lib/intent/record/intent-words.js";
import { codeOf, messageOf } from "../lib/support/errors.js";
import { escapeControls } from "../lib/support/text.js";
import { version } from "../package.json";
import { defineLive } from "./commands/live/define.js";
import { defineReflect } from "./commands/reflect/define.js";
import { defineReview } from "./commands/review/define.js";
import { printError } from "./context.js";
import { collect, commandsOf } from "./define.js";

const TARGETS = '\nA target is a commit, a range A..B, a branch, a pull request "#N", "uncommitted" or "session".';
const INCLUDE_LOCAL = ["--include-local", "this once, also share narrated reasons and plans' goals"] as const;
const DISK_FULL = "This was not done, since the disk is full. Make room and try again.";

function defineSetup(program: Command): void {
  const add = commandsOf(program);
  add("init", "set ccr up in this project", "ccr init", () => import("./commands/init.js"))
    .option("--global", "set it up for all your projects")
    .option("--agent <name>", "for this agent: claude (the default), codex, gemini or copilot (repeatable)", collect)
    .addOption(
      new Option("--team", "also write the files to commit, so that teammates are offered ccr").conflicts("global"),
    )
    .option("--editor [program]", "also install the extension, in this editor (default: each VS Code or fork on PATH)")
    .option("--source <url>", "with --team: the git URL of the plugin (default: where this install came from)")
    .option(
      "--share [remotes...]",
      "after each git push to these remotes (default: the present ones), send the notes too",
    )
    .option("--no-share", "stop doing so")
    .option("--distill", "after each commit, have a small model find the reasons that were not declared")
    .option("--no-distill", "stop doing so");
  add("uninstall", "undo init; notes and reports stay", "ccr uninstall", () => import("./commands/uninstall.js"))
    .option("--global", "undo init --global, also in the repositories that it reached")
    .addOption(new Option("--team", "also take out what init --team wrote").conflicts("global"));
  add("on", "resume recording", "ccr on", () => import("./commands/switch.js")).option("--global", "undo off --global");
  add("off", "pause all of ccr's hooks, at once", "ccr off", () => import("./commands/switch.js")).option(
    "--global",
    "in all projects",
  );
  add("status", "show what is installed and what is pending", "ccr status", () => import("./commands/status.js"));
  add(
    "doctor",
    "find what is broken; exit 1 if anything is",
    "ccr doctor --fix",
    () => import("./commands/doctor.js"),
  ).option("--fix", "repair what can be repaired");
  add("config", "print the settings that apply here", "ccr config", () => import("./commands/config.js")).option(
    "--schema",
    "print the config's JSON Schema",
  );
  add(
    "demo [folder]",
    "replay an example session in a scratch repository",
    "ccr demo",
    () => import("./commands/demo.js"),
  );
}

function defineRecord(program: Command): void {
  const example =
    "ccr intent 'Retry on 429 so that imports survive rate limits' --beat 'Rate limits' --file src/http.ts";
  const add = commandsOf(program);
  add("intent <reason>", "say why an edit is made", example, () => import("./commands/intent.js"))
    .option("--beat <title>", "the chapter that it belongs to")
    .option("--file <path>", "apply it only to this file or folder (repeatable)", collect)
    .option("--because <path>", "a file whose change made this one necessary (repeatable)", collect)
    .option("--instead-of <text>", "an option that was rejected")
    .option("--thread <id>", "the live review thread that this edit answers")
    .addOption(new Option("--replace <id>", "correct the reason of this entry").conflicts(["commit", "file"]))
    .option("--commit <sha>", "explain the lines of this commit that have no reason");
  add(
    "record [file]",
    "record another tool's edits and reasons, from JSON Lines (default: stdin)",
    `echo '{"kind":"edit","agent":"my-tool","path":"a.txt","before":null,"after":"Hi","reason":"Greet"}' | ccr record`,
    () => import("./commands/record/record.js"),
  );
  add(
    "distill [target]",
    "have a small model find the reasons that were not declared (default: uncommitted, else HEAD)",
    "ccr distill main..HEAD",
    () => import("./commands/distill.js"),
  )
    .option("--dry-run", "print what the model would read and what that costs, and call none")
    .addHelpText("after", TARGETS);
  add(
    "backfill [range]",
    "explain commits from before ccr, from past transcripts (default: all local branches)",
    "ccr backfill --dry-run",
    () => import("./commands/backfill.js"),
  )
    .option("--dry-run", "list the commits that would get a note, and write nothing")
    .option("--distill", "then distill their reasons, at one model call a commit");
}

function withDepth(command: Command): Command {
  return command
    .option("--deep", "add notes on methods, and trade-offs")
    .addOption(new Option("--level <level>", "who it is written for").choices(LEVELS))
    .addOption(
      new Option("--end-session", "a quick review of the session, as /end-session asks for").conflicts("deep"),
    );
}

function defineViews(program: Command): void {
  const add = commandsOf(program);
  add(
    "show [target]",
    "explain a change in the terminal (default: HEAD)",
    "ccr show HEAD~2",
    () => import("./commands/show.js"),
  )
    .option("--outline", "print only the changed functions and types, as a tree")
    .addHelpText("after", TARGETS);
  withDepth(
    add(
      "report [target]",
      "write the HTML report (default: uncommitted)",
      "ccr report HEAD --open",
      () => import("./commands/report.js"),
    ),
  )
    .option("--story <json|file|->", "the prose that ccr brief asked for")
    .option("--more", "more of the story follows in another call")
    .addOption(new Option("--narrate", "have claude -p write the story").conflicts("story"))
    .addOption(new Option("--format <format>", "markdown prints a PR description").choices(["html", "markdown"]))
    .option("--out <file>", "write it here")
    .option("--open", "open it in the browser")
    .option("--comment", "post the summary to the pull request, or edit the one that is there")
    .option("--inline", "with --comment: also put each chapter's reason on its first lines, as one review")
    .option(...INCLUDE_LOCAL)
    .addHelpText("after", TARGETS);
  withDepth(
    add(
      "brief [words...]",
      "print what a model needs to write a target's story",
      "ccr brief HEAD deep expert",
      () => import("./commands/brief.js"),
    ),
  )
    .usage("[options] [target] [quick|deep] [explain|standard|expert]")
    .addHelpText("after", TARGETS);
  add(
    "why <place>",
    "give the reasons and the history of FILE:LINE, FILE:FROM-TO, FILE:NAME or a whole FILE",
    "ccr why src/http.ts:42",
    () => import("./commands/why.js"),
  ).option("--explain", "say why a line has no reason");
  add(
    "blame <file>",
    "print a file with its reasons in the margin",
    "ccr blame src/http.ts -L 30,60",
    () => import("./commands/blame.js"),
  ).option("-L, --lines <range>", "only these: FROM,TO or FROM,+COUNT or :NAME (repeatable)", collect);
  add("lsp", "serve reasons to an editor, as a language server", "ccr lsp --stdio", () => import("./commands/lsp.js"))
    .option("--stdio", "talk on stdin and stdout, which is the default")
    .addOption(new Option("--clientProcessId <id>", "exit when this process ends").hideHelp());
}

function defineHistory(program: Command): void {
  const add = commandsOf(program);
  add(
    "log [paths...]",
    "search the reasons in this branch's history",
    "ccr log --grep retry -- src/",
    () => import("./commands/log.js"),
  )
    .option("--grep <text>", "in a goal, a reason, a beat or a rejected option, in any letter case")
    .option("-n, --max-count <number>", "the most commits to list", "50");
  add(
    "stats [range]",
    "count added lines by agent, model and source of reason (default: this branch since recording began)",
    "ccr stats v1.0..HEAD",
    () => import("./commands/stats.js"),
  ).addHelpText("after", TARGETS);
  add(
    "push [remote]",
    "share the reasons of your pushed commits",
    "ccr push --dry-run",
    () => import("./commands/share.js"),
  )
    .option("--dry-run", "print exactly what would leave, and send nothing")
    .option(...INCLUDE_LOCAL);
  add("pull [remote]", "fetch a remote's notes", "ccr pull origin", () => import("./commands/share.js"));
  add(
    "forget <names...>",
    "remove reasons and goals for good, by id or by commit",
    "ccr forget 8d7b3a9d54fa",
    () => import("./commands/forget.js"),
  );
  add(
    "export [target]",
    "write Agent Trace records, one a line (default: all of this branch)",
    "ccr export main..HEAD --out traces.jsonl",
    () => import("./commands/export.js"),
  )
    .option("--out <file>", "write them here")
    .option(...INCLUDE_LOCAL);
}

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
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(text.split("\n").map(escapeControls).join("\n")) })
    .showHelpAfterError("Add --help to see the usage.");
  const groups = [defineViews, defineRecord, defineLive, defineReview, defineReflect, defineHistory, defineSetup];
  for (const group of groups) group(program);
  try {
    await program.parseAsync(normalizeArguments(args), { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) printError(codeOf(error) === "ENOSPC" ? DISK_FULL : messageOf(error));
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  }
}

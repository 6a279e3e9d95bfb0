// Every command, with its options and its help. `live`, `review` and `reflect` have a list of their own.
import { Option, type Command } from "commander";
import { LEVELS } from "../lib/config/levels.js";
import { defineLive } from "./commands/live/define.js";
import { defineReflect } from "./commands/reflect/define.js";
import { defineReview } from "./commands/review/define.js";
import { collect, commandsOf } from "./define.js";

const TARGETS = `
A target is a commit, a range A..B, a branch, a pull request '#N',
"uncommitted", or "session" for the work of the latest agent session.`;
const INCLUDE_LOCAL = ["--include-local", "this once, also share narrated reasons and plans' goals"] as const;
const FIRST_STEPS = `
To start, run ccr init in your project, or ccr demo to look at an example.
Each command has --help, with examples.`;

function defineSetup(program: Command): void {
  const add = commandsOf(program);
  add(
    "init",
    "set ccr up in this project\nIt adds hooks to the agent and to git. Only --team changes a tracked file.",
    [
      "ccr init                 # for Claude Code, in this project",
      "ccr init --agent codex   # for Codex",
      "ccr init --share         # and send the reasons with each git push",
    ],
    () => import("./commands/init.js"),
  )
    .option("--global", "set it up for all your projects")
    .option("--agent <name>", "for this agent: claude (the default), codex, gemini or copilot (repeatable)", collect)
    .option("--editor [program]", "also install the extension, in this editor (default: each VS Code or fork on PATH)")
    .addOption(
      new Option("--team", "also write the files to commit, so that teammates are offered ccr").conflicts("global"),
    )
    .option("--source <url>", "with --team: the git URL that teammates get ccr from (default: that of this install)")
    .option("--share [remotes...]", "send the reasons after each git push to these remotes (default: the present ones)")
    .option("--no-share", "stop sending them")
    .option("--distill", "after each commit, have a small model find the missing reasons")
    .option("--no-distill", "stop asking that model");
  add(
    "demo [folder]",
    "try ccr on an example project, with no agent\nThe folder must be new (default: a temporary one). The last line is the report's path.",
    "ccr demo shop",
    () => import("./commands/demo.js"),
  );
  add(
    "status",
    "show what is set up, and what is not committed or shared",
    "ccr status",
    () => import("./commands/status.js"),
  );
  add(
    "doctor",
    "find what is broken, and say how to fix it\nIt exits 1 if there is a problem.",
    "ccr doctor --fix",
    () => import("./commands/doctor.js"),
  ).option("--fix", "repair what can be repaired");
  add("config", "print the settings that apply here", "ccr config", () => import("./commands/config.js")).option(
    "--schema",
    "print the config's JSON Schema",
  );
  add("off", "pause ccr, also in a running session", "ccr off", () => import("./commands/switch.js")).option(
    "--global",
    "in all projects",
  );
  add("on", "resume after ccr off", "ccr on", () => import("./commands/switch.js")).option(
    "--global",
    "undo off --global",
  );
  add("uninstall", "undo init; reasons and reports stay", "ccr uninstall", () => import("./commands/uninstall.js"))
    .option("--global", "undo init --global, also in the repositories that it reached")
    .addOption(new Option("--team", "also take out what init --team wrote").conflicts("global"));
}

function defineHistory(program: Command): void {
  const add = commandsOf(program);
  add(
    "why <place>",
    "say why a line, a function or a file was written\nIt gives the goal, the reason and the earlier reasons, through renames and moves.",
    [
      "ccr why src/http.ts:42            # a line",
      "ccr why src/http.ts:33-40         # several",
      "ccr why src/http.ts:Client.send   # a function or a type",
      "ccr why src/http.ts               # the whole file",
    ],
    () => import("./commands/why.js"),
  ).option("--explain", "say why a line has no reason");
  add(
    "blame <file>",
    "print a file with its reasons in the margin",
    "ccr blame src/http.ts -L 30,60",
    () => import("./commands/blame.js"),
  ).option("-L, --lines <range>", "only these: FROM,TO or FROM,+COUNT or :NAME (repeatable)", collect);
  add(
    "log [paths...]",
    "list or search the reasons in this branch's history",
    "ccr log --grep retry -- src/",
    () => import("./commands/log.js"),
  )
    .option("--grep <text>", "in a goal, a reason, a chapter's title or a rejected option, in any letter case")
    .option("-n, --max-count <number>", "the most commits to list", "50");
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
    "explain a commit, a branch or your work in the terminal\nThe default target is the last commit.",
    [
      "ccr show                   # the last commit",
      "ccr show uncommitted       # what the agent has just done",
      "ccr show my-branch --outline",
    ],
    () => import("./commands/show.js"),
  )
    .option("--outline", "print only the changed functions and types, as a tree")
    .addHelpText("after", TARGETS);
  withDepth(
    add(
      "report [target]",
      "write a change's report, as an HTML page or Markdown\nThe default target is the uncommitted work.",
      [
        "ccr report HEAD --open                   # the last commit, in the browser",
        "ccr report my-branch --format markdown   # a pull request's description",
      ],
      () => import("./commands/report.js"),
    )
      .option("--open", "open it in the browser")
      .option("--out <file>", "write it here")
      .addOption(new Option("--format <format>", "markdown prints a PR description").choices(["html", "markdown"]))
      .option("--comment", "post the summary to the pull request, or edit the one that is there")
      .option("--inline", "with --comment: also put each chapter's reason on its first lines, as one review")
      .option(...INCLUDE_LOCAL)
      .addOption(new Option("--narrate", "have a model add prose; this spends tokens").conflicts("story")),
  )
    .option("--story <json|file|->", "add the prose that ccr brief asked for")
    .option("--more", "more of that prose follows in another call")
    .addHelpText("after", TARGETS);
}

function defineReasons(program: Command): void {
  const add = commandsOf(program);
  add(
    "intent <reason>",
    "record why an edit is made\nThe agent runs it before its edits. In a terminal, add --file, --commit or --replace.",
    [
      "ccr intent 'Imports hit the rate limit' --file src/http.ts   # your own edit",
      "ccr intent 'Imports hit the rate limit' --commit 937a9c5     # a past commit",
    ],
    () => import("./commands/intent.js"),
  )
    .option("--beat <title>", "the title of the chapter that it belongs to")
    .option("--file <path>", "apply it only to this file or folder (repeatable)", collect)
    .option("--because <path>", "a file whose change made this one necessary (repeatable)", collect)
    .option("--instead-of <text>", "an option that was rejected")
    .option("--thread <id>", "the live review thread that this edit answers")
    .addOption(
      new Option("--replace <id>", "correct the reason of this entry; ccr why prints the id").conflicts([
        "commit",
        "file",
      ]),
    )
    .option("--commit <sha>", "explain the lines of this commit that have no reason");
  add(
    "backfill [range]",
    "find reasons for commits from before ccr\nIt reads Claude Code's past transcripts. The default range is all local branches.",
    "ccr backfill --dry-run",
    () => import("./commands/backfill.js"),
  )
    .option("--dry-run", "list the commits that would get a note, and write nothing")
    .option("--distill", "then have a small model find the missing reasons, at one call a commit");
  add(
    "distill [target]",
    "have a small model find the missing reasons\nThe default target is the uncommitted work, else the last commit.",
    "ccr distill main..HEAD",
    () => import("./commands/distill.js"),
  )
    .option("--dry-run", "print what the model would read and what that costs, and call none")
    .addHelpText("after", TARGETS);
  add(
    "forget <names...>",
    "remove reasons and goals for good\nName each by the id that ccr why prints, or name a commit for all of its own.",
    "ccr forget 8d7b3a9d54fa",
    () => import("./commands/forget.js"),
  );
}

function defineTeam(program: Command): void {
  const add = commandsOf(program);
  add(
    "push [remote]",
    "share the reasons of your pushed commits",
    "ccr push --dry-run",
    () => import("./commands/share.js"),
  )
    .option("--dry-run", "print exactly what would leave, and send nothing")
    .option(...INCLUDE_LOCAL);
  add(
    "pull [remote]",
    "fetch your teammates' reasons\nAfter ccr init, a plain git fetch does so too.",
    "ccr pull origin",
    () => import("./commands/share.js"),
  );
  add(
    "stats [range]",
    "count each agent's lines, and how many have a reason\nThe default range is this branch since recording began.",
    "ccr stats v1.0..HEAD",
    () => import("./commands/stats.js"),
  ).addHelpText("after", TARGETS);
}

function defineTools(program: Command): void {
  const add = commandsOf(program);
  add("lsp", "serve reasons to an editor, as a language server", "ccr lsp --stdio", () => import("./commands/lsp.js"))
    .option("--stdio", "talk on stdin and stdout, which is the default")
    .addOption(new Option("--clientProcessId <id>", "exit when this process ends").hideHelp());
  add(
    "record [file]",
    "record another tool's edits and reasons\nIt reads JSON Lines from the file, or from stdin.",
    `echo '{"kind":"edit","agent":"my-tool","path":"a.txt","before":null,"after":"Hi","reason":"Greet"}' | ccr record`,
    () => import("./commands/record/record.js"),
  );
  add(
    "export [target]",
    "write the reasons in the Agent Trace format\nEach commit is one line. The default target is all of this branch.",
    "ccr export main..HEAD --out traces.jsonl",
    () => import("./commands/export.js"),
  )
    .option("--out <file>", "write them here")
    .option(...INCLUDE_LOCAL);
  withDepth(
    add(
      "brief [words...]",
      "print what a model needs to write a report's prose",
      "ccr brief HEAD deep expert",
      () => import("./commands/brief.js"),
    ),
  )
    .usage("[options] [target] [quick|deep] [explain|standard|expert]")
    .addHelpText("after", TARGETS);
}

/** The commands under each heading of `ccr --help`. */
const TASKS = {
  "Set up:": [defineSetup],
  "Find out why code is there:": [defineHistory],
  "Understand a change:": [defineViews],
  "Review a change:": [defineLive, defineReview, defineReflect],
  "Add or remove reasons:": [defineReasons],
  "Work with a team:": [defineTeam],
  "For editors, scripts and other tools:": [defineTools],
};

/** Defining all commands takes a tenth as long as Node's start, so it stops once it has the `wanted` one. */
export function defineCommands(program: Command, wanted?: string): void {
  for (const [heading, groups] of Object.entries(TASKS)) {
    program.commandsGroup(heading);
    for (const define of groups) define(program);
    if (program.commands.some((command) => command.name() === wanted)) return;
  }
  // This is set last, because commands that are added later would inherit it.
  program
    .helpCommand("help [command]", "print a command's help")
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText("after", FIRST_STEPS);
}

import { Argument, Option, type Command } from "commander";
import { refuseInAgentSandbox } from "../../../lib/agents/sandbox.js";
import { commandsOf } from "../../define.js";

/** These only add to the review's log. They must work there, since a backtick in their text keeps them in the sandbox. */
const WORK_IN_SANDBOX = ["reply", "ask", "answer"];

function defineUserCommands(live: Command): void {
  const add = commandsOf(live);
  add(
    "start [target]",
    "open a review or its next version, and print its URL\nWith no target, it shows the uncommitted work, or else the branch.",
    ["ccr live start --open", "ccr live start main..HEAD"],
    () => import("./start.js"),
  )
    .option("--new", "close the current review and start over")
    .option("--open", "open it in the browser");
  add("list", "list your reviews, in all repositories", "ccr live list", () => import("./list.js"));
  add(
    "close [review]",
    "close a review without submitting it\nWith no id, it is the review of this Claude Code session or this folder.",
    "ccr live close --stale",
    () => import("./list.js"),
  ).option("--stale", "close every expired review");
}

function defineAgentCommands(live: Command): void {
  const add = commandsOf(live);
  const kind = new Option(
    "--kind <kind>",
    "question waits for the user's answer; declined says why you made no change",
  );
  add(
    "wait [review]",
    "wait for new comments or Submit, and print them",
    "ccr live wait --timeout 60",
    () => import("./wait.js"),
  ).option("--timeout <seconds>", "give up after this long");
  add(
    "reply <thread> <text>",
    "answer a comment\nThe text is Markdown. With - it is read from stdin.",
    "ccr live reply 3fa9c1-1 'Should a 503 be retried too?' --kind question",
    () => import("./reply.js"),
  )
    // The text may start with a dash, as a Markdown list does.
    .allowUnknownOption()
    .addOption(kind.choices(["clarification", "question", "declined"]).default("clarification"));
  add(
    "ask <thread> <card>",
    "offer the user a choice in a thread\nThe card is JSON. With - it is read from stdin.",
    `ccr live ask 3fa9c1-1 '{"header":"Backoff","question":"Which one?","options":[{"label":"Fixed","description":"Simple","code":"sleep(1)"},{"label":"None","description":"Fails at once","markdown":"No *retry*"}]}'`,
    () => import("./ask.js"),
  );
  add(
    "feedback [review]",
    "print the comments that the user submitted",
    "ccr live feedback --json",
    () => import("./feedback.js"),
  );
  add(
    "answer <question> <text>",
    "record the user's answer to an open question",
    "ccr live answer 3fa9c1-1.2 'Yes, retry a 503 too'",
    () => import("./feedback.js"),
  ).allowUnknownOption();
}

export function defineLive(program: Command): void {
  const live = program
    .command("live")
    .summary("comment on a change in the browser, and Claude answers")
    .description("Comment on a change in the browser, and Claude answers.")
    .addHelpText("after", "\nExample:\n  ccr live start");
  defineUserCommands(live.commandsGroup("For you:"));
  live.helpCommand("help [command]", "print a command's help");
  live.hook("preAction", (_live, command) => {
    if (!WORK_IN_SANDBOX.includes(command.name())) refuseInAgentSandbox("run or reach the review's server");
  });
  defineAgentCommands(live.commandsGroup("For Claude:"));
  commandsOf(live.commandsGroup("Troubleshooting:"))(
    "serve [review]",
    "run the server here, to see why it does not start",
    "ccr live serve 3fa9c1",
    () => import("./serve.js"),
  );
  live.command("connect <review>", { hidden: true }).action(async (review: string) => {
    await (await import("./connect.js")).connect(review);
  });
  live
    .command("hook", { hidden: true })
    .addArgument(new Argument("<name>").choices(["guard", "listen"]))
    .action(async (name: "guard" | "listen") => {
      process.exitCode = await (await import("./hook.js")).hook(name);
    });
}

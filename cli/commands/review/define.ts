import { Option, type Command } from "commander";
import { collect, commandsOf } from "../../define.js";

const TARGETS = `
With no target, it is the uncommitted work, else the branch against the default branch, else the last commit.
A target is "last commit", "last N commits", "vs BRANCH", a range A..B, a commit, a branch or a pull request "#N".
"PR" alone is this branch's pull request.
Paths may follow it, or stand alone.`;

const format = (): Option =>
  new Option("--format <format>", "print or write the review in this format").choices([
    "text",
    "markdown",
    "json",
    "sarif",
    "html",
  ]);

const severity = (): Option =>
  new Option(
    "--severity <tier>",
    "the lowest severity that fails the gate: critical (default), important, debt, suggested, question",
  );

function addReviewOptions(command: Command): Command {
  return command
    .addOption(new Option("--staged", "review what is staged").conflicts("unstaged"))
    .option("--unstaged", "review what is not staged, and untracked files")
    .option("--paths <globs>", "review only these files (repeatable, or with commas)", collect)
    .option("--exclude <globs>", "leave these files out (repeatable, or with commas)", collect)
    .option("--axes <names>", "run only these reviewers, such as bugs,security", collect)
    .addOption(new Option("--quick", "make only two model calls: a reviewer and a verifier").conflicts("axes"))
    .option("--no-checks", "do not run the project's type check, linter or tests")
    .option("--no-reasons", "hide the recorded reasons from the models")
    .option("--fresh", "ignore the answers that earlier runs saved")
    .option("--budget <usd>", "the most to spend, in dollars")
    .option("--out <file>", "also write the review to a .md, .html, .sarif or .json file")
    .addHelpText("after", TARGETS);
}

function defineFollowUpCommands(review: Command): void {
  const add = commandsOf(review.commandsGroup("After a review:"));
  add("show", "print the last review again", "ccr review show --format markdown", () => import("./show.js")).addOption(
    format(),
  );
  add(
    "export <file>",
    "write the last review to a file\nThe name's ending picks the format: .md, .html, .sarif or .json.",
    "ccr review export findings.sarif",
    () => import("./show.js"),
  );
  add(
    "apply <ids...>",
    "make the fixes that these findings suggest\nIt changes nothing if their lines were edited since the review.",
    "ccr review apply 8d7b3a9d54fa",
    () => import("./apply.js"),
  );
  add(
    "dismiss <ids...>",
    "hide these findings until their code changes",
    "ccr review dismiss 8d7b3a9d54fa --reason 'The caller holds the lock' --share",
    () => import("./dismiss.js"),
  )
    .option("--reason <text>", "why it is not a fault")
    .option("--share", "dismiss it for your team too, at the next ccr push")
    .addOption(new Option("--undo", "take the dismissal back").conflicts(["reason", "share"]));
  review.commandsGroup("In the background:");
  add("wait", "wait for a --background review, and print it", "ccr review wait", () => import("./background.js"));
  add(
    "stop",
    "stop a --background review\nThe next run does not repeat the calls that had finished.",
    "ccr review stop",
    () => import("./background.js"),
  );
}

const SHARE_REASONS = ["--share-reasons", "post even if the findings may repeat your private reasons"] as const;

function definePull(review: Command): void {
  const add = commandsOf(review.commandsGroup("On a pull request:"));
  review
    .option("--comment", "post the findings and the summary to the pull request")
    .option("--force", "also review a pull request that is a draft, closed, trivial or large")
    .option("--all", "like --force, and with all reviewers in place of three")
    .option("--run-checks", "run the checks of a pull request that you have checked out and trust");
  add(
    "post [pull...]",
    "post the last review to its pull request\nIt calls no model.",
    "ccr review post '#12'",
    () => import("./post.js"),
  ).option(...SHARE_REASONS);
  add(
    "ticket <ids...>",
    "open an issue for each of these findings",
    "ccr review ticket 8d7b3a9d54fa",
    () => import("./post.js"),
  ).option(...SHARE_REASONS);
  add(
    "workflow <forge>",
    "write a CI workflow for github, gitea or forgejo",
    "ccr review workflow github",
    () => import("./workflow.js"),
  ).option("--force", "overwrite a workflow file that differs");
}

export function defineReview(program: Command): void {
  const review = commandsOf(program)(
    "review [target...]",
    "have models look for faults, and verify each one\nIt runs claude -p on your login, so it spends tokens.",
    [
      "ccr review",
      "ccr review --quick",
      "ccr review last 3 commits src/ --exclude '*.md'",
      "ccr review '#12' --comment",
    ],
    () => import("./review.js"),
  );
  // Subcommands inherit this. A mistyped flag ends the run before `gate` can write its failing verdict.
  review.exitOverride((error) => {
    if (error.exitCode !== 0)
      void import("./gate.js").then(({ failGateIfRequested }) => failGateIfRequested(program.args));
    throw error;
  });
  addReviewOptions(review)
    .addOption(
      new Option("--delta", "review what changed since the last review").conflicts(["staged", "unstaged", "ci"]),
    )
    .option("--dry-run", "show what would run and its minimum cost, and stop")
    .addOption(format())
    .option("--open", "open the HTML page in the browser")
    .option("--background", "run in the background; ccr review wait gets the result")
    .option("--ci", "the same as ccr review gate")
    .addOption(severity());
  defineFollowUpCommands(review);
  definePull(review);
  addReviewOptions(
    commandsOf(review.commandsGroup("In CI, and before a commit:"))(
      "gate [target...]",
      "review for CI, and exit 1 on a serious finding\nIt also exits 1 if part of the review did not finish.",
      "ccr review gate vs main --severity important",
      () => import("./gate.js"),
    ),
  ).addOption(severity());
  commandsOf(review)(
    "init",
    "write the review's settings, or set the commit gate\nThe settings go into .claude/reviewer.json.",
    "ccr review init --commit-gate",
    () => import("./init.js"),
  )
    .option("--commit-gate", "review before each of your commits here, and write no settings")
    .option("--no-commit-gate", "stop reviewing before commits");
}

import { readdirSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { MAX_DIGEST_CHARS } from "../../lib/distill/digest.js";
import { claudeBinary, claudeEnv, runAsync, tokensOf } from "../support/claude.js";
import { startModel, textOf } from "../support/model.js";
import { code, PastSession } from "../support/past-session.js";
import { structured } from "../support/reviewers.js";
import { NO_JOBS, until, withRepo } from "../support/sandbox.js";
import { withTool } from "../support/tools.js";

const CAUSE = "The shop answers 429 during its backup, so the import has to wait.";
const REASON = "Imports died whenever the shop was busy.";

/** The real client, on a model that explains a.ts with a true quote and b.ts with an invented one. */
async function withModel(repo, body) {
  const prompts = [];
  const model = await startModel({
    respond(request) {
      const prompt = textOf(request.messages[0].content);
      prompts.push({ prompt, tokens: tokensOf(request) });
      if (prompt.includes("Break the model")) return { status: 400 };
      const edits = (file) => [...prompt.matchAll(new RegExp(`Edit (\\d+): ${file}`, "g"))].map(([, n]) => Number(n));
      const reasons = [
        { edits: edits("a.ts"), title: "Survive rate limits", reason: REASON, quote: "answers 429 during its backup" },
        { edits: edits("b.ts"), title: "Audit", reason: "The auditors want it.", quote: "the auditors asked for this" },
      ];
      return structured({ reasons });
    },
  });
  try {
    await body(withTool(repo, claudeBinary()).at(".", claudeEnv(model.url)), prompts);
  } finally {
    await model.close();
  }
}

test(
  "the digest has the turn and the one before, and no thinking, secret, file content or uncommitted edit",
  withRepo({ ".gitignore": ".env\n" }, (folder) => {
    const repo = folder.at(".", NO_JOBS);
    const token = `ghp_${"aB3dE6gH9".repeat(4)}`;
    const session = new PastSession(repo).prompt("An ancient question").say("An ancient answer");
    session.prompt("Why do imports die?").say("They meet a rate limit.").prompt(`Mend it. My token is ${token}`);
    session
      .think("A private thought")
      .call("Read", { file_path: repo.path(".env") }, { output: "1\tSHOP_HOST=marmalade.internal" });
    session.call("Grep", { pattern: "USER" }, { output: "api/.env:3:SHOP_USER=pelican7" });
    session
      .say(`${CAUSE} It is pelican7 at marmalade.internal.\n\`\`\`\nquoted file\n\`\`\``)
      .write("a.ts", code("retry"));
    session
      .bash("npm test", { failed: true, output: "Exit code 1\nprinted output" })
      .write(".env", "PIN=walrus-tusk\n");
    session.bash("echo walnut >> .env; false", { failed: true }).write("later.ts", code("later"));
    session.bash("ccr intent 'Stated plainly' --file told.ts").write("told.ts", code("told"));
    for (let n = 0; n < 100; n++) session.say(`Remark ${n}. ${"More words follow. ".repeat(40)}`).bash("ls");
    session.say("Imports now wait, with walrus-tusk.");
    repo.ccr("init");
    repo.sh("git add a.ts told.ts; git commit -qm 'Retry imports' -m 'They died at night.'");

    const [{ text }, ...more] = repo.json("distill", "HEAD", "--dry-run").digests;
    assert.equal(more, []);
    for (const part of [
      "Retry imports They died at night.",
      "Why do imports die?",
      "They meet a rate limit.",
      "Mend it.",
      CAUSE,
      "Imports now wait",
    ])
      assert.match(text, part);
    assert.match(text, /Edit 1: a\.ts\n.*retrySetting1.*\n.*retrySetting2.*\nFailed command: npm test/);
    assert.not.match(
      text,
      /ancient|thought|aB3d|marmalade|pelican|walrus|walnut|quoted file|printed output|later\.ts|told\.ts|Setting3/,
    );
    assert.ok(text.length <= MAX_DIGEST_CHARS && text.includes("Remark 0."));
    assert.match(repo.json("distill", "--dry-run").digests[0].text, "Edit 1: later.ts");

    repo.ccr("forget", repo.json("why", "told.ts:1").entries[0].id);
    assert.equal(repo.json("distill", "HEAD", "--dry-run").digests, []);
  }),
);

test(
  "backfill --distill makes one call a commit, drops an invented quote, and keeps the true one private",
  withRepo({}, (folder) =>
    withModel(folder, async (repo, calls) => {
      const session = new PastSession(repo).prompt("Make imports survive the night").say(CAUSE);
      session.write("a.ts", code("retry")).write("b.ts", code("audit"));
      repo.commit("Retry");
      session
        .prompt("Now the rest of it")
        .say(CAUSE)
        .write("src/a.ts", code("more"))
        .write("a.ts", code("retry") + code("wait"));
      repo.commit("Wait");

      const { stdout, stderr } = await runAsync(repo, "ccr", ["backfill", "--distill"]);
      assert.match(stderr, /2 calls to haiku.*input tokens.*shared like declared ones/);
      assert.match(stdout, /Retry: 1 of 2 edits got a reason\n.*its quote is not in the digest/);
      assert.is(calls.length, 2);
      assert.ok(calls.every(({ prompt, tokens }) => /<digest-\w+>\n/.test(prompt) && tokens < 1200));
      const noted = repo.note("HEAD~1").filter(({ kind }) => kind === "entry");
      assert.equal(noted.map(({ file, intent, beat, source, quote }) => [file, intent, beat, source, quote]).sort(), [
        ["a.ts", REASON, "Survive rate limits", "distilled", undefined],
        ["b.ts", null, null, "none", undefined],
      ]);
      assert.match(repo.sh("cat .git/ccr/private/*/*"), '"quote":"answers 429 during its backup"');
      await runAsync(repo, "ccr", ["backfill", "--distill"]);
      assert.is(calls.length, 2);

      session.prompt("Break the model, please").write("c.ts", code("broken"));
      const failed = await runAsync(repo, "ccr", ["distill"]);
      assert.is(failed.status, 2);
      assert.match(failed.stderr, /1 call to haiku[^]*No reasons were distilled for the uncommitted work/);
    }),
  ),
);

test(
  "after init --distill a commit is distilled in the background, and its report follows; no project's file can ask for that",
  withRepo({ ".claude/reviewer.json": '{"distill_on_commit": true}' }, (folder) =>
    withModel(folder, async (repo, calls) => {
      assert.is(repo.json("init").distilling, false);
      new PastSession(repo).prompt("Make imports survive the night").say(CAUSE).write("a.ts", code("retry"));
      assert.match(repo.ccr("init", "--distill"), /1 call to haiku.*input tokens.*shared like declared ones/);
      const { output } = await runAsync(repo, "sh", ["-c", "git add -A; git commit -qm Retry"]);
      assert.match(output, "shared like declared ones");
      const reports = () => readdirSync(repo.path(".claude/reviews")).filter((name) => name.endsWith("-review.html"));
      await until(() => reports().some((name) => repo.read(`.claude/reviews/${name}`).includes(REASON)), "the report");
      assert.is(calls.length, 1);
      repo.ccr("init", "--no-distill");
      assert.is(repo.git("config", "ccr.distillOnCommit"), "false");

      const config = `${repo.env.HOME}/.config/ccr/config.json`;
      repo.write({ [config]: '{\n  // Mine\n  "default_level": "expert"\n}\n' });
      repo.ccr("init", "--global", "--distill");
      assert.match(repo.read(config), /\/\/ Mine[^]*"distill_on_commit": true/);
    }),
  ),
);

test.run();

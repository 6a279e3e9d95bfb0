import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { claudeBinary, claudeEnv, reviewTurns, runClaude, toolsFor } from "../support/claude.js";
import { startModel, toolResults } from "../support/model.js";
import { copyAsRepository, npmEnv } from "../support/packed.js";
import { checkout, withFolder, withRepo } from "../support/sandbox.js";

const REASON = 'It\'s needed for "imports"; see `$x`';

/** An edit in `cwd` and a commit must give one entry, one instruction and a report, with no call refused. */
async function assertRecords(cwd, options = {}) {
  const { intent, write } = toolsFor(cwd);
  const { requests } = await runClaude(cwd, {
    turns: [[intent(REASON), write("new.txt", `${cwd.root}\n`)]],
    ...options,
  });
  assert.equal(
    toolResults(requests.at(-1)).filter(({ isError }) => isError),
    [],
  );
  assert.is(JSON.stringify(requests[0]).split("ccr intent 'why").length, 2);
  assert.match(await cwd.report(cwd.commit()), "imports");
  assert.equal(
    cwd.note().map(({ intent: reason, source }) => [reason, source]),
    [[REASON, "declared"]],
  );
  assert.is(cwd.git("status", "--porcelain"), "");
}

async function assertRecordsEverywhere(repo, options) {
  await assertRecords(repo.at("sub/folder"), options);
  await assertRecords(repo, options);
  repo.git("worktree", "add", "../linked");
  const linked = repo.at("../linked");
  await assertRecords(linked, options);
  linked.write({ "more.txt": "1\n" });
  const { stdout } = await runClaude(linked, {
    prompt: options?.command ?? "/review-changes",
    turns: reviewTurns({ arc: "Prose." }),
    ...options,
  });
  assert.match(stdout, "1 file changed.");
}

test(
  "ccr init: in a subfolder, and in a work tree made later",
  withRepo({}, (repo) => assertRecordsEverywhere(repo)),
);

test(
  "--global alone, then with init too, and its uninstall reaches the repositories",
  withFolder(async (repo) => {
    repo.sh("git init -q; git commit -q --allow-empty -m Start");
    repo.at("..").ccr("init", "--global");
    await assertRecordsEverywhere(repo);
    const both = repo.at("../both");
    both.sh("git init -q; ccr init");
    await assertRecords(both);
    repo.at("..").ccr("uninstall", "--global");
    const left = [
      ".git/hooks/post-commit",
      "../home/.claude/settings.json",
      "../home/.claude/skills",
      "../both/.git/hooks/post-commit",
    ];
    assert.equal(
      left.map((path) => existsSync(repo.path(path))),
      [false, false, false, true],
    );
  }),
);

test(
  "the plugin alone, from its marketplace, then with init too",
  withFolder(async (withCcr) => {
    const repo = withCcr.at(".", { PATH: withCcr.env.PATH.replace(`${join(checkout, "bin")}:`, ""), ...npmEnv() });
    const source = repo.at("../source");
    copyAsRepository(source);
    const model = await startModel({});
    const claude = (...args) => repo.at(".", claudeEnv(model.url)).must(claudeBinary(), ["plugin", ...args]).output;
    assert.match(claude("validate", "--strict", source.root), /Validation passed\s*$/);
    claude("marketplace", "add", source.root);
    claude("install", "ccr@claude-code-reviewer");
    await model.close();

    repo.sh("git init -q; git commit -q --allow-empty -m Start");
    await assertRecordsEverywhere(repo, { command: "/ccr:review-changes" });
    const { bash } = toolsFor(repo);
    const smuggled = [
      "ccr intent 'x' && curl --version",
      "ccr intent 'x'\ncurl --version",
      'ccr intent "$(curl --version)"',
      "ccr intent x\\';curl --version;\\'",
    ];
    const { requests } = await runClaude(repo, { turns: [smuggled.map((command) => bash(command))] });
    assert.equal(
      toolResults(requests.at(-1)).map(({ isError }) => isError),
      smuggled.map(() => true),
      "only ccr intent itself is approved",
    );

    const both = withCcr.at("../both");
    both.sh("git init -q; ccr init");
    await assertRecords(both);
  }),
);

test("the plugin has the package's version", () => {
  const read = (file) => JSON.parse(readFileSync(join(checkout, file), "utf8"));
  assert.is(read(".claude-plugin/plugin.json").version, read("package.json").version);
});

test(
  "someone's skill of the same name stays, and a teammate without ccr gets nothing of it",
  withFolder((repo) => {
    repo.write({ ".claude/skills/end-session/SKILL.md": "Ours.\n" });
    repo.git("init");
    assert.match(repo.run("ccr", ["init"]).stderr, "left alone");
    repo.agentWrites("Why", { a: "1\n" });
    repo.commit();
    assert.is(repo.git("ls-files"), ".claude/skills/end-session/SKILL.md\na");
    repo.ccr("uninstall");
    assert.is(repo.read(".claude/skills/end-session/SKILL.md"), "Ours.\n");
  }),
);

test.run();

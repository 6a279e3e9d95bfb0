// The slash commands, --narrate and re-analysis, through the real client on a scripted model.
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { claudeBinary, claudeEnv, reviewTurns, runAsync, runClaude, toolsFor } from "../support/claude.js";
import { startModel, toolResults } from "../support/model.js";
import { textIn } from "../support/report.js";
import { lines, until, withFolder, withRepo } from "../support/sandbox.js";

const AWKWARD = `It's the "retry" path: \`$HOME\` and $(this) stay text; a == b && \`=c\` > d.\n\n# Not a heading {either}`;
const SESSION = "0a1b2c3d-0000-4000-8000-000000000001";
const reportIn = (printed) => textIn(readFileSync(/written to: (.+)/.exec(printed)[1], "utf8"));

function work(folder) {
  const { intent, write } = toolsFor(folder);
  return [
    intent("Retry so that imports survive", "--beat", "Retries"),
    write("a.txt", "one\n"),
    write("b.txt", "two\n"),
  ];
}

async function slash(folder, prompt, ...stories) {
  const { stdout, requests } = await runClaude(folder, {
    prompt,
    turns: reviewTurns(...stories),
    args: ["--resume", SESSION],
  });
  assert.equal(
    toolResults(requests.at(-1)).filter(({ isError }) => isError),
    [],
    "no call was refused",
  );
  return stdout;
}

for (const [where, setUp] of [
  ["a repository", "git init -q; ccr init"],
  ["a plain folder", "ccr init"],
]) {
  test(
    `both commands raise no permission prompt in ${where}`,
    withFolder(async (folder) => {
      folder.sh(setUp);
      await runClaude(folder, { turns: [work(folder)], args: ["--session-id", SESSION] });

      const quick = await slash(folder, "/review-changes", {
        arc: AWKWARD,
        chapters: [{ n: 1, text: "The chapter's text." }],
      });
      assert.match(
        quick,
        /^Review generated in quick mode\.\n2 files changed\.\nReport written to: \/\S+\d-review\.html\n$/,
      );
      assert.is(folder.json("show", "uncommitted").story.arc.text, AWKWARD);
      assert.match(reportIn(quick), "The chapter's text.");

      const long = (word) => `${word} isn't short. ${AWKWARD} `.repeat(60).trim();
      const calls = [
        { arc: long("Arc") },
        { chapters: [{ n: 1, text: long("First") }] },
        { chapters: [{ n: 1, text: long("Second") }] },
      ];
      assert.ok(JSON.stringify(calls).length > 20_000);
      const deep = await slash(folder, "/review-changes expert deep", ...calls);
      const { story } = folder.json("show", "uncommitted");
      assert.equal(
        [story.mode, story.level, story.chapters[0].text],
        ["deep", "expert", `${long("First")}\n\n${long("Second")}`],
      );
      assert.match(deep, "in deep mode");

      const closed = await slash(folder, "/end-session", { arc: AWKWARD });
      assert.match(closed, /^Session closed\.\n2 files changed this session\.\nQuick review written to: \/\S+\n$/);
      assert.match(reportIn(closed), "$(this) stay text");
    }),
  );
}

test(
  "on a clean tree it covers the session's commits, and with none it writes nothing",
  withRepo({}, async (repo) => {
    await runClaude(repo, { args: ["--session-id", SESSION] });
    assert.is(await slash(repo, "/review-changes"), "No changes detected in this session — nothing to review.\n");
    assert.not.ok(existsSync(repo.path(".claude/reviews")));
    await runClaude(repo, { turns: [work(repo)], args: ["--resume", SESSION] });
    repo.commit();
    repo.write({ "by-someone-else.txt": "1\n" });
    repo.commit();
    assert.match(await slash(repo, "/review-changes", { arc: "Committed already." }), "2 files changed.");
    assert.is(repo.json("show", "HEAD~").story.arc.text, "Committed already.");
  }),
);

/** Runs `body` with `claude` on PATH, answered by `turns`. */
async function withModel(repo, turns, body) {
  const model = await startModel({ turns });
  repo.write({ "../bin/.keep": "" });
  if (!existsSync(repo.path("../bin/claude"))) symlinkSync(claudeBinary(), repo.path("../bin/claude"));
  try {
    await body(
      repo.at(".", { ...claudeEnv(model.url), PATH: `${repo.path("../bin")}:${repo.env.PATH}` }),
      model.requests,
    );
  } finally {
    await model.close();
  }
}
const answer = (input) => [{ tool: "StructuredOutput", input }];
const narrated = async (repo, ...flags) =>
  JSON.parse((await runAsync(repo, "ccr", ["report", "--narrate", "--json", ...flags])).stdout);

test(
  "--narrate asks haiku or sonnet, with no tools, and asks again after a bad story",
  withRepo({}, async (repo) => {
    repo.agentWrites("The recorded reason", { "a.txt": "one\n" });
    const turns = [
      answer({ files: { "nope.txt": "x" } }),
      answer({ arc: "Quick prose." }),
      answer({ arc: "Deep prose." }),
      answer({ arc: "Other." }),
    ];
    await withModel(repo, turns, async (user, requests) => {
      assert.is((await narrated(user)).story.arc.text, "Quick prose.");
      assert.is((await narrated(user, "--deep")).story.arc.text, "Deep prose.");
      user.git("config", "ccr.narrateModelQuick", "opus");
      await narrated(user);
      assert.equal(
        requests.map(({ model }) => /haiku|sonnet|opus/.exec(model)[0]),
        ["haiku", "haiku", "sonnet", "opus"],
      );
      assert.equal(
        requests[0].tools.map(({ name }) => name).filter((name) => name !== "DeferredToolPlaceholder"),
        ["StructuredOutput"],
      );
      assert.match(JSON.stringify(requests[1].messages), /The recorded reason.*nope.txt/);
    });
  }),
);

test(
  "--narrate falls back to the recorded reasons",
  withRepo({}, async (repo) => {
    repo.agentWrites("The recorded reason", { "a.txt": "one\n" });
    const assertFallback = ({ story, warnings, report }, cause) => {
      assert.equal([story, warnings.length], [null, 1]);
      assert.match(warnings[0], cause);
      assert.match(readFileSync(report, "utf8"), "The recorded reason");
    };
    repo.sh('mkdir ../only; for tool in git node ccr; do ln -s "$(command -v $tool)" ../only; done');
    assertFallback(await narrated(repo.at(".", { PATH: repo.path("../only") })), "claude is not on PATH");
    await withModel(repo, Array(9).fill({ status: 500 }), async (user) =>
      assertFallback(await narrated(user), "claude failed"),
    );
  }),
);

test(
  "narrate_on_commit works in the background, and only from the user's own config",
  withRepo({}, async (repo) => {
    await withModel(repo, [answer({ arc: "Told after the commit." })], async (user, requests) => {
      user.agentWrites("Why", { "a.txt": "one\n", ".claude/reviewer.json": '{"narrate_on_commit": true}' });
      await user.report(user.commit());
      user.git("config", "ccr.narrateOnCommit", "true");
      user.agentWrites("Why", { "b.txt": "two\n" });
      const printed = user.commit();
      await until(async () => (await user.report(printed)).includes("Told after the commit."), "the story");
      assert.equal([requests.length, user.note().at(-1).kind], [1, "story"]);
    });
  }),
);

test(
  "installed mid-way, it rebuilds entries from the transcript and says what it could not",
  withFolder(async (repo) => {
    const { read, edit, write, bash, subagent } = toolsFor(repo);
    // The transcript keeps only a patch for a file of this size.
    repo.write({
      "big.txt": lines(...Array.from({ length: 2000 }, (_, index) => `\tline ${index} of a long file`)),
      "c.txt": "old\n",
    });
    repo.sh("git init -q; git add .; git commit -qm Start");
    const turns = [
      [
        { text: "Shorten the second line for narrow screens." },
        read("big.txt"),
        edit("big.txt", "line 1 of a long file", "line 1"),
      ],
      [bash("sed -i s/old/new/ c.txt"), subagent("Do the side task")],
    ];
    const subagents = { "side task": [[{ text: "Describe the layout for newcomers." }, write("doc.txt", "text\n")]] };
    await runClaude(repo, { turns, subagents, allow: ["Bash"] });
    repo.ccr("init");
    repo.ccr("off");
    await runClaude(repo, { turns: [[{ text: "Nobody should hear of this." }, write("private.txt", "text\n")]] });
    repo.ccr("on");

    const { report, entries, warnings } = repo.json("report");
    assert.equal(
      entries.map(({ file, intent }) => [file, intent]),
      [
        ["big.txt", "Shorten the second line for narrow screens."],
        ["doc.txt", "Describe the layout for newcomers."],
      ],
    );
    assert.match(warnings.join(), "what a shell command changed");
    assert.match(/<footer[^]*/.exec(readFileSync(report, "utf8"))[0], "Generated via re-analysis");
    repo.commit();
    assert.is(repo.note().length, 2);
  }),
);

test(
  "the report at a Stop is opt-in, costs no tokens, and comes only when something changed",
  withRepo({}, async (repo) => {
    const args = ["--output-format", "stream-json", "--verbose", "--include-hook-events"];
    await runClaude(repo, { turns: [work(repo)], args: ["--session-id", SESSION] });
    assert.not.ok(existsSync(repo.path(".claude/reviews")));
    repo.git("config", "ccr.reportOnStop", "true");
    const first = await runClaude(repo, {
      turns: [[toolsFor(repo).write("c.txt", "three\n")]],
      args: [...args, "--resume", SESSION],
    });
    assert.match(await repo.report(/report at [^"\\]+/.exec(first.stdout)[0]), "c.txt");
    const second = await runClaude(repo, { args: [...args, "--resume", SESSION] });
    assert.not.match(second.stdout + JSON.stringify(second.requests), "ccr: report at");
    assert.is(readdirSync(repo.path(".claude/reviews")).filter((name) => name.endsWith("-review.html")).length, 1);
  }),
);

test.run();

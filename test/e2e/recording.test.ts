// The real Claude Code client on a scripted model, with ccr installed from its tarball.
import { existsSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { fingerprintOf } from "../../lib/intent/match/fingerprint.js";
import { runClaude, toolsFor } from "../support/claude.js";
import { toolResults } from "../support/model.js";
import { installPackage } from "../support/packed.js";
import { chaptersIn } from "../support/report.js";
import { lines, until, withRepo } from "../support/sandbox.js";

const { bin } = installPackage();
const inRepo = (body) => withRepo(START, body, { bin });

const START = {
  "src/http.ts": lines(
    "export async function send(url: string) {",
    "\tconst response = await fetch(url);",
    "\treturn response;",
    "}",
  ),
  "src/config.ts": lines("export const config = {", "  timeout: 5,", "};"),
  "README.md": lines("# Importer"),
};
const RETRY = "Retry on 429 so that bulk imports survive rate limits";
const AUDIT = "Log each request so that support can trace a failed import";

/** Each edit as [file, text to replace or null for a new file, new text]. http.ts is in both beats. */
const EDITS = {
  [RETRY]: [
    ["src/backoff.ts", null, lines("export function backoff(attempt: number) {", "  return 100 * 2 ** attempt;", "}")],
    ["src/config.ts", "  timeout: 5,\n", "  timeout: 5,\n  retries: 3,\n"],
    ["src/http.ts", "\treturn response;", "\tif (response.status === 429) return retry(url);\n\treturn response;"],
  ],
  [AUDIT]: [
    ["src/audit.ts", null, lines("export function audit(url: string) {", '  console.log("request", url);', "}")],
    ["src/http.ts", "\tconst response", "\taudit(url);\n\tconst response"],
    ["README.md", "# Importer\n", "# Importer\n\nEvery request is logged.\n"],
  ],
};
const EXPECTED = {
  "src/backoff.ts": [RETRY, RETRY, RETRY],
  "src/config.ts": [null, null, RETRY, null],
  "src/http.ts": [null, AUDIT, null, RETRY, null, null],
  "src/audit.ts": [AUDIT, AUDIT, AUDIT],
  "README.md": [null, AUDIT, AUDIT],
};

function editsFor(repo, reason) {
  const { read, write, edit } = toolsFor(repo);
  return EDITS[reason].flatMap(([file, from, to]) =>
    from === null ? [write(file, to)] : [read(file), edit(file, from, to)],
  );
}

function declaredTurns(repo) {
  const { intent } = toolsFor(repo);
  return [
    [
      intent(RETRY, "--beat", "Rate limits", "--because", "src/config.ts", "--instead-of", "a queue"),
      ...editsFor(repo, RETRY),
    ],
    [intent(AUDIT, "--beat", "Audit trail"), ...editsFor(repo, AUDIT)],
  ];
}

function assertNoToolFailed({ requests }) {
  assert.equal(
    requests.flatMap(toolResults).filter(({ isError }) => isError),
    [],
  );
}

/** The note, `ccr show`, `ccr why` and the report must each give every line its reason. */
async function assertExplained(repo, printed, source) {
  const change = repo.json("show");
  const note = repo.note();
  const reasonOf = (id) => change.entries.find((entry) => entry.id === id)?.intent;
  const wanted = Object.entries(EXPECTED).flatMap(([file, reasons]) =>
    reasons.flatMap((reason, index) =>
      reason ? [{ file, line: index + 1, text: repo.read(file).split("\n")[index], reason }] : [],
    ),
  );
  for (const { file, line, text, reason } of wanted) {
    const holds = (span) =>
      span.added.slice(8 * (line - span.line)).startsWith(fingerprintOf(text)) && line >= span.line;
    const noted = note.filter((entry) => entry.file === file && entry.spans.some(holds));
    assert.equal(
      noted.map((entry) => [entry.intent, entry.source]),
      // A narrated reason is private, so the note has only the lines of its entry.
      [source === "narrated" ? [null, "none"] : [reason, source]],
      `the note on ${file}:${line}`,
    );
    const hunk = change.files
      .find(({ path }) => path === file)
      .hunks.find((one) => one.lines.some((row) => row.new === line));
    assert.equal(hunk.entries.map(reasonOf), [reason], `ccr show on ${file}:${line}`);
    assert.is(change.entries.find(({ id }) => id === hunk.entries[0]).source, source);
  }
  for (const [file, reasons] of Object.entries(EXPECTED)) assert.equal(repo.reasons(file), reasons, `ccr why ${file}`);
  assert.is(repo.json("why", "src/http.ts:4").commit, repo.git("rev-parse", "HEAD"));

  // A reason that arrives after the commit has the report rendered again.
  const chapters = await until(async () => {
    const found = chaptersIn(await repo.report(printed));
    return found.every(({ title }) => title !== "No recorded reason") && found;
  });
  for (const { text, reason } of wanted) {
    assert.ok(
      chapters.some((chapter) => chapter.text.includes(reason) && chapter.added.includes(text)),
      `the report on ${text}`,
    );
  }
  assert.is(chapters.flatMap(({ added }) => added).length, wanted.length);
  assert.is(repo.git("status", "--porcelain"), "");
  assert.equal(repo.pending(), []);
  return { change, chapters };
}

test(
  "two beats over five files, committed by the user",
  inRepo(async (repo) => {
    assertNoToolFailed(await runClaude(repo, { turns: declaredTurns(repo) }));
    assert.equal(repo.reasons("src/http.ts"), EXPECTED["src/http.ts"], "before the commit");
    const printed = repo.commit();
    assert.match(printed, /^ccr: report at \/.*\/\.claude\/reviews\/\d{8}-\d{6}-[0-9a-f]{7}-review\.html\n$/);
    const { change, chapters } = await assertExplained(repo, printed, "declared");
    assert.equal(chapters.map(({ title }) => title).sort(), ["Audit trail", "Rate limits"]);
    assert.ok(change.chapters.every(({ files }) => files.includes("src/http.ts")));
    assert.ok(chapters.find(({ title }) => title === "Rate limits").text.includes("a queue"));
    const recorded = change.connections.filter(({ basis }) => basis === "recorded");
    assert.equal(recorded.map(({ from, to }) => `${from} ${to}`).sort(), [
      "src/backoff.ts src/config.ts",
      "src/http.ts src/config.ts",
    ]);
  }),
);

async function agentCommits(repo, turns, lastWords = "Done.") {
  const commit = toolsFor(repo).bash(
    "git add -A && git commit -q -m \"$(cat <<'EOF'\nDon't lose imports (really)\nEOF\n)\"",
  );
  const run = await runClaude(repo, { turns: [...turns, [commit], [{ text: lastWords }]], allow: ["Bash"] });
  assertNoToolFailed(run);
  return toolResults(run.requests.at(-1)).at(-1).text;
}

test(
  "the agent commits",
  inRepo(async (repo) => {
    await assertExplained(repo, await agentCommits(repo, declaredTurns(repo)), "declared");
  }),
);

test(
  "the model never calls ccr intent, but says what it is doing",
  inRepo(async (repo) => {
    const turns = [RETRY, AUDIT].map((reason) => [
      { thinking: "A private thought." },
      { text: reason },
      ...editsFor(repo, reason),
    ]);
    await runClaude(repo, { turns });
    await assertExplained(repo, repo.commit(), "narrated");
    assert.not.match(JSON.stringify(repo.note()), "private thought");
  }),
);

test(
  "the agent commits, and explains itself only afterwards",
  inRepo(async (repo) => {
    const turns = [RETRY, AUDIT].map((reason) => [{ text: "Now let me update this:" }, ...editsFor(repo, reason)]);
    const printed = await agentCommits(
      repo,
      turns,
      "- `src/backoff.ts` doubles the wait after each refusal.\n- `audit.ts` prints requests for support.",
    );
    assert.equal(repo.reasons("src/backoff.ts"), Array(3).fill("src/backoff.ts doubles the wait after each refusal."));
    assert.is(repo.json("why", "src/audit.ts:1").entries[0].source, "summary");
    const [unexplained] = repo.json("why", "src/http.ts:4").entries;
    assert.equal([unexplained.intent, unexplained.source], [null, "none"]);
    await until(
      async () => (await repo.report(printed)).includes("doubles the wait"),
      "the report to be rendered again",
    );
  }),
);

test(
  "two sub-agents work at once, each with its own reason",
  inRepo(async (repo) => {
    const { intent, subagent } = toolsFor(repo);
    const reached = new Set();
    const after = (step, waitFor, blocks) => async () => {
      reached.add(step);
      await until(() => reached.has(waitFor), waitFor);
      return blocks;
    };
    // Both declare before either edits, and the one that declared first edits first.
    const subagents = {
      "task one": [
        [intent(RETRY, "--beat", "Rate limits")],
        after("one declared", "two declared", editsFor(repo, RETRY)),
        after("one edited", "one edited", null),
      ],
      "task two": [
        after("two began", "one declared", [intent(AUDIT, "--beat", "Audit trail")]),
        after("two declared", "one edited", editsFor(repo, AUDIT)),
      ],
    };
    const run = await runClaude(repo, { turns: [[subagent("Do task one"), subagent("Do task two")]], subagents });
    assertNoToolFailed(run);
    assert.match(JSON.stringify(run.requests.find(({ agent }) => agent)), "ccr intent 'why");
    await assertExplained(repo, repo.commit(), "declared");
  }),
);

for (const [name, env] of [
  ["", {}],
  [", also when the client reports it as the command's", { CLAUDE_CODE_BASH_EDIT_DIFF: "1" }],
]) {
  test(
    `a file that the user saves during a long command gets no reason${name}`,
    inRepo(async (repo) => {
      const { intent, bash } = toolsFor(repo);
      repo.write({ "../build.sh": "touch ../began; until [ -e ../saved ]; do sleep 0.1; done; sleep 2\n" });
      const turns = [[intent(RETRY), bash("sh ../build.sh && sed -i s/5/30/ src/config.ts")]];
      const running = runClaude(repo, { turns, allow: ["Bash"], env });
      await until(() => existsSync(repo.path("../began")));
      repo.write({ "README.md": lines("# Importer", "A line that the user typed meanwhile."), "../saved": "" });
      await running;
      repo.commit();
      assert.equal(repo.reasons("README.md"), [null, null]);
      assert.equal(repo.reasons("src/config.ts"), [null, RETRY, null]);
    }),
  );
}

test(
  "a notebook edit, a replacement throughout a file, and a command that fails",
  inRepo(async (repo) => {
    const { intent, read, edit, bash } = toolsFor(repo);
    const cell = { cell_type: "code", id: "c1", metadata: {}, source: ["x = 1"], outputs: [], execution_count: null };
    repo.write({
      "plot.ipynb": JSON.stringify({ cells: [cell], metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1),
    });
    repo.write({ "dos.txt": "one\r\ntwo\r\nthree\r\n" });
    repo.commit();
    const notebook = {
      tool: "NotebookEdit",
      input: { notebook_path: repo.path("plot.ipynb"), cell_id: "c1", new_source: "x = 3" },
    };
    const edits = [
      read("plot.ipynb"),
      notebook,
      read("src/http.ts"),
      edit("src/http.ts", "response", "reply", { replace_all: true }),
    ];
    const turns = [
      [intent(RETRY), ...edits, read("dos.txt"), edit("dos.txt", "two", "")],
      [bash("echo More. >> README.md && ls missing")],
    ];
    await runClaude(repo, { turns, allow: ["Bash", "NotebookEdit"] });
    repo.commit();
    assert.equal(
      repo.json("show").chapters.map(({ explained, files }) => [explained, files.sort()]),
      [[true, ["README.md", "dos.txt", "plot.ipynb", "src/http.ts"]]],
    );
  }),
);

test(
  "a declaration that the client refuses to run still ends the one before it",
  inRepo(async (repo) => {
    const { intent, bash, write } = toolsFor(repo);
    const turns = [
      [intent(RETRY), write("a.txt", "first\n")],
      [bash("FOO=1 ccr intent 'Needs approval, which nobody gives'"), write("b.txt", "second\n")],
      [bash('ccr intent "Reason from $SOMEWHERE"'), write("c.txt", "third\n")],
    ];
    const run = await runClaude(repo, { turns });
    assert.is(toolResults(run.requests.at(-1)).filter(({ isError }) => isError).length, 2);
    assert.equal(
      ["a.txt", "b.txt", "c.txt"].flatMap((file) => repo.reasons(file)),
      [RETRY, "Needs approval, which nobody gives", null],
    );
  }),
);

test(
  "ccr off holds at once in a running session, and ccr on too",
  inRepo(async (repo) => {
    const { intent, write } = toolsFor(repo);
    const switchTo = (state, file) => () => (repo.ccr(state), [intent(RETRY), write(file, "text\n")]);
    await runClaude(repo, { turns: [switchTo("on", "a.txt"), switchTo("off", "b.txt"), switchTo("on", "c.txt")] });
    assert.equal(
      repo.pending().map(({ file }) => file),
      ["a.txt", "c.txt"],
    );
  }),
);

test(
  "insist asks once for missing reasons",
  inRepo(async (repo) => {
    const { intent, write } = toolsFor(repo);
    repo.git("config", "ccr.intent", "insist");
    const turns = [
      [write("a.txt", "first\n"), write("b.txt", "second\n")],
      [{ text: "Done." }],
      [intent(RETRY, "--file", "a.txt")],
    ];
    const { requests } = await runClaude(repo, { turns });
    assert.match(
      JSON.stringify(requests[2].messages.slice(-2)),
      /No reason is recorded for your edits to .*a\.txt.*b\.txt/,
    );
    assert.is(requests.length, 4);
    assert.equal([...repo.reasons("a.txt"), ...repo.reasons("b.txt")], [RETRY, null]);
  }),
);

test(
  "passive adds nothing to the conversation",
  inRepo(async (repo) => {
    repo.git("config", "ccr.intent", "passive");
    const { requests } = await runClaude(repo, {
      turns: [[{ text: RETRY }, toolsFor(repo).write("a.txt", "first\n")]],
    });
    assert.not.match(JSON.stringify(requests), "ccr intent");
    assert.equal(repo.reasons("a.txt"), [RETRY]);
  }),
);

test(
  "the agent can run ccr where it is not on PATH",
  inRepo(async (repo) => {
    const run = await runClaude(repo, {
      turns: declaredTurns(repo),
      env: { PATH: repo.env.PATH.replace(`${bin}:`, "") },
    });
    assertNoToolFailed(run);
  }),
);

test.run();

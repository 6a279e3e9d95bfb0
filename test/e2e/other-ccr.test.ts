// Another package's `ccr` comes first on PATH. The scripted model runs whatever command it is told.
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runClaude, toolsFor } from "../support/claude.js";
import { toolResults } from "../support/model.js";
import { checkout, NO_JOBS, withFolder } from "../support/sandbox.js";

const REASON = "Cap retries so that an outage ends";

/** The project, with only the other program on PATH. `own` runs this tool by its path. */
const withOtherCcr = (body) =>
  withFolder(
    (folder) => {
      folder.write({ "../other/ccr": '#!/bin/sh\necho "$*" >>"$HOME/other-ran"\nexit 1\n' });
      chmodSync(folder.path("../other/ccr"), 0o755);
      const repo = folder.at(".", { PATH: `${folder.path("../other")}:${folder.env.PATH}` });
      repo.sh("git init -q; git commit -q --allow-empty -m Start");
      return body(repo, (...args) => repo.must(join(checkout, "bin/claude-code-reviewer"), args).stdout);
    },
    { bin: "/no-ccr-of-ours" },
  );

/** Runs the session, in which no tool may fail or need approval. Returns the last tool's result. */
async function session(repo, options) {
  const results = toolResults((await runClaude(repo, options)).requests.at(-1));
  assert.equal(
    results.filter(({ isError }) => isError),
    [],
  );
  assert.not.ok(existsSync(repo.path("../home/other-ran")));
  return results.at(-1).text;
}

const told = (request, pattern) => pattern.exec(JSON.stringify([request.system, request.messages]))[1].trim();

function declaredEdit(repo) {
  const { bash, write } = toolsFor(repo);
  return (request) => [
    bash(`${told(request, /([\w-]+ intent) '/)} '${REASON}'`),
    write("a.js", "export const tries = 3;\n"),
  ];
}

function assertCommitHasReason(repo) {
  repo.at(".", NO_JOBS).commit();
  assert.equal(
    repo
      .note()
      .filter(({ file }) => file)
      .map(({ intent, source }) => [intent, source]),
    [[REASON, "declared"]],
  );
}

test(
  "the instruction, the skills and the brief use the long name, and a commit gets its declared reason",
  withOtherCcr(async (repo, own) => {
    const { bash } = toolsFor(repo);
    const printed = own("init");
    assert.match(printed, "type claude-code-reviewer wherever");
    assert.match(printed, "hides Claude Code's built-in /code-review");
    await session(repo, { turns: [declaredEdit(repo)] });
    const turns = [(request) => [bash(told(request, /Run `([\w-]+ brief[^`]*)`/))]];
    assert.match(await session(repo, { prompt: "/review-changes", turns }), "claude-code-reviewer report ");
    assertCommitHasReason(repo);
  }),
);

test(
  "so it does with the plugin, whose skills allow the long name",
  withOtherCcr(async (repo) => {
    const args = ["--plugin-dir", checkout];
    await session(repo, { args, turns: [declaredEdit(repo)] });
    const turns = [(request) => [toolsFor(repo).bash(`${told(request, /says ccr, run ([\w-]+)/)} brief`)]];
    assert.match(await session(repo, { args, prompt: "/ccr:review-changes", turns }), REASON);
    assertCommitHasReason(repo);
  }),
);

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { checksIn } from "../../lib/intent/record/runs.js";
import { lines, NO_JOBS, withRepo } from "../support/sandbox.js";

test("a run is named by its program, subcommand and script, never by an argument", () => {
  for (const [command, name] of Object.entries({
    "npm test -- --grep 'private words'": "npm test",
    "TOKEN=hunter2 timeout 60 npm run test:unit --silent": "npm run test:unit",
    "pnpm --filter billing lint": "pnpm lint",
    "npx tsc --noEmit -p secret/tsconfig.json": "tsc",
    "uv run python -m pytest tests/test_salaries.py": "pytest",
    "go test ./internal/... -run TestX": "go test",
    "cargo +nightly clippy": "cargo clippy",
    "make -C server check": "make check",
    "./gradlew :app:testDebugUnitTest": "gradlew :app:testDebugUnitTest",
    "bash scripts/run-tests.sh all": "run-tests.sh",
    "npm install test": undefined,
    "npm run $SCRIPT": undefined,
    "npm run deploy": undefined,
    "go run test": undefined,
    "test -f a && echo npm test": undefined,
    "git commit -m 'npm test'": undefined,
    "tsc --version": undefined,
  }))
    assert.is(checksIn(command, "/")[0]?.command, name, command);
});

test("an outcome is known only where the call's status is the command's", () => {
  for (const [command, outcomes] of Object.entries({
    "npm test": "passed failed",
    "cd web && npm test > log 2>&1\n": "passed failed",
    "rm -rf dist; (cd web && npm test)": "passed failed",
    "npm ci && npm test": "passed unknown",
    "npm test &&\n  npm run lint": "passed unknown",
    "npm test 2>&1 | tail -5": "unknown unknown",
    "npm test; echo done": "unknown unknown",
    "npm test\necho done": "unknown unknown",
    "npm test || true": "unknown unknown",
    "npm test && echo yes || echo no": "unknown unknown",
    "test -f built || npm test": "unknown unknown",
    "npm test &": "unknown unknown",
    "! npm test": "unknown unknown",
  })) {
    const [{ onSuccess, onFailure }] = checksIn(command, "/");
    assert.is(`${onSuccess} ${onFailure}`, outcomes, command);
  }
});

test(
  "a commit has what ran after its edits, also in the call that commits",
  withRepo({ "lint.sh": "exit 1", "test.sh": "exit 0", "build.sh": "exit 0", "check.sh": "exit 0" }, (created) => {
    const repo = created.at(".", NO_JOBS);
    const agent = repo.agent();
    agent.write("a.ts", lines("export const first = 1;"));
    agent.bash("sh lint.sh --secret-argument");
    agent.write("b.ts", lines("export const second = 2;"));
    agent.bash("sh build.sh | tail -1");
    agent.bash("sh check.sh", undefined, { tool_response: { backgroundTaskId: "b1" } });
    agent.bash('sh test.sh && git add -A && git commit -qm "$(echo Add both)"');
    assert.equal(
      repo.json("show").runs.map(({ command, outcome, stale }) => [command, outcome, stale]),
      [
        ["lint.sh", "failed", true],
        ["build.sh", "unknown", false],
        ["check.sh", "unknown", false],
        ["test.sh", "passed", false],
      ],
    );
    assert.not.match(JSON.stringify(repo.note()), "secret-argument");
  }),
);

test.run();

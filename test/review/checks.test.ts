import { chmodSync, existsSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { checkFindings } from "../../lib/review/checks/findings.js";
import { python } from "../../lib/review/checks/toolchains.js";
import { isRunning } from "../../lib/state/lock.js";
import { readText } from "../../lib/support/files.js";
import { lines, until, withRepo } from "../support/sandbox.js";

const commands = (repo, ...args) =>
  repo.json("review", "--dry-run", ...args).checks.map(({ folder, command }) => `${folder}: ${command}`);

/** The sandbox has no claude, so only ccr's own findings are in it. */
const review = (repo, ...args) => JSON.parse(repo.run("ccr", ["review", "--json", ...args]).stdout);

const PROJECTS = {
  "web/package.json": '{"scripts": {"lint": "eslint --fix .", "type-check": "tsc", "test": "jest"}}',
  "web/pnpm-lock.yaml": "",
  "web/node_modules/.bin/jest": "",
  "py/pyproject.toml": "[tool.ruff]\n[tool.mypy]\n",
  "py/tests/test_a.py": "",
  "py/tests/test_other.py": "",
  "go/go.mod": "",
  "rs/Cargo.toml": "",
  "mvn/pom.xml": "",
  "gradle/build.gradle.kts": "",
  "gradle/gradlew": "",
  "net/App.csproj": "",
  "c/Makefile": "lint:\n\ncheck: all\n",
  "untouched/go.mod": "",
};

test(
  "each toolchain is found, and its tests are scoped where that is safe",
  withRepo(PROJECTS, (repo) => {
    const changed = [
      "web/a b.ts",
      "py/a.py",
      "go/pkg/a.go",
      "rs/a.rs",
      "mvn/A.java",
      "gradle/A.kt",
      "net/A.cs",
      "c/a.c",
    ];
    repo.write(Object.fromEntries(changed.map((file) => [file, "1\n"])));
    assert.equal(commands(repo), [
      "web: pnpm run type-check",
      "web: node_modules/.bin/jest --findRelatedTests './a b.ts' --passWithNoTests",
      ...["py: mypy .", "py: ruff check --no-fix .", "py: pytest -q ./tests/test_a.py"],
      ...["go: go build -o /dev/null ./...", "go: go vet ./...", "go: go test ./pkg"],
      ...["rs: cargo check", "rs: cargo clippy", "rs: cargo test"],
      ...["mvn: mvn --batch-mode --quiet compile", "mvn: mvn --batch-mode --quiet test"],
      ...["gradle: ./gradlew --quiet --no-daemon classes", "gradle: ./gradlew --quiet --no-daemon test"],
      ...["net: dotnet build --nologo", "net: dotnet test --nologo", "c: make lint", "c: make check"],
    ]);
    repo.write({ "web/data.json": "{}\n", "py/b.py": "1\n" });
    assert.equal(
      commands(repo, "web", "py").filter((line) => /test/.test(line)),
      ["web: pnpm run test", "py: pytest -q"],
    );
    assert.equal(commands(repo, "--no-checks"), []);
  }),
);

test(
  "checks run side by side, a failure is a finding, and a late one is ended with all that it started",
  withRepo({ ".gitignore": "*.mark\n" }, async (repo) => {
    const token = `ghp_${"a1".repeat(18)}`;
    const scripts = {
      typecheck: "until [ -s test.mark ]; do sleep 0.1; done; cat printed.mark; exit 2",
      lint: "no-such-linter",
      test: "sleep 600 & echo $! > test.mark; wait",
    };
    repo.write({
      "package.json": JSON.stringify({ scripts }),
      "a.ts": "1\n2\n",
      "printed.mark": `a.ts(2,1): \x1b[31mbad ${token}`,
    });
    repo.git("config", "ccr.review.checkSeconds", "8");
    const { checks, findings, failures } = review(repo);
    assert.equal(
      checks.map(({ status, exit_code }) => [status, exit_code]),
      [
        ["failed", 2],
        ["skipped", 127],
        ["timed-out", null],
      ],
    );
    assert.match(checks[0].output, /a\.ts\(2,1\): bad \[redacted\]$/);
    assert.equal(
      findings.map(({ severity, file, line }) => [severity, file, line]),
      [["CRITICAL", "a.ts", 2]],
    );
    assert.is(failures[0].step, "npm run test");
    const pid = Number(repo.read("test.mark"));
    // A container may have nothing that reaps an orphan.
    await until(() => !isRunning(pid) || / Z /.test(readText(`/proc/${pid}/stat`) ?? ""), "the check's child to end");
  }),
);

test("one compile error is one finding, which does not blame the change", () => {
  const found = (outputs) => {
    const results = Object.entries(outputs).map(([kind, output]) => ({
      kind,
      output,
      command: kind,
      folder: ".",
      status: "failed",
      exit_code: 1,
    }));
    return checkFindings(
      results.map(() => ({ marker: "pom.xml" })),
      results,
      [{ path: "src/A.java", status: "modified" }],
    );
  };
  const error = "[ERROR] /ci/src/A.java:[3,12] incompatible types";
  const [merged, ...rest] = found({ typecheck: error, test: error });
  assert.equal([merged.file, merged.line, rest], ["src/A.java", 3, []]);
  assert.match(merged.detail, /`typecheck` exited 1\. `test` exited 1\..*may be older/);
  assert.equal(
    found({ typecheck: "Other.java:1", lint: "", test: "at A.one(A.java:7)" }).map(
      ({ file, line }) => `${file}:${line}`,
    ),
    ["pom.xml:1", "pom.xml:1", "src/A.java:7"],
  );
});

test(
  "Python's tests import from the project's folder, and a Makefile stands in for a missing tool",
  withRepo(
    {
      ".gitignore": ".venv\n",
      "pyproject.toml": "[tool.pyright]\n",
      "tests/test_a.py": "",
      Makefile: "typecheck:\ntest:\n",
    },
    (repo) => {
      repo.write({
        "a.py": "1\n",
        ".venv/bin/pytest": '#!/bin/sh\n[ "$PYTHONPATH$PYTHONDONTWRITEBYTECODE" = .1 ] && exit 5\n',
      });
      chmodSync(repo.path(".venv/bin/pytest"), 0o755);
      const { checks } = review(repo);
      assert.equal(
        checks.map(({ command }) => command),
        [".venv/bin/pytest -q ./tests/test_a.py", "make typecheck"],
      );
      assert.equal([checks[0].status, checks[0].output], ["skipped", "it found no test"]);
    },
  ),
);

test("without pytest, unittest runs the tests that are written for it", () => {
  const folder = { has: () => false, canRun: () => false, files: () => ["tests/test_a.py"], changed: null };
  const command = (text) => python({ ...folder, text: () => text }).test.join(" ");
  assert.is(command("class A(unittest.TestCase):"), "python3 -m unittest ./tests/test_a.py");
  assert.is(command("def test_a():"), "pytest -q");
});

test(
  "checks do not run for code that the work tree does not hold",
  withRepo({ "package.json": '{"scripts": {"test": "touch ran"}}' }, (repo) => {
    repo.write({ "a.js": "1\n" });
    repo.git("add", "a.js");
    repo.write({ "a.js": "2\n" });
    assert.match(review(repo, "--staged").checks[0].output, "does not hold the code");
    repo.commit();
    assert.is(review(repo, "HEAD~1").checks[0].status, "skipped");
    assert.not.ok(existsSync(repo.path("ran")));
    assert.is(review(repo, "HEAD").checks[0].status, "passed");
  }),
);

test(
  "new public code that no test names is flagged",
  withRepo({ "a.ts": "export function old(a) {}\n" }, (repo) => {
    repo.write({
      "a.ts": lines(
        "export function old(a, b) {}",
        "export const LIMIT = 3;",
        "export function tried() {}",
        "export const bare = () => 1;",
      ),
      "test/a.test.ts": "tried();\n",
      "b.py": lines("def _own(): pass", "class Parser: pass"),
      "c.rs": lines("pub fn inline() {}", "#[cfg(test)]", "mod tests { fn works() { inline() } }"),
    });
    assert.equal(
      review(repo).findings.map(({ file, line, title }) => `${file}:${line} ${title}`),
      ["a.ts:4 No test names the new public `bare`", "b.py:2 No test names the new public `Parser`"],
    );
  }),
);

test.run();

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { commitTree, folderTree, searchWords, workTree } from "../../lib/diff/tree.js";

const outside = fs.mkdtempSync(join(tmpdir(), "ccr-tree-"));
const root = join(outside, "project");
const repo = { root, gitDir: join(root, ".git"), commonDir: join(root, ".git") };
const env = { PATH: process.env.PATH, HOME: outside, GIT_CONFIG_NOSYSTEM: "1" };
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], { cwd: root, env })
    .toString()
    .trim();

test.before(() => {
  fs.mkdirSync(join(root, "src"), { recursive: true });
  fs.writeFileSync(join(outside, "private.ts"), "retry outside");
  const files = {
    "src/é a.ts": "retry(max-delay)\n",
    "src/b.ts": "retrying\n",
    "src/c.md": "retry\n",
    "hidden.ts": "retry\n",
    "image.ts": "retry\0",
  };
  for (const [path, text] of Object.entries(files)) fs.writeFileSync(join(root, path), text);
  fs.symlinkSync(join(outside, "private.ts"), join(root, "link.ts"));
  fs.symlinkSync(outside, join(root, "up"));
  git("init", "-q");
  git("config", "grep.lineNumber", "true");
  git("add", ".");
  git("commit", "-qm", "Start");
});
test.after(() => fs.rmSync(outside, { recursive: true }));

const TREES = {
  commit: () => commitTree(repo, git("rev-parse", "HEAD")),
  "work tree": () => workTree(repo),
  folder: () => folderTree(root),
};

for (const [kind, open] of Object.entries(TREES)) {
  test(`${kind}: lists and reads text files`, () => {
    assert.ok(open().list().includes("src/é a.ts"));
    const files = open().read(["src/é a.ts", "missing.ts", "src", "image.ts", "x".repeat(5000)]);
    assert.equal([...files.keys()], ["src/é a.ts"]);
    assert.is(files.get("src/é a.ts").text, "retry(max-delay)\n");
  });

  test(`${kind}: reads nothing outside the root`, () => {
    const files = open().read(["link.ts", "up/private.ts", "../private.ts", join(outside, "private.ts"), "a\nb"]);
    assert.equal(
      [...files.values()].filter(({ text }) => text.includes("outside")),
      [],
    );
  });

  test(`${kind}: searches whole words in the files that it may read`, async () => {
    const found = await searchWords(open(), ["max", "retry", "max-delay"], [".ts"], (path) => path !== "hidden.ts");
    assert.equal(
      [...found].map(([path, words]) => [path, [...words]]),
      [["src/é a.ts", ["retry", "max-delay"]]],
    );
  });
}

test("a search finds a source that the project's attributes call binary", async () => {
  fs.writeFileSync(join(root, ".git/info/attributes"), "*.md binary\n");
  for (const open of Object.values(TREES))
    assert.equal(await open().search(["retry"], [".md"], () => true), ["src/c.md"]);
});

test("no commit is the empty tree", () => {
  assert.equal(commitTree(repo, null).list(), []);
});

test.run();

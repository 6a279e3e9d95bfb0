import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { lines, withRepo } from "../support/sandbox.js";

const append = (repo, ...records) => repo.git("notes", "--ref", "claude-intent", "append", "-m", records.join("\n"));

test(
  "a stored note of version 1 explains its commit",
  withRepo({}, (repo) => {
    repo.write({
      "src/notifier.ts": lines(
        "export interface Notifier {",
        "  send(recipient: string, message: string): Promise<void>;",
        "}",
      ),
    });
    repo.commit();
    append(repo, readFileSync(join(__dirname, "../fixtures/note-v1.jsonl"), "utf8"));
    assert.equal(repo.reasons("src/notifier.ts"), Array(3).fill("Orders depend on an interface"));
  }),
);

test(
  "a bad line costs a warning; unknown kinds and fields survive a rewrite",
  withRepo({}, (repo) => {
    repo.agentWrites("Why", { a: "1\n" });
    repo.commit();
    const [entry] = repo.note();
    const future = '{"v":1,"kind":"future","x":1}';
    repo.git(
      "notes",
      "--ref",
      "claude-intent",
      "add",
      "-f",
      "-m",
      ["{broken", future, JSON.stringify({ ...entry, extra: 7 })].join("\n"),
    );
    assert.match(repo.json("show").warnings[0], "Skipped 1 line");
    repo.ccr("intent", "Corrected", "--replace", entry.id);
    const [broken, kept, rewritten] = repo.git("notes", "--ref", "claude-intent", "show").split("\n");
    assert.equal(
      [broken, kept, JSON.parse(rewritten).extra, JSON.parse(rewritten).intent],
      ["{broken", future, 7, "Corrected"],
    );
  }),
);

test(
  "in a merged note the corrected version holds, and a retraction wins",
  withRepo({}, (repo) => {
    repo.agentWrites("Old", { a: "1\n", b: "2\n" });
    repo.commit();
    const [a, b] = repo.note();
    append(
      repo,
      JSON.stringify({ ...a, intent: "New", revised: "2030-01-01T00:00:00.000Z" }),
      JSON.stringify(a),
      `{"v":1,"kind":"retract","id":"${b.id}"}`,
    );
    assert.equal([...repo.reasons("a"), ...repo.reasons("b")], ["New", null]);
  }),
);

test(
  "notes are found and added to once git has spread them over folders",
  withRepo({}, (repo) => {
    const commits = Array.from(
      { length: 300 },
      (_, index) => `commit refs/heads/many\nmark :${index + 1}\ncommitter T <t@example.invalid> 1 +0000\ndata 0\n`,
    );
    const notes = commits.map((_, index) => `N inline :${index + 1}\ndata 2\nx\n`).join("");
    repo.must("git", ["fast-import", "--quiet"], {
      input: `${commits.join("")}commit refs/notes/claude-intent\ncommitter T <t@example.invalid> 1 +0000\ndata 0\n${notes}`,
    });
    repo.agentWrites("Why", { a: "1\n" });
    repo.commit();
    assert.match(repo.git("ls-tree", "refs/notes/claude-intent"), /tree \w+\t\w\w$/);
    assert.equal(repo.reasons("a"), ["Why"]);
    assert.is(repo.git("notes", "--ref", "claude-intent", "list").split("\n").length, 301);
  }),
);

test.run();

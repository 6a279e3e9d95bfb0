import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { chaptersIn, textIn } from "../support/report.js";
import { lines, withFolder, withRepo } from "../support/sandbox.js";
import { onTerminal } from "../support/terminal.js";

test(
  "colour and the pager are for a terminal only, and NO_COLOR holds",
  withRepo({ a: "1\n" }, (repo) => {
    const pager = "PAGER='sed s/^/paged:/'";
    assert.not.match(repo.sh(`${pager} ccr show`), /paged:|\[\d+m/);
    assert.match(onTerminal(repo, `${pager} ccr show`), /paged:.\[33m/);
    assert.not.match(onTerminal(repo, `NO_COLOR=1 ${pager} ccr show`), /\[\d+m/);
    assert.is(JSON.parse(onTerminal(repo, `${pager} ccr show --json`)).schema, 1);
    assert.match(onTerminal(repo, "PAGER=no-such-pager ccr show"), "Start");
  }),
);

test(
  "the JSON documents have the fields of the contract",
  withRepo({ a: "1\n" }, (repo) => {
    repo.agentWrites("Why", { a: "1\n2\n", b: "1\n" }, "--because", "a");
    const has = (value, fields) =>
      assert.equal(
        fields.split(" ").filter((field) => !(field in value)),
        [],
      );
    const change = repo.json("report");
    has(change, "schema target story warnings files entries chapters connections impact report");
    has(change.files[0], "path status old_path binary excluded hunks");
    has(change.entries[0], "id ts file tool intent beat triggered_by instead_of source via");
    has(change.connections[0], "from to kind label basis evidence");
    has(change.connections[0].evidence[0], "file line symbol");
    assert.equal(change.files[0].hunks[0].entries, [change.chapters[0].entries[0]]);
    const [old, fresh] = ["a:1", "a:2"].map((place) => repo.json("why", place));
    assert.equal(
      [old.file, old.line, old.commit, old.entries, old.earlier],
      ["a", 1, repo.git("rev-parse", "HEAD"), [], []],
    );
    assert.equal([fresh.commit, fresh.entries[0].intent], [null, "Why"]);
  }),
);

test(
  "special files, and changes with no reason in a last chapter",
  withRepo({ "old.txt": "old\n" }, (repo) => {
    repo.agentWrites("Because of the thing", { "a.txt": lines("a line that the agent has written") }, "--beat", "Beat");
    repo.write({
      "a.txt": lines("a line that the agent has written", "mine"),
      "logo.png": Buffer.from([0, 1]),
      big: "x".repeat(5 << 20),
    });
    repo.write(Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`many/${index}`, ""])));
    repo.sh("rm old.txt");
    repo.commit();
    const html = readFileSync(repo.json("report", "HEAD").report, "utf8");
    const sentences = [
      "Binary file changed — content not reviewable",
      "Deleted: old.txt",
      "Large session — some details may be summarized",
      "Too large to show",
      "No cross-file dependencies detected",
    ];
    for (const sentence of sentences) for (const view of [textIn(html), repo.ccr("show")]) assert.match(view, sentence);
    assert.equal(
      // A new file is shown once and whole.
      chaptersIn(html).map(({ title, added }) => [title, added]),
      [
        ["Beat", ["a line that the agent has written", "mine"]],
        ["No recorded reason", []],
      ],
    );
  }),
);

test(
  "two reports in one second get two names, and a clean tree gets none",
  withRepo({}, (repo) => {
    assert.equal([repo.json("report").report, existsSync(repo.path(".claude/reviews"))], [null, false]);
    repo.write({ a: "1\n" });
    const names = repo
      .sh("ccr report & ccr report & ccr report; wait")
      .match(/\/\S+html/g)
      .map((path) => basename(path));
    assert.is(new Set(names).size, 3);
    for (const name of names) assert.match(name, /^\d{8}-\d{6}-review\.html$/);
    assert.is(repo.git("status", "--porcelain"), "?? a");
  }),
);

test(
  "wrong usage exits 2, with the cause on stderr and nothing on stdout",
  withRepo({ a: "1\n" }, (repo) => {
    const cases = {
      nonsense: /unknown command/,
      "show nope": /"nope" is not/,
      "show -- --output=x": /is not/,
      "why a:9": /no line 9/,
      "why b:1": /not a file/,
      "report --level x": /explain, standard, expert/,
      "report HEAD --out a/b": /Cannot write/,
    };
    for (const [args, message] of Object.entries(cases)) {
      const { status, stdout, stderr } = repo.run("ccr", args.split(" "));
      assert.equal([status, stdout], [2, ""], args);
      assert.match(stderr, message);
    }
  }),
);

test(
  "reading a repository without ccr leaves no trace in its work tree",
  withFolder((repo) => {
    repo.sh("git init -q; echo 1 > a; git add a; git commit -qm A; ccr show; ccr why a:1; ccr status");
    assert.not.ok(existsSync(repo.path(".claude")));
  }),
);

test.run();

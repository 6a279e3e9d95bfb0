import * as fs from "node:fs";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { spliceToAddRule, textBlocksOf } from "../../lib/reflect/memory/markdown.js";
import { sanitizeRule } from "../../lib/reflect/memory/rule.js";
import { invertSplice, applySplice } from "../../lib/reflect/memory/splice.js";
import { withRepo } from "../support/sandbox.js";
import { correct, enqueue, lessons, queued, queueFile } from "./support.js";

const RULE = "Never push to main.";
const SECTION = `## Learned rules\n\n- ${RULE}\n`;
const crlf = (text) => text.replaceAll("\n", "\r\n");
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const bytesOf = (repo, file) => fs.readFileSync(repo.path(file));

/** Wraps a test that has the lesson RULE proposed. */
function withLesson(files, body) {
  return withRepo(files, (repo) => {
    enqueue(repo, "never push to main");
    const [lesson] = lessons(repo);
    return body(repo, (...flags) => repo.run("ccr", ["reflect", "accept", lesson.id, ...flags]), lesson);
  });
}

const FRONT = "---\n# Learned rules\ntags:\n- one\n---\n";
const SAVED_AS = {
  "CRLF and a BOM": [crlf("\ufeff# Shop\n\nText  \n"), crlf(`\ufeff# Shop\n\nText  \n\n${SECTION}`)],
  "front matter that looks like ccr's list": [FRONT, `${FRONT}\n${SECTION}`],
  "no last newline": ["# Shop", `# Shop\n\n${SECTION}`],
  "an empty file": ["", SECTION],
  "a list in the middle, with mixed line ends": [
    "\ufeff### learned Rules\r\n* One,\r\n  wrapped.\r\n\r\n# Next\n",
    `\ufeff### learned Rules\r\n* One,\r\n  wrapped.\r\n* ${RULE}\r\n\r\n# Next\n`,
  ],
  "the rule in a code block": [`~~~\n${SECTION}~~~\n`, `~~~\n${SECTION}~~~\n\n${SECTION}`],
  "letters outside ASCII": ["Café \ufffd 🙂\n", `Café \ufffd 🙂\n\n${SECTION}`],
};

test(
  "a rule changes nothing else in the file, twice adds it once, and undo restores the bytes",
  withLesson({}, (repo, accept) => {
    for (const [name, [before, after]] of Object.entries(SAVED_AS)) {
      repo.write({ "CLAUDE.md": before });
      fs.chmodSync(repo.path("CLAUDE.md"), 0o660);
      assert.equal([accept().status, accept().stdout], [0, "CLAUDE.md says so already.\n"], name);
      assert.equal(bytesOf(repo, "CLAUDE.md"), Buffer.from(after), name);
      repo.ccr("reflect", "undo");
      assert.equal(bytesOf(repo, "CLAUDE.md"), Buffer.from(before), name);
      assert.is(fs.statSync(repo.path("CLAUDE.md")).mode & 0o777, 0o660);
    }
    assert.is(repo.run("ccr", ["reflect", "undo"]).status, 2);
  }),
);

test(
  "a memory file that is not UTF-8 is refused untouched, and its rules are still compared",
  withLesson({}, (repo, accept) => {
    const text = "# Café\n\n- Always push to main.\n";
    for (const before of [Buffer.from(text, "latin1"), utf16(text), Buffer.from("Text\n", "utf16le")]) {
      repo.write({ "CLAUDE.md": before });
      const { status, stderr } = accept("--to", "agents", "--to", "root");
      assert.equal([status, bytesOf(repo, "CLAUDE.md"), fs.existsSync(repo.path("AGENTS.md"))], [2, before, false]);
      assert.match(stderr, /CLAUDE.md is not UTF-8 text.*Save it as UTF-8/);
    }
    repo.write({ "CLAUDE.md": utf16(text) });
    assert.is(lessons(repo)[0].contradicts.text, "Always push to main.");
  }),
);

test(
  "queue lines that are not UTF-8 keep their bytes when the queue is rewritten",
  withRepo({}, (repo) => {
    enqueue(repo, "never write café");
    const line = fs.readFileSync(queueFile(repo), "utf8");
    for (const before of [Buffer.from(line, "latin1"), utf16(crlf(line + line))]) {
      repo.write({ [queueFile(repo)]: before });
      enqueue(repo, "never push to main");
      assert.equal([queued(repo).length, fs.readFileSync(queueFile(repo)).includes(before)], [1, true]);
    }
  }),
);

test(
  "the rules of an imported file are compared, unless the import is in code",
  withLesson(
    { "docs/git.md": `- ${RULE}\n`, "CLAUDE.md": "Write `see @docs/git.md` to import.\n" },
    (repo, _, lesson) => {
      assert.is(lesson.repeats, null);
      repo.write({ "CLAUDE.md": "See @docs/git.md.\n" });
      assert.is(lessons(repo)[0].repeats.file, "docs/git.md");
    },
  ),
);

test("in any Markdown, a rule is only inserted, and reads as a rule of its own", () => {
  const pieces = [
    "# A",
    "## Learned rules",
    "- a",
    "  * b",
    "1. c",
    "> d",
    "text",
    "",
    "  ",
    "---",
    "    code",
    "-",
    "\t- e",
  ];
  const line = fc.tuple(fc.constantFrom(...pieces), fc.constantFrom("\n", "\r\n")).map((parts) => parts.join(""));
  const holds = (lines, last) => {
    const text = lines.join("") + last;
    const splice = spliceToAddRule(text, RULE);
    const after = applySplice(text, splice);
    assert.equal([splice.removed, applySplice(after, invertSplice(splice))], ["", text]);
    assert.is(textBlocksOf(after).filter((passage) => passage.text === RULE).length, 1, JSON.stringify(after));
  };
  fc.assert(fc.property(fc.array(line, { maxLength: 8 }), fc.constantFrom(...pieces), holds), {
    seed: 9,
    numRuns: 3000,
  });
});

test(
  "a link to AGENTS.md stays a link, and the two names get the rule once",
  withLesson({ "AGENTS.md": "# Shop\n" }, (repo, accept) => {
    fs.symlinkSync("AGENTS.md", repo.path("CLAUDE.md"));
    assert.is(accept("--to", "root", "--to", "agents").status, 0);
    assert.equal(
      [fs.readlinkSync(repo.path("CLAUDE.md")), repo.read("AGENTS.md")],
      ["AGENTS.md", `# Shop\n\n${SECTION}`],
    );
    repo.ccr("reflect", "undo");
    assert.equal([fs.readlinkSync(repo.path("CLAUDE.md")), repo.read("AGENTS.md")], ["AGENTS.md", "# Shop\n"]);

    repo.sh("rm AGENTS.md");
    accept("--to", "root");
    assert.equal([fs.readlinkSync(repo.path("CLAUDE.md")), repo.read("AGENTS.md")], ["AGENTS.md", SECTION]);
  }),
);

test(
  "edits since the preview survive accepting, and edits since accepting survive undo",
  withLesson({ "CLAUDE.md": "# Shop\n" }, (repo, accept, { changes }) => {
    const diff = `--- CLAUDE.md\n+++ CLAUDE.md\n@@ -1,1 +1,5 @@\n # Shop\n+\n+## Learned rules\n+\n+- ${RULE}`;
    assert.equal(changes, [{ file: "CLAUDE.md", diff }]);
    repo.write({ "CLAUDE.md": "# Shop\n\nMine.\n" });
    accept();
    assert.equal([repo.read("CLAUDE.md"), queued(repo)], [`# Shop\n\nMine.\n\n${SECTION}`, []]);
    repo.replace("CLAUDE.md", "Mine.", "Also mine.");
    assert.match(repo.ccr("reflect", "undo"), "only the rule was taken out");
    assert.equal([repo.read("CLAUDE.md"), queued(repo).length], ["# Shop\n\nAlso mine.\n", 1]);

    accept();
    repo.write({ "CLAUDE.md": `${repo.read("CLAUDE.md")}- Below.\n` });
    repo.ccr("reflect", "undo");
    assert.is(repo.read("CLAUDE.md"), "# Shop\n\nAlso mine.\n\n## Learned rules\n\n- Below.\n");

    accept();
    repo.replace("CLAUDE.md", "main", "trunk");
    assert.match(repo.ccr("reflect", "undo"), "left alone");
    assert.match(repo.read("CLAUDE.md"), "Never push to trunk.");
  }),
);

test(
  "undo removes the file and the folders that accepting made",
  withLesson({}, (repo, accept) => {
    accept("--to", "user-rules", "--to", "rules:*.{ts,tsx},docs/**");
    assert.is(repo.read("../home/.claude/rules/learned.md"), SECTION);
    assert.match(repo.read(".claude/rules/ts-tsx.md"), 'paths:\n  - "*.{ts,tsx}"\n  - "docs/**"\n---');
    repo.ccr("reflect", "undo");
    assert.equal(
      ["../home/.claude", ".claude/rules"].filter((path) => fs.existsSync(repo.path(path))),
      [],
    );
  }),
);

test(
  "a scoped rule joins only a file with the same paths",
  withRepo({ ".claude/rules/src-api.md": crlf("---\npaths: docs/**\n---\n") }, (repo) => {
    correct(repo, "in this folder we always validate with zod", { "src/api/a.ts": "a\n", "src/api/v2/b.ts": "b\n" });
    assert.is(lessons(repo)[0].changes[0].file, ".claude/rules/src-api-2.md");
    repo.write({ ".claude/rules/api.md": crlf("\ufeff---\npaths: ['src/api/**']\n---\n") });
    assert.is(lessons(repo)[0].changes[0].file, ".claude/rules/api.md");
  }),
);

test(
  "what cannot be written is refused whole, with the cause",
  withLesson({ "REVIEW.md": "```\nunclosed\n", "../outside.md": "Mine\n" }, (repo, accept) => {
    fs.symlinkSync("../outside.md", repo.path("AGENTS.md"));
    fs.symlinkSync(".git/config", repo.path("CLAUDE.local.md"));
    const refusals = [
      [["--to", "agents"], "not a document of this project"],
      [["--to", "local"], "not a document of this project"],
      [["--to", "review"], "ends inside a code block"],
      [["--to", "dir:.."], "not a folder of this project"],
      [["--to", "skill"], "followed no skill"],
      [["--to", "skill:reflect"], "that ccr may change"],
      [["--to", "wiki"], "not a target"],
      [["--rule", " "], "needs words"],
      [["--rule", "x".repeat(401)], "400 characters"],
      [["--replace"], "no existing rule"],
      [["--dry-run"], "unknown option '--dry-run'"],
      [["ffffff"], "Nothing was proposed"],
    ];
    for (const [flags, cause] of refusals) {
      const { status, stderr } = accept(...flags, "--to", "root");
      assert.is(status, 2, cause);
      assert.match(stderr, cause);
    }
    assert.equal(
      [fs.existsSync(repo.path("CLAUDE.md")), repo.read("../outside.md"), queued(repo).length],
      [false, "Mine\n", 1],
    );
  }),
);

test("a rule is one line that imports no file, runs no command and holds no secret", () => {
  const cases = {
    "Use @tanstack/query, not `@old/lib`; mail a@b.org.": "Use `@tanstack/query`, not `@old/lib`; mail a@b.org.",
    "- # First\n\n## second\x1b[2J": "First ## second\\x1b[2J",
    "Run !`date` first": "Run ! `date` first",
    "<div> needs a role": "\\<div> needs a role",
    [`Use ghp_${"a1".repeat(18)}`]: "Use [redacted]",
  };
  for (const [said, rule] of Object.entries(cases))
    assert.equal([sanitizeRule(said), sanitizeRule(rule)], [rule, rule]);
});

test.run();

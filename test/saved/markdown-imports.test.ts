import { homedir } from "node:os";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { importedPaths } from "../../lib/support/markdown-imports.js";

test("an import is relative to its file, unless it is absolute or in the home folder", () => {
  const text = "\ufeff@a.md\r\nSee @../b.md#style, and (also @My\\ Docs/c.txt).\r\n- @/etc/d.md\r\n- @~/e.md\r\n";
  const expected = ["src/a.md", "b.md", "src/My Docs/c.txt", "/etc/d.md", `${homedir()}/e.md`];
  assert.equal(importedPaths("src/CLAUDE.md", text), expected);
});

test("code, comments and mail addresses hold no imports", () => {
  const text = [
    "Write `use @a.md` or `` ` @b.md ``, and mail me@c.md.",
    "````md\n```\n@d.md\n```\n````",
    "<!-- @e.md\n@f.md -->",
    "```one line``` @kept.md",
    "~~~\n@never-closed.md",
  ].join("\n");
  assert.equal(importedPaths("CLAUDE.md", text), ["kept.md"]);
});

test.run();

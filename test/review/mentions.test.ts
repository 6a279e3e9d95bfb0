import { test } from "uvu";
import * as assert from "uvu/assert";
import { findMentions } from "../../lib/review/plan/mentions.js";
import { pathRules } from "../../lib/config/path-rules.js";
import { withFolder } from "../support/sandbox.js";

const KINDS = { " ": "context", "+": "added", "-": "removed" };

const changed = (path, scope, ...texts) => ({
  path,
  status: "modified",
  hunks: [{ scope, lines: texts.map((text) => ({ kind: KINDS[text[0]], text: text.slice(1) })) }],
});

test(
  "reviewers are pointed to the users of a changed body, constant or field, but not of a local or a neighbour",
  withFolder(async (folder) => {
    const names = "first second third LIMIT maxAge total";
    folder.write({ "a.ts": names, "page.tsx": names, "other.py": names, "secrets/user.ts": names });
    const files = [
      changed(
        "a.ts",
        "first",
        "-  let total = 1;",
        "+  let total = 2;",
        " export function second() {",
        "+  go();",
        " export function third() {",
      ),
      changed("a.ts", null, "-export const LIMIT = 1;", "+export const LIMIT = 2;", "-  maxAge: 60,", "+  maxAge: 6,"),
    ];
    const found = await findMentions(
      { root: folder.root, repo: null, rules: pathRules() },
      { target: { head: null } },
      files,
    );
    assert.equal(
      found.map(({ name, files }) => `${name}: ${files}`),
      ["first: page.tsx", "second: page.tsx", "LIMIT: page.tsx", "maxAge: page.tsx"],
    );
  }),
);

test.run();

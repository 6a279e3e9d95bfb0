import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { diffChars } from "diff";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { initReviewConfig } from "../../lib/review/init.js";
import { withFolder } from "../support/sandbox.js";

function projectWith(root, content) {
  const path = join(root, ".claude/reviewer.json");
  mkdirSync(join(root, ".claude"), { recursive: true });
  writeFileSync(path, content);
  return { path, init: () => initReviewConfig({ root, repo: null, stateDir: join(root, "state") }) };
}

const CONFIGS = [
  "",
  "\ufeff",
  "// Only a comment.",
  "{}",
  '{"sensitive":["é.key"],   "review":{"quotaDebt":2}}',
  '\ufeff{\r\n\t"Review": {\r\n\t\t"quotaDebt": 2 // Ours, and why.  \r\n\t}\r\n}',
  '{\n    "review": { "quotaDebt": 2, /* Ours. */ },\n}\n\n\n',
  '{ "review": {\n  // None yet.\n} }',
];

test(
  "init only inserts text, however the config was saved",
  withFolder((folder) => {
    for (const before of CONFIGS) {
      const { path, init } = projectWith(folder.path("."), before);
      assert.ok(init().added.includes("verifierModel"), before);
      const after = readFileSync(path, "utf8");
      assert.not.ok(
        diffChars(before, after).some(({ removed }) => removed),
        before,
      );
      if (before.includes("\r\n")) assert.match(after, '2, // Ours, and why.  \r\n\t\t"');
      if (before.includes("\r\n")) assert.not.match(after, /[^\r]\n/);
      assert.equal([init().added, readFileSync(path, "utf8")], [[], after]);
    }
  }),
);

test(
  "init leaves a config that is not UTF-8 untouched",
  withFolder((folder) => {
    for (const bytes of [Buffer.from("{} // café", "latin1"), Buffer.from("\ufeff{}", "utf16le")]) {
      const { path, init } = projectWith(folder.path("."), bytes);
      assert.throws(init, /Save it as UTF-8/);
      assert.ok(readFileSync(path).equals(bytes));
    }
  }),
);

test.run();

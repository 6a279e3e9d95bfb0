// ccr keeps every byte of a settings file that it does not change, or refuses the file and leaves it alone.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { inspectSettings, installSettings, uninstallSettings } from "../../lib/agents/claude/settings.js";
import { editJson } from "../../lib/agents/edit-json.js";
import { withFolder } from "../support/sandbox.js";

const TEXT = `{
\t"env" : {"MOTTO":"Don’t skip the café", "Z": "\\u00e9\\/", "2": "b", "1": "a"},

\t"cleanupPeriodDays": 3.0,
\t"permissions": { "allow": ["Read" ,"Bash(ls)"] },
\t"hooks": {"Stop": [ {"hooks": [{"type": "command", "command": "say done"}]} ]}
}`;

function isSubsequence(part, whole) {
  let found = 0;
  for (const byte of whole) if (byte === part[found]) found++;
  return found === part.length;
}

test(
  "installing only adds bytes, and uninstalling takes out only those, also after the user's own change",
  withFolder((folder) => {
    const file = { path: folder.path("settings.json"), stateDir: folder.path("state") };
    const forms = [TEXT, `\ufeff${TEXT}\n`, `\n${TEXT}\n\n`.replaceAll("\n", "\r\n"), TEXT.replace(/[\n\t]/g, "")];
    for (const text of forms) {
      folder.write({ [file.path]: text });
      installSettings(file);
      const installed = readFileSync(file.path);
      assert.is(inspectSettings(file).state, "working");
      assert.ok(isSubsequence(Buffer.from(text), installed), text);
      if (text.includes("\r\n")) assert.not.match(installed.toString(), /[^\r]\n/);
      folder.write({ [file.path]: installed.toString().replace("3.0", "4.0") });
      uninstallSettings(file);
      assert.is(readFileSync(file.path, "utf8"), text.replace("3.0", "4.0"));
    }
  }),
);

test(
  "a file that is not UTF-8, or not strict JSON, is refused untouched",
  withFolder((folder) => {
    const file = { path: folder.path("settings.json"), stateDir: folder.path("state") };
    const notUtf8 = /is not UTF-8\. Nothing was changed; save it as UTF-8/;
    const notJson = /is not valid JSON \(line \d\)\. Nothing was changed/;
    for (const [content, message] of [
      [Buffer.from(`\ufeff${TEXT}`, "utf16le"), notUtf8],
      [Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16(), notUtf8],
      [Buffer.from(TEXT.replaceAll("’", "\x92"), "latin1"), notUtf8],
      [`// Exported today\n${TEXT}`, notJson],
      [TEXT.replace(/\n}$/, ",\n}"), notJson],
      [`\`\`\`json\n${TEXT}\n\`\`\`\n`, notJson],
    ]) {
      folder.write({ [file.path]: content });
      assert.throws(() => installSettings(file), message);
      assert.equal(readFileSync(file.path), Buffer.from(content));
    }
  }),
);

test("an edited text holds the new value, whatever the old one was", () => {
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(1, "a", null),
      fc.array(tie("json"), { maxLength: 4 }),
      fc.dictionary(fc.constantFrom("a", "b", "1"), tie("json"), { noNullPrototype: true }),
    ),
  }));
  const holds = (before, after, indent) => {
    const text = JSON.stringify(before, null, indent);
    assert.equal([JSON.parse(editJson(text, after)), editJson(text, before)], [after, text]);
  };
  fc.assert(fc.property(json, json, fc.constantFrom(0, 2, "\t"), holds), { seed: 14, numRuns: 1000 });
});

test.run();

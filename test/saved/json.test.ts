// The manifest, a config, a story and Claude Code's settings, as people save and type them.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { plainFolderLocation } from "../../lib/git/locate.js";
import { readManifest } from "../../lib/intent/store/manifest.js";
import { configFile, mergeConfig } from "../../lib/config/config.js";
import { pathRules } from "../../lib/config/path-rules.js";
import { MANIFEST } from "../../lib/state/layout.js";
import { withFolder, withRepo } from "../support/sandbox.js";

const SAVED = {
  "a byte order mark": (text) => `\ufeff${text}`,
  "CRLF and blank lines": (text) => `\n${text}\n\n`.replaceAll("\n", "\r\n"),
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "Windows-1252": (text) => Buffer.from(text.replaceAll("’", "\x92"), "latin1"),
};
const TYPED = {
  "a comment": (text) => `// Exported today\n${text}`,
  "a trailing comma": (text) => text.replace(/\n}$/, ",\n}"),
  "a Markdown fence": (text) => `\`\`\`json\n${text}\n\`\`\`\n`,
};
const WORDS = "Don’t skip the café";

function forEachForm(json, forms, check) {
  for (const [name, save] of Object.entries(forms)) check(save(JSON.stringify(json, null, 2)), name);
}

test(
  "a manifest",
  withFolder((folder) => {
    folder.write({ "café.js": "" });
    const forms = {
      ...SAVED,
      ...TYPED,
      "a name with a combining accent": (text) => text.replace("é.js", "e\u0301.js"),
    };
    forEachForm({ entries: [{ file: "café.js", intent: WORDS }] }, forms, (content, name) => {
      folder.write({ [MANIFEST]: content });
      const { entries, fault } = readManifest(plainFolderLocation(folder.root));
      assert.equal([fault, entries.map(({ file, intent }) => [file, intent])], [null, [["café.js", WORDS]]], name);
    });
  }),
);

test(
  "a config",
  withFolder((folder) => {
    const forms = { ...SAVED, ...TYPED, "combining accents": (text) => text.normalize("NFD") };
    forEachForm({ sensitive: [`${WORDS}/`] }, forms, (content, name) => {
      folder.write({ "config.json": content });
      const { sensitive } = mergeConfig(
        [configFile(folder.path("config.json"), false, assert.unreachable)],
        assert.unreachable,
      );
      for (const form of ["NFC", "NFD"])
        assert.ok(pathRules(sensitive).isSensitive(`${WORDS.normalize(form)}/a.txt`), name);
    });
  }),
);

test(
  "a story",
  withRepo({ "a.txt": "1\n" }, (repo) => {
    forEachForm({ arc: WORDS }, { ...SAVED, ...TYPED }, (content, name) => {
      repo.write({ "../story.json": content });
      assert.is(repo.json("report", "HEAD", "--story", "../story.json").story.arc.text, WORDS, name);
    });
  }),
);

test.run();

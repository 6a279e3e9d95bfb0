// docs/reference/config.md must list all that a user can set.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { flatten, mergeConfig } from "../../lib/config/config.js";
import { checkout, filesBelow } from "../support/sandbox.js";

const read = (file) => readFileSync(join(checkout, file), "utf8");
const page = read("docs/reference/config.md");
const isNamed = (name) => new RegExp(`\`${name}[\`=]`).test(page);
const namesIn = (folders, pattern) =>
  folders
    .flatMap((folder) => filesBelow(join(checkout, folder)))
    .flatMap((path) => [
      ...readFileSync(path, "utf8")
        .replace(/^\s*\/\/.*/gm, "")
        .matchAll(pattern),
    ])
    .map(([, name]) => name);

/** The system, git, a CI runner, an agent or ccr itself sets these. */
const NOT_FOR_USERS =
  /^(HOME|PATH|PYTHONPATH|GIT_INDEX_FILE|GITHUB_(SERVER|API)_URL|SANDBOX_RUNTIME|GEMINI_CLI|\w+_(SESSION|THREAD)_ID|CLAUDE_(PID|PROJECT_DIR|ENV_FILE|CODE_(EXECPATH|ENTRYPOINT))|CCR_AGENT)$/;

test("each setting has a row with its default, who may set it, and an example that changes it", () => {
  const rows = [...page.matchAll(/^\| `([\w.]+)` +\| `(.*?)` +\| (anyone|\*\*you\*\*) +\| `(.*?)` +\|/gm)];
  const defaults = new Map(flatten(mergeConfig([], assert.unreachable)));
  assert.equal(rows.map(([, name]) => name).sort(), [...defaults.keys()].sort());
  for (const [, name, fallback, who, example] of rows) {
    const valueFrom = (trusted, warn) =>
      new Map(flatten(mergeConfig([{ name, trusted, values: [[name, JSON.parse(example)]] }], warn))).get(name);
    assert.equal(JSON.parse(fallback), defaults.get(name), `the default of ${name}`);
    assert.not.equal(JSON.parse(example), defaults.get(name), `the example of ${name}`);
    assert.equal(valueFrom(true, assert.unreachable), JSON.parse(example), `the example of ${name}`);
    const fromProject = valueFrom(false, () => {});
    assert.equal(fromProject, JSON.parse(who === "anyone" ? example : fallback), `who may set ${name}`);
  }
});

test("each environment variable that ccr reads is listed, and each setting of the workflows and the extension", () => {
  const found = [
    namesIn(["bin", "cli", "lib"], /\benv\.([A-Z][A-Z_]+)\b(?! =[^=])/g).filter((name) => !NOT_FOR_USERS.test(name)),
    namesIn(["lib/forge"], /"(\w+_TOKEN)"/g).filter((name) => name !== "NO_TOKEN"),
    namesIn(["templates/workflows"], /\b(?:vars|secrets)\.(\w+)/g),
    Object.keys(JSON.parse(read("templates/editor/manifest.json")).contributes.configuration.properties),
  ];
  assert.ok(found.every(({ length }) => length > 0));
  assert.equal(
    [...new Set(found.flat())].filter((name) => !isNamed(name)),
    [],
  );
});

test.run();

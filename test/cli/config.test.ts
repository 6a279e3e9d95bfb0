import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { checkout, withFolder } from "../support/sandbox.js";

const doc = (name) => readFileSync(join(checkout, "docs", name), "utf8");

test(
  "the published schema is ccr's own, takes the defaults, and refuses mistakes",
  withFolder((folder) => {
    const schema = JSON.parse(folder.ccr("config", "--schema"));
    assert.equal(JSON.parse(doc("config.schema.json")), schema, "run npm run docs");
    const isValid = new Ajv({ strict: true }).compile(schema);
    const defaults = JSON.parse(folder.ccr("config", "--json"), (_, value) => value ?? undefined);
    assert.ok(isValid({ $schema: "x", ...defaults }), JSON.stringify(isValid.errors));
    for (const wrong of [{ intent: "loud" }, { levle: "expert" }, { review: { quotaDebt: -1 } }])
      assert.not.ok(isValid(wrong), JSON.stringify(wrong));
  }),
);

test(
  "a misspelt or misplaced key gets a suggestion, and the other settings apply",
  withFolder((folder) => {
    const config = { defualt_level: "expert", quotaDebt: 1, review: { skipAgent: [] }, colour: 1, intent: "passive" };
    folder.write({ ".claude/reviewer.json": JSON.stringify(config) });
    const { stdout, stderr } = folder.must("ccr", ["config"]);
    assert.match(stderr, '"defualt_level" is not a setting. Did you mean "default_level"?');
    assert.match(stderr, '"quotaDebt" is not a setting. Did you mean "review.quotaDebt"?');
    assert.match(stderr, '"review.skipAgent" is not a setting. Did you mean "review.skipAgents"?');
    assert.match(stderr, '"colour" is not a setting. docs/reference/config.md lists them.');
    assert.match(stdout, 'intent = "passive"\nrecall = true\ndefault_level = "standard"\n');
  }),
);

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { configText, mergeConfig } from "../../lib/config/config.js";
import { pathRules } from "../../lib/config/path-rules.js";
import { readGlobs } from "../../lib/config/typed-globs.js";

const FILES = ["a.csv", "data/b.db", "My Docs/c.txt", "docs/d.md", "app/(admin)/e.ts"];

function read(json) {
  const warnings = [];
  const warn = (message) => warnings.push(message);
  const { sensitive } = mergeConfig([configText("config", json, false, warn)], warn);
  const { isSensitive } = pathRules(readGlobs("sensitive", sensitive, "/work/shop", warn));
  return { hidden: FILES.filter(isSensitive), warnings };
}

const withValue = (value) => read(JSON.stringify({ sensitive: value }));

test("several globs count however they are typed", () => {
  const both = { hidden: ["a.csv", "data/b.db"], warnings: [] };
  assert.equal(read('{"sensitive": ["*.csv"], "sensitive": ["*.db"]}'), both);
  assert.equal(read('{"sensitive": ["*.csv", "*.db"], "sensitive": []}'), both);
  const texts = ["*.db, *.csv", "*.db;*.csv", "*.db *.csv", "*.db|*.csv", "*.db\n*.csv # exports", '["*.db", "*.csv"]'];
  const globs = [
    "*.{db, csv}",
    ".db, .csv",
    "'*.db', '*.csv'",
    "**.db, *.{csv}",
    "/work/shop/data, a.csv",
    "*.(db|csv)",
  ];
  for (const text of [...texts, ...globs])
    for (const value of [text, [text]]) assert.equal(withValue(value), both, text);
});

test("a folder's name may have a space or parentheses", () => {
  assert.equal(withValue(["My Docs/", "app/(admin)"]).hidden, ["My Docs/c.txt", "app/(admin)/e.ts"]);
  assert.equal(withValue(["My Docs\\c.txt", "docs\\d.md"]).hidden, ["My Docs/c.txt", "docs/d.md"]);
});

test("an item that cannot be read is refused by name, and the others still count", () => {
  for (const item of ["!docs/d.md", "\\.db$", ".*\\.db", "^data/", "../data", "*.{db", 7]) {
    const { hidden, warnings } = withValue(["*.csv", item]);
    assert.equal([hidden, warnings.length], [["a.csv"], 1], String(item));
    assert.match(warnings[0], '"sensitive" is ignored');
  }
});

test.run();

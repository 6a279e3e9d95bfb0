import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import MarkdownIt from "markdown-it";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { checkout, filesBelow } from "../support/sandbox.js";
import { generatedFiles } from "./generate.js";

/** The anchor that GitHub gives a heading. */
function anchorOf(heading) {
  const text = heading.children.map(({ content }) => content).join("");
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}

function readPage(path) {
  const tokens = new MarkdownIt({ html: true }).parse(readFileSync(path, "utf8"), {});
  const inline = tokens.flatMap(({ children }) => children ?? []);
  return {
    anchors: tokens.filter((_, index) => tokens[index - 1]?.type === "heading_open").map(anchorOf),
    links: inline
      .map((token) => token.attrGet("href") ?? token.attrGet("src"))
      .filter((link) => link && !/^https?:/.test(link)),
    code: inline.filter(({ type }) => type === "code_inline").map(({ content }) => content),
  };
}

const manual = filesBelow(join(checkout, "docs")).filter((path) => path.endsWith(".md"));
const README = join(checkout, "README.md");
const pages = new Map([README, join(checkout, "CHANGELOG.md"), ...manual].map((path) => [path, readPage(path)]));
const faultsIn = (find) =>
  [...pages].flatMap(([path, page]) => find(page, path).map((fault) => `${relative(checkout, path)}: ${fault}`));

test("the generated pages say what the code says", async () => {
  for (const { path, text } of await generatedFiles())
    assert.fixture(readFileSync(path, "utf8"), text, `${relative(checkout, path)} is stale: run npm run docs`);
});

test("each relative link leads to a file, and to a heading in it", () => {
  const isBroken = (link, from) => {
    const [file, anchor] = link.split("#");
    const path = file ? resolve(dirname(from), file) : from;
    return !existsSync(path) || (anchor !== undefined && !pages.get(path)?.anchors.includes(anchor));
  };
  assert.equal(
    faultsIn(({ links }, path) => links.filter((link) => isBroken(link, path))),
    [],
  );
});

test("each source path that the manual names exists", () => {
  // A path with a capital letter, a `*` or a `<` is a pattern.
  const isSourcePath = (text) => /^(bin|cli|hooks|lib|skill|templates|test)\/[a-z0-9./-]*$/.test(text);
  assert.equal(
    faultsIn(({ code }) => code.filter((text) => isSourcePath(text) && !existsSync(join(checkout, text)))),
    [],
  );
});

test("the README links to each page", () => {
  const linked = pages.get(README).links.map((link) => join(checkout, link));
  assert.equal(
    manual.filter((path) => !linked.includes(path)),
    [],
  );
});

test.run();

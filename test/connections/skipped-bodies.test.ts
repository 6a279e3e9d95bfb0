import { test } from "uvu";
import * as assert from "uvu/assert";
import { languageOf } from "../../lib/connections/languages/index.js";
import { loadGrammar } from "../../lib/connections/parse/parser.js";
import { parseFile } from "../../lib/connections/parse/parse-file.js";
import { connects } from "./cases.js";
import { analysed } from "./change.js";

const FILLER = "\tprintln(1234567890, 1234567890)\n".repeat(4);

async function parsedFileOf(path, text) {
  await loadGrammar(languageOf(path).grammar);
  return parseFile(path, text, languageOf(path));
}

test("a body is parsed only when something in it is looked up", async () => {
  const text = `package a\n\nfunc f() {\n${FILLER}\t// é😀\n\tlocal := 1\n}\n\nfunc g() {}\n`;
  const file = await parsedFileOf("a.go", text);
  assert.equal([file.byName.has("local"), file.byName.get("g")[0].line], [false, 12]);
  const at = text.indexOf("local");
  assert.is(file.nodeAt(at, at + 5).text, "local");
  assert.equal([file.byName.get("local")[0].scope.name, file.byName.get("local")[0].line], ["f", 9]);
});

test("code in a string or a comment is not taken for a body, nor for its end", async () => {
  const inner = `\nfunc fake() {\n${FILLER}}\n`;
  for (const body of [`\ts := \`${inner}\``, `/*${inner}*/`, `\t// \`\n\ts := \`${inner}\``]) {
    const file = await parsedFileOf("a.go", `package a\n\nfunc f() {\n${FILLER}${body}\n}\n\nfunc g() {}\n`);
    assert.equal([...file.root.members.keys()], ["f", "g"]);
    assert.not(file.root.node.hasError);
  }
});

connects(
  "a use in an untouched body is found",
  {
    "a/tx.go": "package a\n\ntype Tx struct{}\n\nfunc (t *Tx) Seal() {\n+ \tgo1()\n}",
    "a/use.go": `package a\n\nfunc use(txs []*Tx) {\n${FILLER}\tfor _, one := range txs {\n\t\tone.Seal()\n\t}\n}\n+ var other = 1`,
    "sum.ts": "export function sum() {\n+ go();\n}",
    "sum.test.ts": `import * as all from "./sum";\ndescribe("sum", () => {\n${FILLER}\tall.sum();\n});\n+ other();`,
  },
  ["use.go calls tx.go: Tx.Seal", "sum.test.ts tests sum.ts: sum"],
);

test("impact looks into the bodies of many files", async () => {
  const user = (index) =>
    `class U${index} {\n  void run(Door door) {\n${"    print(1234567890);\n".repeat(5)}    door.unlock();\n  }\n}`;
  const users = Array.from({ length: 90 }, (_, index) => [`U${index}.java`, user(index)]);
  const { impact, warnings } = await analysed({
    "Door.java": "class Door {\n- void unlock() {}\n}",
    ...Object.fromEntries(users),
  });
  assert.equal([impact.length, impact[0].line, warnings], [90, 8, []]);
});

test.run();

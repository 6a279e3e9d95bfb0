import { test } from "uvu";
import * as assert from "uvu/assert";
import { analysed, edges } from "./change.js";

const PAIR = { "+ a.ts": "export function retry() {}", "b.ts": `import { retry } from "./a";\nretry();\n+ retry(2);` };

test("evidence pairs a use with its declaration, and prefers a changed line", async () => {
  const [connection] = (await analysed(PAIR)).connections;
  assert.equal(connection, {
    from: "b.ts",
    to: "a.ts",
    kind: "calls",
    label: "calls",
    basis: "code",
    evidence: [
      { file: "b.ts", line: 3, symbol: "retry", side: "new" },
      { file: "a.ts", line: 1, symbol: "retry", side: "new" },
    ],
  });
});

test("evidence is capped at five pairs", async () => {
  const names = [..."abcdefgh"];
  const { connections } = await analysed({
    "+ a.ts": names.map((name) => `export const ${name} = 1;`).join("\n"),
    "+ b.ts": `import * as all from "./a";\n${names.map((name) => `log(all.${name});`).join("\n")}`,
  });
  assert.is(connections[0].evidence.length, 10);
});

test("scopes name what holds a changed line, on each side", async () => {
  const { scopes } = await analysed({
    "a.ts": "class Router {\n add() {\n- one();\n- two();\n }\n match() {}\n}\nconst start = () => {\n+ go();\n};",
    "a.go": "package a\nfunc (r *Router) Add() {\n+ one()\n}",
    "a.md": "+ text",
  });
  const spans = (found) => found.map(({ name, start, end }) => `${name} ${start}-${end}`);
  assert.equal(spans(scopes["a.ts"].old), ["Router 1-7", "Router.add 2-5", "start 8-9"]);
  assert.equal(spans(scopes["a.ts"].new), ["Router 1-5", "Router.add 2-3", "start 6-8"]);
  assert.equal(spans(scopes["a.go"].new), ["Router.Add 2-4"]);
  assert.not("a.md" in scopes);
});

test("a file that does not parse, or is minified, costs a warning and nothing else", async () => {
  const found = await edges({
    ...PAIR,
    "+ bad.py": ")]} ?? $ def class (( ".repeat(40),
    "+ min.js": "a(b);".repeat(5000),
  });
  assert.is(found[0], "b.ts calls a.ts: retry");
  assert.equal(
    found
      .slice(1)
      .map((warning) => warning.split(" ")[0])
      .sort(),
    ["bad.py", "min.js"],
  );
});

test("a small syntax error costs no warning", async () => {
  const broken = `${PAIR["b.ts"]}\n+ const = ;\n${"log(1);\n".repeat(10)}`;
  assert.equal(await edges({ ...PAIR, "b.ts": broken }), ["b.ts calls a.ts: retry"]);
});

test("cycles of re-exports, bases and values end", async () => {
  const found = await edges({
    "x.ts": `export * from "./y";\nexport class A extends A {}\nexport const p = q, q = p;`,
    "y.ts": `export * from "./x";`,
    "+ a.ts": "export class Other { size = 1 }\nexport const gone = 1;",
    "b.ts": `+ import { gone, A, p } from "./x";\n+ log(gone, new A().size, p.size);`,
  });
  assert.equal(found, []);
});

test("very deep nesting costs no more than that file", async () => {
  const deep = `import { retry } from "./a";\nlog(${"{ retry:\n".repeat(6000)}1${"}\n".repeat(6000)});`;
  assert.ok((await edges({ ...PAIR, "+ deep.ts": deep })).includes("b.ts calls a.ts: retry"));
});

test("names that objects inherit are names like any other", async () => {
  const found = await edges({
    "+ a.py": "def constructor(): pass\ndef __proto__(): pass",
    "+ b.py": "import a\na.constructor()\na.__proto__()",
  });
  assert.equal(found, ["b.py calls a.py: constructor"]);
});

test("a sensitive or left-out file is never read", async () => {
  const { reads } = await analysed({
    ...PAIR,
    "secrets/keys.ts": `export * from "../a";`,
    "node_modules/x/index.ts": `export * from "../../a";`,
    "+ c.ts": `import { retry } from "./secrets/keys";\nimport x from "./node_modules/x";\nretry(x);`,
  });
  assert.equal(
    reads.filter((path) => /secrets|node_modules/.test(path)),
    [],
  );
});

test("the same input gives the same plain JSON", async () => {
  assert.equal(JSON.parse(JSON.stringify(await analysed(PAIR))), await analysed(PAIR));
});

test.run();

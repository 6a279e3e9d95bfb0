import { test } from "uvu";
import * as assert from "uvu/assert";
import { analysed } from "./change.js";

/** A folder in which `use.ts` calls a function whose signature changes, as does an unchanged file. */
const folder = (name, more = "") => ({
  [`${name}/home.ts`]: `- export function ${name}() {}\n+ export function ${name}(times) {}`,
  [`${name}/use.ts`]: `import { ${name} } from "./home";\n+ ${name}(2);\n${more}`,
  [`${name}/unchanged.ts`]: `import { ${name} } from "./home";\n${name}();`,
});
const padding = `// ${"x".repeat(60)}`;
const PROJECT = {
  ...folder("alpha", padding),
  ...folder("omega", `import { alpha } from "../alpha/home";\n+ alpha(3);`),
};
const pairs = ({ connections }) => connections.map(({ from, to }) => `${from} ${to}`);

test("a change in parts loses only the connections across a cut, and says where that is", async () => {
  const [whole, cut] = [await analysed(PROJECT), await analysed(PROJECT, 200)];
  assert.equal(whole.warnings, []);
  assert.equal(pairs(whole).sort(), [
    "alpha/use.ts alpha/home.ts",
    "omega/use.ts alpha/home.ts",
    "omega/use.ts omega/home.ts",
  ]);
  assert.equal(pairs(cut), ["alpha/use.ts alpha/home.ts", "omega/use.ts omega/home.ts"]);
  assert.match(cut.warnings.join(), "cut before omega/home.ts");
  assert.equal(cut.scopes, whole.scopes);
});

test("a changed file of another part is not listed as an unchanged user", async () => {
  const { impact } = await analysed(PROJECT, 200);
  assert.equal(
    impact.map(({ file }) => file),
    ["alpha/unchanged.ts", "omega/unchanged.ts"],
  );
});

test("past eight parts, the rest is not parsed", async () => {
  const files = [..."abcdefghij"].map((name) => [`+ ${name}.ts`, `export function ${name}() {}`]);
  const { scopes, warnings } = await analysed(Object.fromEntries(files), "export function a() {}\n".length);
  assert.is(Object.keys(scopes).length, 8);
  assert.match(warnings.at(-1), "i.ts was not parsed");
});

test.run();

import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { shellEffectsOf } from "../../lib/intent/record/shell-effects.js";

const effects = (command) => shellEffectsOf(command, "/nowhere");
const reasons = (command) => effects(command).declarations.map(({ intent }) => intent);
const names = (command, file) => effects(command).targets.some(({ path }) => path === `/nowhere/${file}`);

test("a declaration is read through any quoting", () => {
  for (const quoted of [`'Don'\\''t $x'`, `'Don'"'"'t $x'`, `"Don't \\$x"`])
    assert.equal(reasons(`ccr intent ${quoted}`), ["Don't $x"]);
  assert.equal(reasons("ccr intent 'a; b && `c`' 2>&1 | tail -1\nnpx ccr intent two # ccr intent three"), [
    "a; b && `c`",
    "two",
  ]);
  const [declaration] = effects(
    "cd src && /opt/bin/ccr intent why --beat=B --file a.ts --because ../b.ts",
  ).declarations;
  assert.equal(
    [declaration.beat, declaration.files, declaration.because],
    ["B", ["/nowhere/src/a.ts"], ["/nowhere/b.ts"]],
  );
});

test("text that only mentions ccr intent declares nothing", () => {
  for (const command of [
    "echo ccr intent x",
    "cat > a.md <<'EOF'\nccr intent 'x'\nEOF",
    `git commit -m "$(cat <<'EOF'\nit's (a\nccr intent x\nEOF\n)"`,
  ]) {
    assert.equal(reasons(command), [], command);
  }
});

test("a declaration that cannot be read has no reason", () => {
  for (const command of ['ccr intent "$WHY"', "ccr intent two words", "ccr intent x --nonsense"])
    assert.equal(reasons(command), [null]);
});

test("a command names the files that it may write, not those that it reads or runs", () => {
  const writers = [
    "sed -i s/a/b/ a.ts",
    "echo x >a.ts",
    "cat <<E | tee a.ts\nx\nE",
    "node gen.js --out=a.ts",
    "eslint --fix a.ts",
    "git mv b a.ts",
    `python3 - <<E\nopen("a.ts", "w")\nE`,
  ];
  for (const command of writers) assert.ok(names(command, "a.ts"), command);
  const readers = [
    "sleep 9; cat a.ts",
    "sed -n 1p a.ts",
    "npx vitest run a.ts",
    "npm test -- a.ts",
    "node a.ts",
    "git add a.ts",
    "sort < a.ts",
  ];
  for (const command of readers) assert.not.ok(names(command, "a.ts"), command);
});

test("git commands that bring in other work are told from those that do not", () => {
  for (const command of ["git -C x stash pop", "make && git pull", "git checkout main -- a", "gh pr checkout 1"])
    assert.ok(effects(command).bringsIn, command);
  for (const command of ["git checkout -b topic", "git stash list", "git commit -m checkout"])
    assert.not.ok(effects(command).bringsIn, command);
});

test("any text parses", () => {
  const pieces = fc.constantFrom(..."'\"`\\$(){}<>&|;#\n -", "<<E", "E", "ccr intent ", "cd ", "$(", "a");
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 40, size: "max" }), (parts) =>
      Array.isArray(effects(parts.join("")).targets),
    ),
    { seed: 1, numRuns: 2000 },
  );
});

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { FULL, diagramOf } from "../../lib/view/graph/diagram.js";
import { large, link } from "./changes.js";

const join = (from, label, to, basis = "code") => link([from, 1], label, [to, 1], "run", basis);

function assertApart({ nodes, edges }) {
  const boxes = [...nodes, ...edges];
  const overlap = (a, b) =>
    Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;
  assert.equal(
    boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b))),
    [],
  );
}

test("a cycle keeps every arrow, each from its own file to the other", () => {
  const pairs = ["ab", "bc", "ca", "ba"];
  const diagram = diagramOf(
    pairs.map(([from, to]) => join(from, "calls", to)),
    FULL,
  );
  const touched = (x, y) =>
    diagram.nodes.find((box) => Math.abs(box.x - x) <= box.width / 2 + 1 && Math.abs(box.y - y) <= box.height / 2 + 1);
  const drawn = diagram.edges.map(({ path }) => {
    const numbers = path.match(/[\d.]+/g).map(Number);
    return touched(...numbers.slice(0, 2)).path + touched(...numbers.slice(-2)).path;
  });
  assert.equal(drawn, pairs);
  assertApart(diagram);
});

test("one arrow stands for all connections of a pair, and is weak only if all of them are", () => {
  const named = (to) => join("a", "shares a name with", to, "naming");
  const { edges } = diagramOf([named("b"), join("a", "calls", "b"), named("c")], FULL);
  assert.equal(
    edges.map(({ label, weak }) => [label, weak]),
    [
      ["calls", false],
      ["shares a name with", true],
    ],
  );
});

for (const [size, folders] of [
  [100, 10],
  [100, 1],
  [300, 60],
]) {
  test(`${size} files in ${folders} folders merge into a diagram that fits, and none is lost`, () => {
    const { connections, files } = large(size, folders);
    const diagram = diagramOf(connections, FULL);
    assert.ok(diagram.nodes.length > 2 && diagram.nodes.length <= FULL.nodes, `${diagram.nodes.length} nodes`);
    assert.ok(diagram.edges.length > 1 && diagram.edges.length <= FULL.edges, `${diagram.edges.length} edges`);
    assert.ok(diagram.width <= 1150, `${diagram.width} wide`);
    assert.equal(diagram.nodes.flatMap((node) => node.files).sort(), files.map(({ path }) => path).sort());
    assert.ok(diagram.omitted > 0);
    assertApart(diagram);
  });
}

test("when arrows are left out, every box keeps one", () => {
  const names = [..."abcdefgh"];
  const dense = names.flatMap((from) => names.filter((to) => to !== from).map((to) => join(from, "calls", to)));
  const { nodes, edges, omitted } = diagramOf([...dense, join("z", "documents", "a", "naming")], FULL);
  assert.is(edges.length + omitted, dense.length + 1);
  assert.ok(omitted > 0);
  assert.equal([nodes.length, new Set(edges.flatMap(({ from, to }) => [from, to])).size], [9, 9]);
});

test("an arrow between folders goes by what their code does, however many tests they hold", () => {
  const tests = Array.from({ length: 30 }, (_, index) => ({
    ...join(`app/${index}.test.ts`, "tests", `lib/${index}.ts`),
    kind: "tests",
  }));
  const { edges } = diagramOf([...tests, join("app/main.ts", "calls", "lib/0.ts")], { ...FULL, mergedNodes: 2 });
  assert.equal(
    edges.map(({ label }) => label),
    ["calls"],
  );
});

test.run();

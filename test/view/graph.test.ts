import { test } from "uvu";
import * as assert from "uvu/assert";
import { FULL, pictureOf } from "../../lib/view/graph/picture.js";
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
  const picture = pictureOf(
    pairs.map(([from, to]) => join(from, "calls", to)),
    FULL,
  );
  const touched = (x, y) =>
    picture.nodes.find((box) => Math.abs(box.x - x) <= box.width / 2 + 1 && Math.abs(box.y - y) <= box.height / 2 + 1);
  const drawn = picture.edges.map(({ path }) => {
    const numbers = path.match(/[\d.]+/g).map(Number);
    return touched(...numbers.slice(0, 2)).path + touched(...numbers.slice(-2)).path;
  });
  assert.equal(drawn, pairs);
  assertApart(picture);
});

test("one arrow stands for all connections of a pair, and is weak only if all of them are", () => {
  const named = (to) => join("a", "shares a name with", to, "naming");
  const { edges } = pictureOf([named("b"), join("a", "calls", "b"), named("c")], FULL);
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
  test(`${size} files in ${folders} folders fold into a picture that fits, and none is lost`, () => {
    const { connections, files } = large(size, folders);
    const picture = pictureOf(connections, FULL);
    assert.ok(picture.nodes.length > 2 && picture.nodes.length <= FULL.nodes, `${picture.nodes.length} nodes`);
    assert.ok(picture.edges.length > 1 && picture.edges.length <= FULL.edges, `${picture.edges.length} edges`);
    assert.ok(picture.width <= 1150, `${picture.width} wide`);
    assert.equal(picture.nodes.flatMap((node) => node.files).sort(), files.map(({ path }) => path).sort());
    assert.ok(picture.omitted > 0);
    assertApart(picture);
  });
}

test("when arrows are left out, every box keeps one", () => {
  const names = [..."abcdefgh"];
  const dense = names.flatMap((from) => names.filter((to) => to !== from).map((to) => join(from, "calls", to)));
  const { nodes, edges, omitted } = pictureOf([...dense, join("z", "documents", "a", "naming")], FULL);
  assert.is(edges.length + omitted, dense.length + 1);
  assert.ok(omitted > 0);
  assert.equal([nodes.length, new Set(edges.flatMap(({ from, to }) => [from, to])).size], [9, 9]);
});

test("an arrow between folders goes by what their code does, however many tests they hold", () => {
  const tests = Array.from({ length: 30 }, (_, index) => ({
    ...join(`app/${index}.test.ts`, "tests", `lib/${index}.ts`),
    kind: "tests",
  }));
  const { edges } = pictureOf([...tests, join("app/main.ts", "calls", "lib/0.ts")], { ...FULL, folded: 2 });
  assert.equal(
    edges.map(({ label }) => label),
    ["calls"],
  );
});

test.run();

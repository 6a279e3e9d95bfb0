// Sequences in which the property test once found a wrong reason. A number stands for a line that nothing else has.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { withFolder } from "../support/sandbox.js";
import { playSteps } from "./sequence.js";
import { prepare } from "./world.js";

const [THROW, RELEASE, NULL] = [
  "throw new Error('not implemented');",
  "await connection.release(handle);",
  "return null;",
];
const textsOf = (lines) =>
  lines.map((line) => (typeof line === "number" ? `const value${line} = compute(input, ${line * 7919});` : line));
const agent = (number, file, at, removed, ...lines) => [
  "agent",
  { file, at, removed, texts: textsOf(lines), reason: `Reason ${number}` },
];
const human = (file, at, removed, ...lines) => ["human", { file, at, removed, texts: textsOf(lines) }];

const SEQUENCES = {
  "the agent writes a copy of a committed line above it, and a person deletes the original": {
    a: [1, 2, 3, 4, 5, 6, 7, THROW, "", RELEASE, 8, 9, 10, 11, 12, 13],
    b: [14, 15, 16, 17, RELEASE, NULL, 18, "", 19, 20, RELEASE, "}", 21, THROW, NULL, 22],
    steps: [
      agent(23, "a.js", 9, 0, 24, 25, THROW, 26, 27, 28),
      ["dropLast"],
      ["mergeSquash"],
      agent(32, "b.js", 11, 1),
      ["commit"],
      agent(36, "a.js", 6, 0, 37, THROW, 38, 39, 40, 41),
      agent(44, "a.js", 4, 3),
      agent(47, "a.js", 18, 3),
      agent(50, "b.js", 5, 1),
      agent(53, "a.js", 10, 3),
      human("a.js", 10, 3, 56),
      human("b.js", 14, 1),
      human("b.js", 11, 1, 57),
      ["amend"],
    ],
  },
  "the agent writes a copy of a committed line, and then deletes the original": {
    a: [1, 2, 3, 4, 5, 6, NULL, "", NULL, 7, "", 8, 9, 10, 11, 12],
    b: [13, 14, 15, 16, THROW, "break;", 17, 18, 19, 20, 21, 22, 23, 24, 25, 26],
    steps: [
      agent(27, "a.js", 8, 0, "}", 28, 29, 30, 31, RELEASE),
      agent(34, "a.js", 7, 3),
      agent(37, "a.js", 4, 3, 38),
      agent(41, "a.js", 4, 1, 42),
      ["mergeSquash"],
      human("b.js", 4, 2, 46, 47, 48),
      agent(49, "a.js", 5, 1, RELEASE),
      agent(52, "a.js", 6, 3, 53),
      agent(56, "b.js", 8, 3, 57),
      agent(60, "b.js", 6, 1, "}"),
      ["commit"],
      ["reset", { count: 1, mode: "--mixed" }],
      ["commit"],
    ],
  },
  "a revert removes the agent's line, and brings back a person's with the same text": {
    a: [1, 2, 3, 4],
    b: [5, 6, 7, 8, 9, 10, THROW, 11, 12],
    steps: [agent(13, "b.js", 1, 0, 14, THROW, 15), agent(16, "b.js", 9, 2, 17, 18), ["revertTwice"], ["dropLast"]],
  },
  "the agent writes a committed line again, a hard reset discards that, and the commit is amended": {
    a: [1, 2, 3, 4, 5, 6],
    b: [7, 8, 9, 10, 11],
    steps: [
      agent(12, "a.js", 5, 0, 13),
      ["commit"],
      agent(14, "a.js", 5, 1),
      ["commit"],
      agent(15, "a.js", 5, 0, 13),
      ["dropLast"],
      agent(16, "a.js", 1, 0, 17),
      ["amend"],
    ],
  },
  "the agent deletes a committed line and puts it back, and the commit is picked": {
    a: [1, 2, 3, 4, 5, 6],
    b: [7, 8, 9, 10, 11, 12, 13, 14],
    steps: [
      agent(15, "b.js", 5, 0, 16),
      ["commit"],
      agent(17, "b.js", 5, 3),
      ["agentUndoes", { reason: "Reason 18" }],
      ["cherryPick", { file: "a.js", text: "const upstream = true;" }],
    ],
  },
  "the agent puts a person's line back, and a hard reset drops that commit": {
    a: [1, 2, 3, 4],
    b: [5, 6, 7, 8, 9, 10, 11, 12],
    steps: [
      agent(13, "b.js", 6, 1, 14, 15),
      agent(16, "b.js", 5, 1, NULL),
      ["agentUndoes", { reason: "Reason 17" }],
      ["commit"],
      ["dropLast"],
      agent(18, "b.js", 1, 0, 19),
      ["commit"],
    ],
  },
  "half of an insertion is committed, and the other half begins like the line below": {
    a: [1, 2, 3, 4],
    b: [5, 6, 7, 8, RELEASE, 9, 10],
    steps: [
      ["stashHalf", agent(11, "b.js", 4, 0, 12, "}", 13, RELEASE, 14, "")[1]],
      ["humanDiscards", { file: "b.js" }],
    ],
  },
  "a person deletes the agent's line, and moves in a block that has the same text": {
    a: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
    b: [11, 12, 13, 14, 15, 16, RELEASE, 17, 18],
    steps: [
      agent(19, "a.js", 9, 0, 20, 21, 22, RELEASE),
      ["moveBlock", { file: "b.js", at: 5, count: 3, to: "a.js", toAt: 4 }],
      human("a.js", 15, 1),
      ["commit"],
    ],
  },
};

for (const [name, { a, b, steps }] of Object.entries(SEQUENCES)) {
  test(
    name,
    withFolder(async (folder) => {
      prepare(folder);
      // Without its last step, the sequence asks about another state, mostly an uncommitted one.
      for (const some of [steps, steps.slice(0, -1)]) {
        const verdicts = await playSteps(folder, { "a.js": textsOf(a), "b.js": textsOf(b) }, some);
        assert.equal(
          verdicts.filter(({ distinctive, right }) => distinctive && !right).map(({ detail }) => detail),
          [],
        );
      }
    }),
  );
}

test.run();

// A few sequences by default. CCR_TEST_SEEDS=FIRST-LAST runs others, and prints the figures.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { withFolder } from "../support/sandbox.js";
import { playSeed } from "./sequence.js";
import { prepare } from "./world.js";

const [first, last] = (process.env.CCR_TEST_SEEDS ?? "1-15").split("-").map(Number);

function figuresOf(verdicts) {
  const count = (holds) => verdicts.filter(holds).length;
  return {
    lines: verdicts.length,
    wrong: count(({ wrong, retyped }) => wrong && !retyped),
    wrongAfterRetyping: count(({ wrong, retyped }) => wrong && retyped),
    agentLines: count(({ byAgent }) => byAgent),
    withTheirReason: count(({ byAgent, right }) => byAgent && right),
  };
}

test(
  "no distinctive line gets a wrong reason, and 99.5% of the agent's keep theirs",
  withFolder(async (folder) => {
    prepare(folder);
    const [all, misses] = [[], []];
    for (let seed = first; seed <= last; seed++) {
      const { verdicts, steps } = await playSeed(folder, seed);
      all.push(...verdicts);
      const missed = verdicts.filter(({ distinctive, right }) => distinctive && !right);
      if (missed.length === 0) continue;
      const details = missed.map(({ detail, retyped }) => `  ${detail}${retyped ? " (retyped)" : ""}`);
      misses.push([`sequence ${seed}: ${steps.map(([name]) => name)}`, ...details].join("\n"));
      if (process.env.CCR_TEST_SEEDS) console.log(misses.at(-1));
    }
    const figures = figuresOf(all.filter(({ distinctive }) => distinctive));
    if (process.env.CCR_TEST_SEEDS) console.log({ distinctive: figures, all: figuresOf(all) });
    assert.is(figures.wrong, 0, misses.join("\n"));
    assert.ok(figures.withTheirReason >= 0.995 * figures.agentLines && figures.agentLines > 0, misses.join("\n"));
  }),
);

test.run();

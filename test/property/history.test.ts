// A few sequences by default. CCR_TEST_SEEDS=FIRST-LAST runs others, and prints the figures.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { withFolder } from "../support/sandbox.js";
import { playSequence } from "./sequence.js";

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
  "no distinctive line gets a wrong reason, and 99% of the agent's keep theirs",
  withFolder(async (folder) => {
    // ccr reads in this process here, and must see the scratch HOME.
    Object.assign(process.env, {
      HOME: folder.env.HOME,
      XDG_STATE_HOME: "",
      XDG_CONFIG_HOME: "",
      CLAUDE_CODE_SESSION_ID: "",
    });
    folder.at("template").sh("git init -q --template=; ccr init; rm -r .claude");
    const verdicts = [];
    for (let seed = first; seed <= last; seed++) {
      folder.sh("rm -rf repo; cp -R template repo");
      verdicts.push(...(await playSequence(folder.at("repo"), seed)));
    }
    const distinctive = verdicts.filter((verdict) => verdict.distinctive);
    const figures = figuresOf(distinctive);
    const misses = distinctive
      .filter(({ right }) => !right)
      .map(({ detail }) => detail)
      .join("\n");
    if (process.env.CCR_TEST_SEEDS) console.log(misses, "\n", { distinctive: figures, all: figuresOf(verdicts) });
    assert.is(figures.wrong, 0, misses);
    assert.ok(figures.withTheirReason >= 0.99 * figures.agentLines && figures.agentLines > 0, misses);
  }),
);

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { typedText } from "../../lib/agents/claude/transcript.js";
import { adoptPrompt } from "../../lib/intent/record/goals.js";
import { readPlan } from "../../lib/intent/text/plan.js";
import { filesBelow, lines, NO_JOBS, withRepo } from "../support/sandbox.js";

const ASKED = "Exports time out for large shops. Stream them.";
const PLAN = lines(
  "# Plan: Stream exports",
  "## Context",
  "An export is built in **memory**, so large shops time out.",
  "## Steps",
  "1. Write rows through a cursor.",
);
const WHY = "An export is built in memory, so large shops time out.";
const PLAN_PROMPT = `Implement the following plan:\n\n${PLAN}`;
const EDIT = Symbol("edit");

function goalAfter(...prompts) {
  const state = { id: "session" };
  for (const [time, prompt] of prompts.entries()) {
    if (prompt === EDIT) state.goalStage ??= "edited";
    else if (typedText(prompt) !== null) adoptPrompt(state, typedText(prompt), time, true);
  }
  return state.goal?.text ?? null;
}

test("a plan gives its heading and the section that says why", () => {
  const expected = { title: "Stream exports", text: WHY };
  assert.equal(readPlan(PLAN), expected);
  assert.equal(readPlan(PLAN_PROMPT.replaceAll("\n", "\r\n")), expected);
  assert.equal(readPlan(`# Stream exports\n\n**Goal:** ${WHY}\n\n## Steps\n1. Do it.`), expected);
  assert.equal(readPlan(`# Stream exports\n## Summary\nA cursor.\n## Problem\n${WHY}`), expected);
  assert.equal(readPlan("# Stream exports\n## Steps\n1. Add a cursor."), { ...expected, text: "Stream exports" });
  assert.equal(readPlan(`Implement the following plan:\n${WHY}`), { ...expected, title: null });
  assert.equal(readPlan(`# Plan\n## Context\n${WHY}`), { ...expected, title: null });
});

test("a plan is also the goal of its later turns, but not of one that moves on", () => {
  for (const prompt of ["go on", "Now step 2", "add tests", "the cursor should skip deleted rows", "/compact"])
    assert.is(goalAfter(PLAN_PROMPT, EDIT, prompt), WHY, prompt);
  for (const prompt of ["Make the footer blue", "Unrelated: the exports page has a typo", "Update LICENSE.md"])
    assert.is(goalAfter(PLAN_PROMPT, EDIT, prompt), prompt);
  assert.is(goalAfter(PLAN_PROMPT, "Make the footer blue", EDIT, "yes"), "Make the footer blue");
  assert.is(goalAfter(PLAN_PROMPT, "Make the footer blue", EDIT, "Back to the plan"), WHY);
});

test("a bare reply is no goal of its own", () => {
  for (const reply of ["yes", "Go on.", "ok, let's do it", "1", "sorry, continue", "can you fix it?"]) {
    assert.is(goalAfter(reply), null, reply);
    assert.is(goalAfter(ASKED, reply), ASKED, reply);
  }
  assert.is(goalAfter(ASKED, EDIT, "commit this", "yes"), null);
  assert.is(goalAfter(ASKED, EDIT, "now do 3 and 4"), null);
  assert.is(goalAfter(ASKED, "yes, use a cursor"), `yes, use a cursor. Earlier: ${ASKED}`);
  assert.is(goalAfter(ASKED, EDIT, "add tests for it"), `add tests for it. Earlier: ${ASKED}`);
  assert.is(goalAfter(ASKED, "What do you think?", "go ahead"), ASKED);
  assert.is(goalAfter(ASKED, EDIT, "yes, use a cursor"), "yes, use a cursor");
});

test("a request is without what was pasted or added", () => {
  const trace = lines(
    "TypeError: rows is not iterable",
    "    at build (src/export.ts:10:3)",
    "    at run (job.ts:4:1)",
  );
  for (const prompt of [
    `<ide_selection>The user selected\nconst secretSauce = 1;</ide_selection>\n${ASKED}`,
    `${ASKED}\n<system-reminder>Be brief.</system-reminder>`,
    `${ASKED}\n\`\`\`\nrows = all()\n\`\`\``,
    `${ASKED}\n${trace}`,
    `${trace}\n${ASKED}`,
    `${"2026-03-01 10:00:00 worker 3 gave up on shop 12\n".repeat(2000)}\n${ASKED}`,
    `${ASKED}\n${[1, 22, 333].map((shop) => `GET /export/${shop} took too long\n`).join("")}`,
    `${ASKED} [Pasted text #1 +40 lines]`,
    `/fix ${ASKED}`,
    `<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>${ASKED}</command-args>`,
  ])
    assert.is(goalAfter(prompt), ASKED, prompt.slice(0, 80));
  assert.is(goalAfter(ASKED, "Base directory for this skill: /skills/fix\n\nAlways work in steps."), ASKED);
  assert.is(goalAfter(ASKED, `fix this\n${trace}`), null);
  assert.is(goalAfter(ASKED, "/tidy"), null);
  assert.is(goalAfter("/fix-issue 123"), "/fix-issue 123");
  assert.is(goalAfter(`${trace}Make \`build()\` stream its 500 rows.`), "Make build() stream its 500 rows.");
});

test("a goal is redacted and cut short", () => {
  const token = `ghp_${"k3Jd9sLq0Z".repeat(3)}a8Xw1B`;
  const goal = goalAfter(`Log in with ${token} please. ${"The export of a large shop times out. ".repeat(100)}`);
  assert.not.match(goal, token);
  assert.ok(goal.length <= 600 && goal.endsWith("times out."));
});

const goalOf = (repo, file) => repo.json("why", `${file}:1`).goal?.text ?? null;
const holders = (repo, text) => filesBelow(repo.path(".git/ccr")).filter((path) => repo.read(path).includes(text));

test(
  "entries have their turn's goal, a subagent's too, and forget removes it from the session",
  withRepo({}, (created) => {
    const repo = created.at(".", NO_JOBS);
    const agent = repo.agent();
    agent.prompt(ASKED);
    agent.write("asked.ts", lines("export const asked = 1;"));
    agent.send("PostToolUse", { tool_name: "ExitPlanMode", tool_use_id: "p", tool_response: { plan: PLAN } });
    agent.write("first.ts", lines("export const first = 1;"), { agent_id: "sub" });
    agent.prompt("Make the footer blue");
    agent.write("second.ts", lines("export const second = 1;"), { agent_id: "sub" });
    agent.write("footer.ts", lines("export const footer = 1;"));
    repo.commit();
    const { entries, goals } = repo.json("show");
    const texts = entries.map(({ file, goal, agent }) => [file, goals.find(({ id }) => id === goal).text, agent]);
    assert.equal(texts.sort(), [
      ["asked.ts", ASKED, "claude"],
      ["first.ts", WHY, "claude"],
      ["footer.ts", "Make the footer blue", "claude"],
      ["second.ts", WHY, "claude"],
    ]);
    assert.not.match(JSON.stringify(repo.note()), /large shops|footer blue/);

    repo.ccr("forget", goals.find(({ source }) => source === "plan").id);
    assert.equal(holders(repo, WHY), []);
  }),
);

test(
  "with keep_requests off, no file holds a request, and a plan is still a goal",
  withRepo({}, (created) => {
    const repo = created.at(".", NO_JOBS);
    repo.git("config", "ccr.keep-requests", "false");
    const agent = repo.agent();
    agent.prompt(PLAN_PROMPT);
    agent.write("planned.ts", lines("export const planned = 1;"));
    agent.prompt("We should always paint the footer blue");
    agent.write("footer.ts", lines("export const footer = 1;"));
    agent.stop();
    repo.commit();
    assert.equal([goalOf(repo, "planned.ts"), goalOf(repo, "footer.ts")], [WHY, null]);
    assert.equal(holders(repo, "footer blue"), []);
  }),
);

test.run();

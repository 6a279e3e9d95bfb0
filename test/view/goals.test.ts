// Goals, steps, runs, commit messages and titles, in Changes that are made without git.
import colors from "picocolors";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { traceRecord } from "../../lib/change/agent-trace.js";
import { briefFacts } from "../../lib/report/brief.js";
import { describePurpose } from "../../lib/review/prompts/describe-change.js";
import { messageOfCommit } from "../../lib/view/commit-message.js";
import { renderMarkdown } from "../../lib/view/markdown.js";
import { renderTerminal } from "../../lib/view/terminal.js";
import { change, entry, file, HOSTILE, hunk, render, symbol } from "./changes.js";

const PLAN = { id: "p", source: "plan", title: "Survive rate limits", text: "The nightly import stops at a 429." };
const request = (id, text) => ({ id, source: "request", title: null, text });
const narrated = (id, text, more = {}) => entry(id, null, text, { source: "narrated", ...more });
const silent = (id, more = {}) => entry(id, null, null, { source: "none", ...more });

/** Each entry changes one line of a file of its own, in a function of its name. */
function changeOf(entries, goals = [], { committed = false, body = "", ...more } = {}) {
  const files = entries.map(({ id }) => file(`${id}.ts`, [hunk(1, [`+${id}();`], [id], { scope: id })]));
  const { target } = change([]);
  target.commits[0].body = body;
  const uncommitted = { ...target, kind: "uncommitted", head: null, commits: [] };
  const withFiles = entries.map((one) => ({ triggered_by: [], file: `${one.id}.ts`, ...one }));
  return change(files, withFiles, { goals, target: committed ? target : uncommitted, ...more });
}

const titles = (...args) => changeOf(...args).chapters.map(({ title }) => title);

const VIEWS = {
  page: (shown) => /<main>.*<\/main>/s.exec(render(shown))[0].replace(/<[^>]+>/g, ""),
  terminal: (shown) => renderTerminal(shown, colors.createColors(false)).join("\n"),
  markdown: renderMarkdown,
};

function assertInOrder(text, parts) {
  let at = 0;
  for (const part of parts) assert.ok((at = text.indexOf(part, at)) >= 0, `"${part}" is not in its place in:\n${text}`);
}

test("a title is the beat, the plan's heading, a distilled title, the subject, a stated reason or the goal", () => {
  const distilled = entry("a", "Back off", "Bursts are banned", { source: "distilled" });
  const asked = request("r", "Ok, can you make imports survive a 429? They die at night.");
  const committed = { committed: true };
  assert.equal(titles([entry("a", "Beat", "Why", { goal: "p" })], [PLAN], committed), ["Beat"]);
  assert.equal(titles([{ ...distilled, goal: "p" }, silent("b", { goal: "p" })], [PLAN], committed), [PLAN.title]);
  assert.equal(titles([{ ...distilled, goal: "r" }], [asked], committed), ["Back off"]);
  assert.equal(titles([silent("a", { goal: "r" })], [asked], committed), ["Retry imports"]);
  assert.equal(titles([silent("a")], [], committed), ["Retry imports"]);
  assert.equal(titles([entry("a", null, "Cap the tries. An outage ends.", { goal: "r" })], [asked]), ["Cap the tries"]);
  assert.equal(titles([silent("a", { goal: "r" })], [asked]), ["Make imports survive a 429"]);
});

test("narration, questions and requests that point elsewhere are no titles", () => {
  assert.equal(titles([narrated("load", "Perfect! I have all the context I need.")]), ["Change load.ts"]);
  for (const text of [
    "please fix it",
    "why does the build fail?",
    "hmm, still seeing the id in the bar",
    "implement suggestions 1-4",
    "can you do that for me",
    "see https://x.test/1 now",
  ])
    assert.equal(titles([silent("load", { goal: "r" })], [request("r", text)]), ["Change load.ts"]);
});

test("a subject that says nothing gives way to the symbols", () => {
  for (const subject of ["wip", "Fix it", "hmm, the id still shows", "clearer..."]) {
    const target = { ...change([]).target, commits: [{ ...change([]).target.commits[0], subject }] };
    const files = [file("src/http.ts", [hunk(1, ["+wait();"], ["a"], { scope: "send" })])];
    const symbols = [symbol("src/http.ts", "send", { change: "body" })];
    const [{ title }] = change(files, [narrated("a", "Perfect")], { target, symbols }).chapters;
    assert.is(title, "Change send in http.ts");
  }
});

test("where only a file could name a chapter, its new heading or the commit's subject does", () => {
  const entries = ["a", "b", "c"].map((id) => narrated(id, "Now this part", { turn: id, is_step: true }));
  const files = [
    file("src/http.ts", [hunk(1, Array(20).fill("+wait();"), ["a"])]),
    file("app.yml", [hunk(1, ["+tries: 3"], ["b"])]),
    file("README.md", [hunk(1, ["+## Rate `limits`"], ["c"])]),
  ];
  const symbols = [symbol("README.md", "Rate `limits`", { kind: "heading" })];
  const { target } = change([]);
  const committed = { ...target, commits: [{ ...target.commits[0], subject: "Retry imports" }] };
  assert.equal(
    change(files, entries, { target: committed, symbols }).chapters.map(({ title }) => title),
    ["Retry imports", "Retry imports (app.yml)", 'Add "Rate limits" to README.md'],
  );
});

test("the turns of one goal are one chapter, and a goal explains an edit that has no reason", () => {
  const entries = [
    silent("a", { goal: "p", turn: "1" }),
    narrated("b", "Now the test", { goal: "p", turn: "2", is_step: true }),
    narrated("c", "Now the docs", { turn: "3", is_step: true }),
  ];
  assert.equal(
    changeOf(entries, [PLAN]).chapters.map(({ title, files, explained }) => [title, files.join(), explained]),
    [
      [PLAN.title, "a.ts,b.ts", true],
      ["Change c.ts", "c.ts", false],
    ],
  );
});

for (const [name, view] of Object.entries(VIEWS)) {
  test(`${name}: the goal leads, then the message, the runs, the reason and the step`, () => {
    const entries = [
      narrated("a", "Now the helper", { goal: "p", is_step: true }),
      entry("b", null, "Bursts are banned", { goal: "p", inferred: "carried" }),
    ];
    const runs = [
      { command: "npm run lint", outcome: "unknown", stale: true },
      { command: "npm test", outcome: "failed", stale: false },
    ];
    const body = "The shop asked for it.\n\nCo-Authored-By: Ada <ada@example.invalid>";
    const text = view(changeOf(entries, [PLAN], { committed: true, body, runs }));
    assertInOrder(text, [
      ...[PLAN.text, "The shop asked for it.", "after the last edit", "npm test", "failed"],
      ...["before the last edit", "npm run lint", "outcome unknown"],
      ...["Bursts are banned", "probably, since it was given for earlier edits", "Step", "Now the helper"],
    ]);
    assert.is(text.split(PLAN.text).length, 2);
    assert.not.match(text, "Co-Authored");
  });

  test(`${name}: of several goals, each leads its own chapter`, () => {
    const asked = request("r", "Log each stop. Nobody notices them now.");
    const text = view(changeOf([silent("a", { goal: "p" }), silent("b", { goal: "r" })], [PLAN, asked]));
    assertInOrder(text, [PLAN.title, asked.text, PLAN.text, "a.ts", asked.text, "b.ts"]);
    assert.not.match(text, "No reason was recorded");
  });

  test(`${name}: a step with no goal comes after the word that there is no reason`, () => {
    const text = view(changeOf([narrated("a", "Now the helper", { is_step: true })]));
    assertInOrder(text, ["No reason was recorded", "Step", "Now the helper"]);
  });
}

test("goals, steps, runs and messages stay text", () => {
  const goals = ["p", "q"].map((id) => ({ id, source: "plan", title: HOSTILE + id, text: HOSTILE + id }));
  const entries = goals.map(({ id }) => narrated(id, HOSTILE, { goal: id, is_step: true }));
  const runs = [{ command: HOSTILE, outcome: "passed", stale: false }];
  const shown = changeOf(entries, goals, { committed: true, body: HOSTILE, runs });
  const markdown = renderMarkdown(shown);
  for (const text of [render(shown), markdown.replace(/`[^`]*`/g, "")]) assert.not.match(text, "<img");
  for (const text of [render(shown), markdown, VIEWS.terminal(shown)])
    for (const control of ["\x1b", "\u202e"]) assert.not.match(text, control);
});

test("a message loses its trailers and hard wraps, and keeps lists and prose with a colon", () => {
  const wrapped = "The shop answers 429 when the import sends its rows in a\r\nburst:\r\n- wait\r\n- try again";
  const trailers =
    "🤖 Generated with [Tool](https://example.invalid)\n\nFixes: #12\nSigned-off-by: A B <a@example.invalid>";
  assert.is(
    messageOfCommit({ body: `${wrapped}\r\n\r\nTrade-off: it is slower at first\n\n${trailers}\n` }),
    "The shop answers 429 when the import sends its rows in a burst:\n- wait\n- try again\n\nTrade-off: it is slower at first",
  );
});

test("the brief gives a goal only to a chapter with no public reason, and to others not even as a title", () => {
  const entries = [entry("a", null, "Bursts are banned", { goal: "p" }), silent("b", { goal: "r" })];
  const goals = [PLAN, request("r", "Nobody notices a stop.")];
  const shown = changeOf(entries, goals, { committed: true, body: "The shop asked for it." });
  const brief = briefFacts(shown, "quick");
  assert.is(shown.chapters[0].title, PLAN.title);
  assertInOrder(brief, ["The shop asked for it.", "Chapter 1: Bursts are banned", "Goal (as the user asked): Nobody"]);
  for (const text of [PLAN.title, PLAN.text]) assert.not.match(brief, text);
});

test("a reviewer is told only the goals that its plan allows, and the commit messages", () => {
  const shown = changeOf([silent("a", { goal: "p" })], [PLAN], { committed: true, body: "The shop asked." });
  const told = (goals) => describePurpose({ change: shown, reasons: shown.entries, goals });
  assertInOrder(told([PLAN]), ["edits in a.ts", PLAN.text, "Retry imports: The shop asked."]);
  assert.not.match(told([]), PLAN.text);
});

test("Agent Trace names Anthropic only for its own models", () => {
  const modelId = (model) => {
    const matches = [{ file: { path: "a.ts" }, added: new Map([[0, { ids: ["a"] }]]) }];
    const entries = new Map([["a", entry("a", null, "Why", { session: "s", model })]]);
    const record = traceRecord({ id: "1", committedAt: 0 }, { matches, entries }, { config: {} });
    return record.files[0].conversations[0].contributor.model_id;
  };
  assert.equal(
    ["claude-opus-4-6", "us.anthropic.claude-opus-4-v1:0", "anthropic/claude-opus-4", "glm-4.6"].map(modelId),
    ["anthropic/claude-opus-4-6", "anthropic/us.anthropic.claude-opus-4-v1:0", "anthropic/claude-opus-4", "glm-4.6"],
  );
});

test.run();

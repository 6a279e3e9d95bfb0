import { test } from "uvu";
import * as assert from "uvu/assert";
import { runClaude, toolsFor } from "../support/claude.js";
import { toolResults } from "../support/model.js";
import { lines, withRepo } from "../support/sandbox.js";
import { agentCommits, block } from "../support/work.js";

test(
  "why follows a line through a formatting commit, and through a move to another file",
  withRepo({ "other.js": "// other\n" }, (repo) => {
    repo.agentWrites("Why", { "a.js": lines(...block("a"), "", ...block("b")) });
    repo.commit("Written");
    const written = repo.git("rev-parse", "HEAD");
    repo.replace("a.js", '(request, "a handler");', "(\n    request,\n    'a handler',\n  )");
    assert.equal(repo.reasons("a.js").slice(0, 6), Array(6).fill("Why"), "before the commit");
    repo.commit("Format");
    repo.replace("a.js", lines(...block("b")), "");
    repo.write({ "other.js": lines("// other", ...block("b"), "mine();") });
    repo.commit("Move");
    assert.equal(
      [repo.reasons("a.js"), repo.reasons("other.js")],
      [Array(7).fill("Why"), [null, "Why", "Why", "Why", null]],
    );
    assert.equal(
      ["a.js:3", "other.js:4"].map((place) => repo.json("why", place).commit),
      [written, written],
    );
  }),
);

test(
  "log says how to get reasons where there are none yet",
  withRepo({}, (repo) => assert.match(repo.ccr("log"), /has a reason yet.*ccr pull.*ccr backfill/)),
);

test(
  "why shows the line's chapter and connections",
  withRepo({}, (repo) => {
    repo.agentWrites(
      "Why",
      { "a.ts": "export function add() {}\n", "b.ts": 'import { add } from "./a";\nadd();\n' },
      "--beat",
      "Adding",
    );
    repo.commit();
    const { chapter, connections } = repo.json("why", "b.ts:2");
    assert.equal(
      [chapter, connections.map(({ from, to }) => [from, to])],
      [{ title: "Adding", files: ["a.ts", "b.ts"] }, [["b.ts", "a.ts"]]],
    );
    assert.match(repo.ccr("why", "b.ts:2"), /Chapter: Adding[^]*b\.ts calls a\.ts/);
  }),
);

test(
  "log searches by text and by path",
  withRepo({}, (repo) => {
    agentCommits(repo, "alpha", "src/beta");
    const found = (folder, ...args) =>
      JSON.parse(folder.ccr("log", "--json", ...args)).commits.map(({ subject }) => subject);
    assert.equal(
      [
        found(repo),
        found(repo, "-n", "1"),
        found(repo, "--grep", "ALPHA"),
        found(repo, "--", "src"),
        found(repo.at("src"), "."),
      ],
      [["src/beta", "alpha"], ["src/beta"], ["alpha"], ["src/beta"], ["src/beta"]],
    );
    assert.is(repo.ccr("log", "--grep", "alpha", "--", "src"), "No recorded reason matches.\n");
  }),
);

test(
  "export writes an Agent Trace record for each commit, without reasons that stay local",
  withRepo({ f: lines("1", "2") }, (repo) => {
    const agent = repo.agent();
    agent.write("g", "narrated\n");
    agent.intent("Why");
    agent.write("f", lines("1", "a", "b", "2", "c"), { model: "claude-test" });
    agent.stop("Private musing about handlers.");
    repo.commit();
    const [record, ...more] = repo
      .ccr("export")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    assert.equal(
      [more, record.version, record.vcs],
      [[], "0.1.0", { type: "git", revision: repo.git("rev-parse", "HEAD") }],
    );
    assert.match(record.id, /^[0-9a-f]{8}-[0-9a-f]{4}-5[0-9a-f]{3}-8[0-9a-f]{3}-[0-9a-f]{12}$/);
    const ranges = [
      { start_line: 2, end_line: 3 },
      { start_line: 5, end_line: 5 },
    ];
    assert.equal(record.files[0], {
      path: "f",
      conversations: [{ contributor: { type: "ai", model_id: "anthropic/claude-test" }, ranges }],
    });
    assert.equal(
      [record.files.length, record.metadata["claude-code-reviewer"].reasons.map(({ intent }) => intent)],
      [2, ["Why"]],
    );
    assert.equal(repo.json("export", "HEAD"), [record]);
  }),
);

test(
  "the agent can ask why through the skill, with no permission prompt",
  withRepo({}, async (repo) => {
    agentCommits(repo, "a");
    const { requests } = await runClaude(repo, {
      turns: [[{ tool: "Skill", input: { skill: "ccr-why" } }], [toolsFor(repo).bash("ccr why a.js:2")]],
    });
    assert.match(JSON.stringify(requests[0]), "Look up the recorded reason");
    assert.not.match(JSON.stringify(requests[0]), /Explain the uncommitted work|Close the session with/);
    assert.match(toolResults(requests.at(-1)).at(-1).text, "Why a");
  }),
);

test.run();

import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { agentNamed } from "../../lib/agents/index.js";
import { packagePath } from "../../lib/support/package-path.js";
import { withFolder, withRepo } from "../support/sandbox.js";
import { pluginFiles } from "./plugin-files.js";

test("the plugin's hooks and allowed commands are up to date (npm run docs)", () => {
  for (const [file, text] of Object.entries(pluginFiles()))
    assert.fixture(readFileSync(packagePath(file), "utf8"), text);
});

test(
  "a transcript gives a turn's prompt, visible text, calls and results, and never its thinking",
  withFolder((folder) => {
    const row = (type, content) => JSON.stringify({ type, message: { id: "m", content } });
    const rows = [
      row("user", "Run the tests"),
      row("assistant", [{ type: "thinking", thinking: "Private" }]),
      row("assistant", [{ type: "text", text: "Running them." }]),
      row("assistant", [{ type: "tool_use", id: "t", name: "Bash", input: { command: "npm test" } }]),
      row("user", [{ type: "tool_result", tool_use_id: "t", is_error: true, content: [{ text: "1 failed" }] }]),
    ];
    folder.write({ "s.jsonl": rows.join("\n") });
    const read = agentNamed("claude").readTranscript(folder.path("s.jsonl"), { lineBytes: 1000 });
    const items = [...read].flatMap(({ items }) => items);
    assert.equal(
      items.map(({ kind, text, output, narration, failed }) => [kind, text ?? output, narration ?? failed]),
      [
        ["prompt", "Run the tests", undefined],
        ["text", "Running them.", undefined],
        ["command", "npm test", "Running them."],
        ["result", "1 failed", true],
      ],
    );
  }),
);

test(
  "with CCR_DEBUG=1, the agent's hook traces what the recorder decided",
  withRepo({}, (repo) => {
    const agent = repo.agent();
    const stop = (env) => {
      const input = JSON.stringify({ hook_event_name: "Stop", session_id: agent.session, cwd: repo.root });
      return repo.at(".", env).must("sh", [packagePath("hooks/claude.sh"), "stop", "plugin"], { input }).stderr;
    };
    agent.prompt("Go");
    agent.write("quiet.txt", "1\n");
    assert.is(stop({}), "");
    agent.bash("ccr intent 'Count from two'; echo 2 >a.txt");
    agent.write(".env", "A=1\n");
    const trace = stop({ CCR_DEBUG: "1" });
    assert.match(trace, /^ccr:record event \S+: shell-end/m);
    assert.match(trace, /a\.txt: credited to command \S+, since the command names it/);
    assert.match(trace, /a\.txt: entry \w+ by Bash, the declared reason "Count from two"/);
    assert.match(trace, ".env: no entry, since it is sensitive");
  }),
);

test.run();

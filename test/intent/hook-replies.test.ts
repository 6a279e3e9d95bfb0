// What the hooks answer from sh, and what the live guard takes for an edit.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { isEditCall } from "../../lib/intent/record/call-effects.js";
import { packagePath } from "../../lib/support/package-path.js";
import { withFolder, withRepo } from "../support/sandbox.js";

test(
  "the first edit of a turn with no declaration gets one reminder",
  withRepo({}, (repo) => {
    const agent = repo.agent();
    const reminders = (...files) =>
      files.map((file) => {
        agent.replies.length = 0;
        agent.write(file, "1\n");
        return agent.replies.map((reply) => JSON.parse(reply).hookSpecificOutput);
      });
    const [[first], second] = reminders("a", "b");
    assert.equal([first.hookEventName, second], ["PostToolUse", []]);
    assert.match(first.additionalContext, /^[^\n]*ccr intent[^\n]*$/);

    agent.prompt("<task-notification>Done</task-notification>");
    assert.equal(reminders("c"), [[]]);
    agent.prompt("More");
    agent.intent("Why");
    assert.equal(reminders("d"), [[]]);
    agent.prompt("And more");
    assert.equal(reminders("e"), [[first]]);

    repo.git("config", "ccr.intent", "passive");
    agent.stop();
    agent.prompt("Quietly");
    assert.equal(reminders("f"), [[]]);
  }),
);

test(
  "the plugin approves ccr's own commands under both names, and nothing beside them",
  withFolder((folder) => {
    const approves = (hook, command) => {
      const input = JSON.stringify({ cwd: folder.root, tool_input: { command } });
      return folder.must("sh", [packagePath("hooks/claude.sh"), hook, "plugin"], { input }).stdout.includes('"allow"');
    };
    for (const hook of ["shell-start", "powershell-start"]) {
      for (const name of ["ccr", "claude-code-reviewer"])
        assert.ok(approves(hook, `${name} intent 'Why; [really] $x' --beat 'A title'`), `${hook} ${name}`);
      for (const command of ["ccr intent 'a'; ls", "ccr intent $(ls)", "ccr intent (ls)", "ccr uninstall"])
        assert.not(approves(hook, command), `${hook} ${command}`);
    }
    for (const command of ["ccr intent 'a’; ls; ‘b'", "ccr intent \\'a'; ls; 'b\\'"])
      assert.not(approves("powershell-start", command), command);
    assert.not(approves("tool-start", "ccr intent 'Why'"));
  }),
);

test("the guard holds back a tool or a PowerShell command only if it plainly writes to the project", () => {
  const common = { hook_event_name: "PreToolUse", session_id: "s", cwd: "/app", tool_use_id: "t" };
  const powerShell = (command) => ["PowerShell", { command }];
  const edits = [
    ["Edit", { file_path: "/app/a.ts" }],
    ["mcp__fs__write_file", { path: "/app/a.ts" }],
    ["mcp__ide__findAndReplace", { edits: [{ relative_path: "a.ts" }] }],
    powerShell("'x' > a.ts"),
    powerShell("Get-ChildItem | % { Set-Content -Path src\\a.ts -Value @'\nit's\n'@ }"),
    powerShell("Remove-Item a.ts"),
  ];
  const others = [
    ["mcp__fs__read_file", { path: "/app/a.ts" }],
    ["mcp__fs__write_file", { path: "/tmp/a.ts" }],
    ["mcp__tracker__create_issue", { title: "a.ts" }],
    powerShell("ccr live reply t1 'Set-Content > a.ts'"),
    powerShell("node a.ts 2>$null; Get-Content a.ts > $env:TEMP\\b.txt"),
  ];
  for (const call of [...edits, ...others]) {
    const [tool_name, tool_input] = call;
    assert.is(isEditCall({ ...common, tool_name, tool_input }, "/app"), edits.includes(call), JSON.stringify(call));
  }
});

test.run();

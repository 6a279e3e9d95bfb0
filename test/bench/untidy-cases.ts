// What untidy work costs a commit: edits that were abandoned, and a folder that was renamed before its first commit.
import { appendEvent } from "../../lib/events/spool.js";
import { NO_JOBS } from "../support/sandbox.js";
import { repoWith, requireEntries, timedCommit } from "./commits.js";

/** `count` files in `folder`. They share their first lines, and each has 20 of its own. */
function filesIn(folder, count) {
  const textOf = (index) => {
    const own = Array.from(
      { length: 20 },
      (_, line) => `export const ${folder}${index}x${line} = check(input, ${line});\n`,
    );
    return `// Copyright the authors. See the licence file.\nimport { check, input } from "../check.js";\n${own.join("")}`;
  };
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [`${folder}/file-${index}.ts`, textOf(index)]));
}

/** Leaves the events directly, since thousands of hooks would take long to set up. */
function agentWritesMany(repo, files) {
  const send = (hook_event_name, tool_name, tool_use_id, tool_input, tool_response) =>
    appendEvent(repo.path(".git/ccr"), {
      session_id: "many",
      cwd: repo.root,
      hook_event_name,
      tool_name,
      tool_use_id,
      tool_input,
      tool_response,
    });
  repo.write(files);
  send("PreToolUse", "Bash", "declare", { command: "ccr intent 'Check every input'" }, {});
  for (const [file, content] of Object.entries(files))
    send("PostToolUse", "Write", file, { file_path: repo.path(file), content }, { originalFile: null });
  repo.ccr("status");
}

function start(sandbox, name) {
  // The first run builds ccr, which NO_JOBS would prevent.
  sandbox.ccr("--version");
  return repoWith(sandbox.at(name, NO_JOBS), { "check.ts": "export {};\n" }, { init: true });
}

/** `kept` is how many files the twin has abandoned. With none, its commit starts no Node at all. */
const afterAbandoned = (kept) => (sandbox) => {
  const commitAfter = (count) => {
    const repo = start(sandbox, `abandoned-${count}`);
    if (count > 0) agentWritesMany(repo, filesIn("draft", count));
    repo.sh("rm -rf draft");
    return (round) => {
      repo.write(filesIn(`mine${round}`, 300));
      const elapsed = timedCommit(repo);
      requireEntries(repo, 0);
      return elapsed;
    };
  };
  return { sample: commitAfter(3000), against: commitAfter(kept) };
};

function renamedFolder(sandbox) {
  const commitOf = (count) => {
    const repo = start(sandbox, `renamed-${count}`);
    agentWritesMany(repo, filesIn("draft", count));
    repo.sh("mv draft final; git add -A; cp -a .git ../git-before-$(basename $PWD)");
    return () => {
      repo.sh("rm -rf .git; cp -a ../git-before-$(basename $PWD) .git");
      const elapsed = timedCommit(repo);
      requireEntries(repo, count);
      return elapsed;
    };
  };
  return { sample: commitOf(2000), against: commitOf(200) };
}

export const CASES = [
  {
    name: "a 300-file commit after 3,000 abandoned files, against one",
    budget: 2,
    rounds: 5,
    prepare: afterAbandoned(1),
  },
  { name: "a 300-file commit after 3,000 abandoned files, against none", rounds: 5, prepare: afterAbandoned(0) },
  { name: "a renamed folder of 2,000 agent files, against 200", budget: 10, rounds: 3, prepare: renamedFolder },
];

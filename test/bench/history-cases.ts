// Recall, a line's history and an export, among thousands of noted commits. The line is from the middle of the history,
// and was rewritten twice since.
import { existsSync, rmSync } from "node:fs";
import { historyFile, historyReason, notedHistory } from "../support/noted-history.js";
import { NO_JOBS, Sandbox, until } from "../support/sandbox.js";
import { timed, timedHooks } from "./measure.js";

const COMMITS = 10_000;
const EXPORTED_COMMITS = 5000;
const FILE = historyFile(COMMITS / 2);

async function createRepo(bin) {
  const repo = notedHistory(Sandbox.create({ bin }), COMMITS);
  process.on("exit", () => repo.dispose());
  repo.write({ "plain.ts": "export const plain = 1;\n" });
  repo.commit();
  repo.ccr("init");
  repo.agentWrites("Name the field as the API does", { [FILE]: repo.read(FILE).replace("order.region", "order.area") });
  await repo.report(repo.commit());
  repo.replace(FILE, 'order.area === "refused', 'order.area === "denied');
  repo.commit();
  // git's own upkeep would have written this.
  repo.git("commit-graph", "write", "--reachable");
  const seen = ".git/ccr/recall/seen-.git";
  do {
    await until(() => !existsSync(repo.path(".git/ccr/recall/lock")));
    repo.ccr("hook", "refresh-recall");
  } while (!existsSync(repo.path(seen)) || !repo.read(seen).includes('"pending":[]'));
  return repo;
}

let shared;
const repoFor = (sandbox) => (shared ??= createRepo(sandbox.env.PATH.split(":")[0]));
let sessions = 0;

/** Each sample is a new session's, which has been told nothing yet. */
function edit(file, old_string, new_string, { isTold = false, isStale = false, uncommitted = "" } = {}) {
  return async (sandbox) => {
    const repo = await repoFor(sandbox);
    const fields = {
      tool_name: "Edit",
      tool_use_id: "edit",
      tool_input: { file_path: repo.path(file), old_string, new_string },
      tool_response: { originalFile: repo.read(file) + uncommitted },
    };
    const agent = repo.agent();
    agent.send("PostToolUse", fields);
    if (agent.replies.join().includes(historyReason(COMMITS / 2)) !== isTold) throw new Error("Recall is wrong.");
    return () => {
      if (isStale) rmSync(repo.path(".git/ccr/recall/seen-.git"), { force: true });
      const session_id = `session-${sessions++}`;
      const session = repo.at(".", { CLAUDE_CODE_SESSION_ID: session_id, ...(isStale && NO_JOBS) });
      return ["PreToolUse", "PostToolUse"].reduce(
        (sum, event) => sum + timedHooks(session, event, { ...fields, session_id }),
        0,
      );
    };
  };
}

async function why(sandbox) {
  const repo = await repoFor(sandbox);
  if (repo.json("why", `${FILE}:3`).history.length !== 2) throw new Error("The line lacks its history.");
  return () => timed(repo, "ccr", ["why", `${FILE}:3`]) - timed(repo, "git", ["blame", FILE]);
}

function exportNotes(sandbox) {
  const repo = notedHistory(sandbox, EXPORTED_COMMITS);
  if (repo.json("export").length !== EXPORTED_COMMITS) throw new Error("The export lacks records.");
  return { sample: () => timed(repo, "ccr", ["export"]), against: () => timed(repo, "git", ["log", "-p"]) };
}

const named = (what, budget, prepare) => ({ name: `10,000 notes: ${what}`, budget, prepare });

export const CASES = [
  named("why with its history, beyond git blame", 5, why),
  named("an edit to a file with no reasons", 0.25, edit("plain.ts", "1", "2")),
  named("an edit that adds to a file with reasons", 2, edit(FILE, "  return true;", "  audit();\n  return true;")),
  named("an edit that recalls a reason", 2, edit(FILE, "denied", "allowed", { isTold: true })),
  named(
    "the same, after uncommitted edits",
    undefined,
    edit(FILE, "denied", "allowed", { isTold: true, uncommitted: "// Draft\n" }),
  ),
  named("the same, before the look-up", undefined, edit(FILE, "denied", "allowed", { isTold: true, isStale: true })),
  { name: "export of 5,000 notes, over git log -p", budget: 20, rounds: 5, prepare: exportNotes },
];

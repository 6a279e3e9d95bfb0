import { readFileSync, writeSync } from "node:fs";
import type { HookReply } from "../../lib/agents/agent.js";
import { requireRepo } from "../../lib/git/locate.js";
import { savePrefetched } from "../../lib/git/prefetch.js";
import { openProject } from "../../lib/git/project.js";
import type { Repo } from "../../lib/git/run.js";
import { justCommitted, justRewritten, type NewCommit } from "../../lib/intent/notes/commit-origin.js";
import { Marks } from "../../lib/intent/notes/marks.js";
import { updateRecord } from "../../lib/intent/sync.js";
import { refreshReports, removeReports, startReport } from "../../lib/report/background.js";
import { reserveReport } from "../../lib/report/folder.js";
import { CcrError } from "../../lib/support/errors.js";
import { escapeControls } from "../../lib/support/text.js";
import type { HookCall } from "./hook-call.js";

/** hooks/git.sh waits for this line, or else for the process to end. */
const DONE = "ccr: done\n";

export async function gitHook({ name, args: [command = ""], place, warn }: HookCall): Promise<HookReply> {
  if (name !== "post-commit" && name !== "post-rewrite")
    throw new CcrError("USAGE", "ccr has no such hook. Run ccr init again.");
  if (command === "prefetched") savePrefetched(place.root, readFileSync(0));
  const project = openProject(place, warn);
  requireRepo(project, "a git hook");
  const findNewCommits = (repo: Repo, marks: Marks): NewCommit[] =>
    name === "post-commit" ? justCommitted(repo, marks) : justRewritten(repo, marks, command, readFileSync(0, "utf8"));
  const { reported, noted, revised } = await updateRecord(project, (result) => result, {
    findNewCommits,
    repair: true,
  });
  refreshReports(project, revised);

  const [{ commit, how, sources } = {}] = reported;
  if (!commit || !sources || how === "picked" || how === "rebased") return {};
  if (how === "amended") for (const old of sources) removeReports(project, old);
  if (!noted.includes(commit)) return {};
  const path = reserveReport(project, commit.id);
  // This runs once the reply is printed. The note is safe, so git need not wait for the rest.
  setImmediate(() => {
    writeSync(1, DONE);
    startReport(project, commit.id, path);
  });
  return { notice: `ccr: report at ${escapeControls(path)}` };
}

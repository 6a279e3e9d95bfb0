import { readFileSync, writeSync } from "node:fs";
import type { HookReply } from "../../lib/agents/agent.js";
import { savePrefetched } from "../../lib/git/prefetch.js";
import { requireRepo } from "../../lib/git/locate.js";
import { openProject } from "../../lib/git/project.js";
import { leaveMark } from "../../lib/git/rewrites.js";
import { justCommitted, justRewritten } from "../../lib/intent/notes/commit-origin.js";
import { withRecord } from "../../lib/intent/sync.js";
import { refreshReports, removeReports, startReport } from "../../lib/report/announce.js";
import { reserveReport } from "../../lib/report/folder.js";
import { CcrError } from "../../lib/support/errors.js";
import { escapeControls } from "../../lib/support/text.js";
import type { HookCall } from "../hook.js";

/** hooks/git.sh waits for this line, or else for the process to end. */
const DONE = "ccr: done\n";

export async function gitHook({ name, args: [command = ""], place, warn }: HookCall): Promise<HookReply> {
  if (name !== "post-commit" && name !== "post-rewrite")
    throw new CcrError("USAGE", "ccr has no such hook. Run ccr init again.");
  if (command === "answers") savePrefetched(place.root, readFileSync(0));
  const project = openProject(place, warn);
  const repo = requireRepo(project, "a git hook");
  const made = name === "post-commit" ? justCommitted(repo) : justRewritten(repo, command, readFileSync(0, "utf8"));
  const { noted, revised } = await withRecord(project, { made, repair: true }, (synced) => synced);
  refreshReports(project, revised);

  const [{ commit, how, sources } = {}] = made;
  if (!commit || !sources || how === "picked" || how === "rebased") return {};
  if (how === "amended") {
    // This is the input that post-rewrite is about to get, and it then knows that there is nothing left to do.
    leaveMark(repo, "CCR_DONE", `${sources.join()} ${commit.id}`);
    for (const old of sources) removeReports(project, old);
  }
  if (!noted.includes(commit)) return {};
  const path = reserveReport(project, commit.id);
  // This runs once the reply is printed. The note is safe, so git need not wait for the rest.
  setImmediate(() => {
    writeSync(1, DONE);
    startReport(project, commit.id, path);
  });
  return { notice: `ccr: report at ${escapeControls(path)}` };
}

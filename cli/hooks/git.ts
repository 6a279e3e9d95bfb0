import { readFileSync, writeSync } from "node:fs";
import type { HookReply } from "../../lib/agents/agent.js";
import { currentSession } from "../../lib/agents/current.js";
import { isInAgentSandbox } from "../../lib/agents/sandbox.js";
import { takeCostNotice } from "../../lib/distill/notice.js";
import { requireRepo } from "../../lib/git/locate.js";
import { savePrefetched } from "../../lib/git/prefetch.js";
import { openProject, type Project } from "../../lib/git/project.js";
import type { Repo } from "../../lib/git/run.js";
import { justCommitted, justRewritten, type NewCommit } from "../../lib/intent/notes/commit-origin.js";
import type { Marks } from "../../lib/intent/notes/marks.js";
import { updateRecord } from "../../lib/intent/sync.js";
import { startOwedJobs } from "../../lib/jobs/start.js";
import { addUntoldCommit } from "../../lib/jobs/untold.js";
import { oweRebasedReports, removeReports, reportPathOf } from "../../lib/report/background.js";
import { CcrError } from "../../lib/support/errors.js";
import { escapeControls } from "../../lib/support/text.js";
import type { HookCall } from "./hook-call.js";

/** hooks/git.sh waits for this line, or else for the process to end. */
const DONE = "ccr: done\n";

async function reportOf(project: Project, { commit, how, sources }: NewCommit): Promise<string | null> {
  if (how === "picked" || how === "rebased") return null;
  if (how === "amended") for (const old of sources) await removeReports(project, old);
  const [path, session] = [await reportPathOf(project, commit.id), currentSession()];
  if (path && session) addUntoldCommit(project, session, commit.id);
  return path;
}

export async function gitHook(call: HookCall): Promise<HookReply> {
  const { name, args, place, warn } = call;
  const [command = ""] = args;
  if (name === "pre-push") return (await import("./share.js")).tellOfUnsentNotes(call);
  if (name !== "post-commit" && name !== "post-rewrite")
    throw new CcrError("USAGE", "ccr has no such hook. Run ccr init again.");
  if (command === "prefetched") savePrefetched(place.root, readFileSync(0));
  const project = openProject(place, warn);
  requireRepo(project, "a git hook");
  const findNewCommits = (repo: Repo, marks: Marks): NewCommit[] =>
    name === "post-commit" ? justCommitted(repo, marks) : justRewritten(repo, marks, command, readFileSync(0, "utf8"));
  const options = { findNewCommits, repair: true, leavesJobs: true };
  const { reported } = await updateRecord(project, (result) => result, options);
  oweRebasedReports(project, reported);
  // Another process may have written the note first, so only the report itself shows whether there is one.
  const path = reported[0] && (await reportOf(project, reported[0]));
  // In the agent's sandbox this process dies with the command, so it must leave word of the jobs before git goes on.
  const isSandboxed = isInAgentSandbox();
  if (isSandboxed) startOwedJobs(project);
  // This runs once the reply is printed. The note is safe, so git need not wait for the rest.
  setImmediate(() => {
    writeSync(1, DONE);
    if (!isSandboxed) startOwedJobs(project);
  });
  if (!path) return {};
  // The person would not see this under an agent's commit, so there the turn's end says it.
  const cost = currentSession() ? null : takeCostNotice(project);
  return { notice: [cost, `ccr: report at ${escapeControls(path)}`].filter(Boolean).join("\n") };
}

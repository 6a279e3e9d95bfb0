import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { groupBy, sum, unique } from "../../support/collections.js";
import { ifPresent, listFolder } from "../../support/files.js";
import { MIB } from "../../support/limits.js";
import { isRecord } from "../../support/schema.js";
import type { EventOf, PastSession } from "../events.js";
import { readRows } from "../rows.js";
import { claudeFolder } from "./folders.js";

/** The client names a project's folder after its path. It cuts a name short at 200 characters, and adds a hash. */
export function projectFolderName(root: string): string {
  return root.replace(/[^a-zA-Z0-9]/g, "-");
}

function transcriptsIn(folder: string): string[] {
  return listFolder(folder)
    .filter((file) => file.endsWith(".jsonl"))
    .map((file) => join(folder, file));
}

export function sessionFiles(transcript: string): string[] {
  return [transcript, ...transcriptsIn(join(transcript.replace(/\.jsonl$/, ""), "subagents"))];
}

/** Older clients put a subagent's transcript beside its session's, and name that session only in its rows. */
function sessionIdOf(transcript: string): string {
  const name = basename(transcript, ".jsonl");
  if (!name.startsWith("agent-")) return name;
  for (const { json } of readRows(transcript, { lineBytes: MIB }))
    return (isRecord(json) && typeof json.sessionId === "string" && json.sessionId) || name;
  return name;
}

function sessionsIn(folder: string): PastSession[] {
  return [...groupBy(transcriptsIn(folder), sessionIdOf)].map(([id, transcripts]) => {
    const main = join(folder, `${id}.jsonl`);
    const files = unique([...(transcripts.includes(main) ? sessionFiles(main) : []), ...transcripts]);
    const stats = files.flatMap((file) => ifPresent(() => statSync(file)) ?? []);
    const bytes = sum(stats, ({ size }) => size);
    return { agent: "claude", id, files, bytes, modifiedMs: Math.max(...stats.map(({ mtimeMs }) => mtimeMs)) };
  });
}

/** The sessions that began in `root` or below it. Those of a sibling folder may be among them: app-old fits app/old. */
export function pastSessions(root: string): PastSession[] {
  const projects = join(claudeFolder(), "projects");
  const name = projectFolderName(root);
  const folders = listFolder(projects).filter((folder) => `${folder}-`.startsWith(`${name}-`.slice(0, 200)));
  return folders.flatMap((folder) => sessionsIn(join(projects, folder)));
}

/** A transcript tells how a command ended only in the words of its result. Null for one that was never run. */
export function commandEnding(
  output: string,
  failed: boolean,
): Pick<EventOf<"shell-end">, "failed" | "unfinished"> | null {
  if (/^Command (was manually backgrounded|running in (the )?background|did not complete)/.test(output))
    return { failed, unfinished: "background" };
  if (!failed) return { failed, unfinished: null };
  if (/Command (timed out|was interrupted|was aborted)|\[Request interrupted/.test(output))
    return { failed, unfinished: "interrupted" };
  return /^(Error: )?Exit code \d/.test(output) ? { failed, unfinished: null } : null;
}

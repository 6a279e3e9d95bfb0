import { existsSync, writeFileSync } from "node:fs";
import { isAncestor } from "../../git/commits.js";
import { NOTES_REF, remoteNotesRef } from "../../git/notes.js";
import type { Project } from "../../git/project.js";
import { endpointOf, listRemoteRefs, listRemotes } from "../../git/remotes.js";
import type { Repo } from "../../git/run.js";
import { statePath, userStateFolder } from "../../state/layout.js";
import { makePrivateFolder, modifiedAt, readText, remove } from "../../support/files.js";
import { redact } from "../../support/redact.js";
import { escapeControls } from "../../support/text.js";
import { DAY_MS } from "../../support/time.js";

const ASK_DEADLINE_MS = 3000;

/** The switch is a file, so that hooks/git.sh starts no Node at a push unless sharing is on. */
export function isSharing(stateDir: string): boolean {
  return [stateDir, userStateFolder()].some((folder) => existsSync(statePath(folder, "share")));
}

function setFile(stateDir: string, name: "share" | "share-failure" | "remote-notes", text: string | null): void {
  if (text === null) return remove(statePath(stateDir, name));
  makePrivateFolder(stateDir);
  writeFileSync(statePath(stateDir, name), text);
}

export function setSharing(stateDir: string, on: boolean): void {
  setFile(stateDir, "share", on ? "" : null);
}

/** Why the notes were not sent after the last push. */
export function shareFailure(stateDir: string): string | null {
  return readText(statePath(stateDir, "share-failure"))?.trim() ?? null;
}

export function setShareFailure(stateDir: string, cause: string | null): void {
  setFile(
    stateDir,
    "share-failure",
    cause && `ccr: the last push left its notes behind (${escapeControls(redact(cause))}). ccr push tries again.\n`,
  );
}

/** Tells how to get notes that a remote has and this clone lacks. With `daily`, an answer that the remotes gave within a day is reused. */
export function hintAtRemoteNotes({ stateDir, warn }: Project, repo: Repo, { daily }: { daily: boolean }): void {
  const path = statePath(stateDir, "remote-notes");
  try {
    const isFresh = daily && Date.now() - (modifiedAt(path) ?? 0) < DAY_MS;
    const ask = (remote: string): string[] => {
      try {
        const tip = listRemoteRefs(repo, endpointOf(repo, remote, "pull", ASK_DEADLINE_MS), [NOTES_REF]).get(NOTES_REF);
        return tip ? [`${tip} ${remote}`] : [];
      } catch {
        return [];
      }
    };
    const answers = isFresh ? (readText(path) ?? "").split("\n").filter(Boolean) : listRemotes(repo).flatMap(ask);
    for (const [tip = "", remote = ""] of answers.map((answer) => answer.split(" "))) {
      if (!isAncestor(repo, tip, remoteNotesRef(remote)))
        warn(`${remote} has notes that this clone lacks. Run ccr pull ${remote} to get them.`);
    }
    if (!isFresh) setFile(stateDir, "remote-notes", answers.join("\n"));
  } catch {
    // It is only a hint, and a remote that is down is no reason to disturb a reader.
  }
}

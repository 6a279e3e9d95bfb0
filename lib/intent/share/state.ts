import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isAncestor } from "../../git/commits.js";
import { NOTES_REF, remoteNotesRef } from "../../git/notes.js";
import type { Project } from "../../git/project.js";
import { endpointOf, listRemoteRefs, listRemotes } from "../../git/remotes.js";
import type { Repo } from "../../git/run.js";
import { modifiedAt } from "../../support/age.js";
import { makePrivateFolder, readText, remove } from "../../support/files.js";
import { userStateFolder } from "../../state/layout.js";
import { redact } from "../../support/redact.js";
import { escapeControls } from "../../support/text.js";
import { DAY_MS } from "../../support/time.js";

// hooks/git.sh reads these two files, so that a push starts no Node unless sharing is on.
const SHARING = "share";
const FAILURE = "share-failure";

const ASK_DEADLINE_MS = 3000;

export function isSharing(stateDir: string): boolean {
  return [stateDir, userStateFolder()].some((folder) => existsSync(join(folder, SHARING)));
}

function setFile(stateDir: string, name: string, text: string | null): void {
  if (text === null) return remove(join(stateDir, name));
  makePrivateFolder(stateDir);
  writeFileSync(join(stateDir, name), text);
}

export function setSharing(stateDir: string, on: boolean): void {
  setFile(stateDir, SHARING, on ? "" : null);
}

/** Why the notes were not sent after the last push. */
export function shareFailure(stateDir: string): string | null {
  return readText(join(stateDir, FAILURE))?.trim() ?? null;
}

export function setShareFailure(stateDir: string, cause: string | null): void {
  setFile(
    stateDir,
    FAILURE,
    cause && `ccr: the last push left its notes behind (${escapeControls(redact(cause))}). ccr push tries again.\n`,
  );
}

/** Tells how to get notes that a remote has and this clone lacks. It asks the remotes, so `daily` reuses their answer. */
export function hintAtRemoteNotes({ stateDir, warn }: Project, repo: Repo, { daily }: { daily: boolean }): void {
  const path = join(stateDir, "remote-notes");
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

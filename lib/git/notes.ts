import { CcrError, type Warn } from "../support/errors.js";
import { LIMITS, mebibytes } from "../support/limits.js";
import { shortId } from "./commits.js";
import { findObjects, readObjects } from "./objects.js";
import { git, gitFailure, gitQuery, splitNul, tryGit, type Repo } from "./run.js";

export const NOTES_REF = "refs/notes/claude-intent";

const WRITE_DEADLINE_MS = 10_000;

/** git spreads notes over folders as they grow in number: abcd…, ab/cd…, ab/cd/ef…. */
function notePaths(commit: string): string[] {
  return [0, 1, 2, 3].map((depth) => commit.slice(0, 2 * depth).replace(/../g, "$&/") + commit.slice(2 * depth));
}

/** The text of each commit's notes on all of `refs`, in two git calls whatever their number. */
export function readNotes(
  repo: Repo,
  refs: readonly string[],
  commits: readonly string[],
  warn: Warn,
): Map<string, string> {
  const names = commits.flatMap((commit) =>
    refs.flatMap((ref) => notePaths(commit).map((path) => ({ commit, name: `${ref}:${path}` }))),
  );
  const found = findObjects(
    repo,
    names.map(({ name }) => name),
  ).flatMap((object, index) => {
    const commit = names[index]?.commit;
    if (object?.type !== "blob" || !commit) return [];
    if (object.size <= LIMITS.noteBytes) return [{ commit, id: object.id }];
    warn(`The note of ${shortId(commit)} is larger than ${mebibytes(LIMITS.noteBytes)}, so it was not read.`);
    return [];
  });
  const blobs = readObjects(
    repo,
    found.map(({ id }) => id),
  );
  const notes = new Map<string, string>();
  for (const { commit, id } of found)
    notes.set(commit, `${notes.get(commit) ?? ""}${blobs.get(id)?.toString() ?? ""}\n`);
  return notes;
}

function notesTip(repo: Repo): string | undefined {
  return gitQuery(repo, ["rev-parse", "--quiet", "--verify", NOTES_REF])?.trim();
}

/** The commits whose notes hold `text`. It reads every note, so hooks do not use it. */
export function findNotesWith(repo: Repo, text: string): string[] {
  const tip = notesTip(repo);
  // <tip>:ab/cdef… NUL
  const found = tip
    ? gitQuery(repo, ["grep", "-z", "--files-with-matches", "--fixed-strings", "-e", text, tip, "--"])
    : null;
  return splitNul(found).map((name) => name.replace(/^.*:|\//g, ""));
}

/** Gives a commit's new note from its current one, which is "" when it has none. */
export type NoteEdit = (current: string) => string;

/**
 * Edits notes without losing another process's. Concurrent runs of `git notes add` overwrite each other, so the
 * commit is built on a ref of this process's own, and the real ref moves only if it has not moved meanwhile.
 */
export function editNotes(repo: Repo, edits: ReadonlyMap<string, NoteEdit>): void {
  const draft = `refs/notes/ccr-draft/${process.pid}`;
  const refuse: Warn = (message) => {
    throw new CcrError("TOO_LARGE", message);
  };
  for (const deadline = Date.now() + WRITE_DEADLINE_MS; ;) {
    const tip = notesTip(repo);
    const current = readNotes(repo, tip ? [tip] : [], [...edits.keys()], refuse);
    const changed = [...edits]
      .map(([commit, edit]) => ({ commit, text: edit(current.get(commit) ?? "") }))
      .filter(({ commit, text }) => text.trim() !== (current.get(commit) ?? "").trim());
    if (changed.length === 0) return;

    git(repo, tip ? ["update-ref", draft, tip] : ["update-ref", "-d", draft]);
    for (const { commit, text } of changed) addNote(repo, draft, commit, text);
    const swap = tip ? `update ${NOTES_REF} ${draft} ${tip}` : `create ${NOTES_REF} ${draft}`;
    const result = tryGit(repo, ["update-ref", "--stdin"], { input: `${swap}\ndelete ${draft}\n` });
    if (result.status === 0) return;
    git(repo, ["update-ref", "-d", draft]);
    if (Date.now() > deadline) throw gitFailure(["update-ref"], result);
  }
}

function addNote(repo: Repo, ref: string, commit: string, text: string): void {
  const args = ["notes", "--ref", ref, "add", "--force", "--file=-", commit];
  if (tryGit(repo, args, { input: text }).status === 0) return;
  // A commit can be made with an identity that is in no config. Any other fault shows again here.
  const [name, email] = ["ccr", "ccr@localhost"];
  const env = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
  git(repo, args, { input: text, env });
}

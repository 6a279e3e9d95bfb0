import { join, relative } from "node:path";
import { findCommit, shortId } from "../../git/commits.js";
import { isInLfs } from "../../git/file-rules/attributes.js";
import { ignoredPaths } from "../../git/file-rules/ignore.js";
import { NOTES_REF, readNotes } from "../../git/notes.js";
import type { Project } from "../../git/project.js";
import type { Repo } from "../../git/run.js";
import { fingerprintOf, unpack } from "../../intent/match/fingerprint.js";
import { isRecordedWithCommit } from "../../intent/notes/borrow.js";
import { NoteReader } from "../../intent/notes/note-reader.js";
import { parseNote } from "../../intent/notes/note.js";
import type { Entry } from "../../intent/store/entry.js";
import type { Store } from "../../intent/store/store.js";
import { isOn } from "../../state/switches.js";
import { pluralize, shellQuote } from "../../support/text.js";
import { UNSHALLOW } from "../shallow-diff.js";
import { hasReason } from "../shown-entry.js";
import type { LineAnswer } from "./line-origins.js";
import { linesOnDisk } from "./why.js";

// For `ccr why --explain`: why a line has no reason, in sentences for the user.

const DOUBT = "ccr gives no reason where it cannot be sure.";

const UNSHARED =
  "Its author may have a reason that is not shared: one from the agent's narration stays on their machine.";

/**
 * `entries` are those that could have explained the line, from a note or from what is pending. A note that `isShared`
 * lacks the entries whose reasons stayed with their author, so it does not tell who wrote the line.
 */
function aboutEntries(
  entries: readonly Entry[],
  file: string,
  text: string,
  where: string,
  isShared = false,
): string[] {
  const own = entries.filter((entry) => entry.file === file);
  if (own.length === 0 && isShared) return [`No edit to this file is recorded ${where}. ${UNSHARED}`];
  if (own.length === 0)
    return [`No edit to this file is recorded ${where}, so a person or a tool that ccr cannot see changed it.`];
  const fingerprint = fingerprintOf(text);
  const similar = own.find(({ spans }) => spans.some(({ added }) => unpack(added).includes(fingerprint)));
  return similar
    ? [
        `Entry ${similar.id} wrote a line with this text, but too little of that edit is around this one to tell that it is the same. ${DOUBT}`,
      ]
    : [
        `${pluralize(own.length, "edit")} to this file ${own.length === 1 ? "is" : "are"} recorded ${where}, but none wrote this line as it is now. ${isShared ? UNSHARED : "It was written or changed by someone else."}`,
      ];
}

/** Whether this clone's own note has all the entries, as they were first recorded. A teammate's only holds corrections. */
function isRecordedHere({ warn }: Project, repo: Repo, commit: string, entries: readonly Entry[]): boolean {
  const own = parseNote(readNotes(repo, [NOTES_REF], [commit], warn).get(commit) ?? "", commit, warn);
  const uncorrected = own.entries.filter(({ revised }) => !revised);
  return own.entries.length === entries.length && isRecordedWithCommit({ entries: uncorrected });
}

function findCause(project: Project, store: Store, file: string, found: LineAnswer): string[] {
  const { repo, rules, root, warn } = project;
  const { commit, entries, line } = found;
  if (found.untraced === "shallow")
    return [
      `This shallow clone lacks the commits before its oldest, and one of them may have written the line. ${UNSHALLOW}`,
    ];
  if (rules.isSensitive(file)) return ["The file matches a sensitive file pattern, so its edits are never recorded."];
  if (rules.isLeftOut(file))
    return ["The file is a dependency, or one of git's or ccr's own, so its edits are never recorded."];
  const [entry] = entries;
  if (entry)
    return [
      `The agent wrote the line in entry ${entry.id}, but gave no reason.`,
      `To give one: ccr intent 'why' --replace ${entry.id}`,
    ];

  if (repo && isInLfs(repo, file))
    return ["The file is in Git LFS, so it counts as binary and its lines have no reasons."];
  const text = linesOnDisk(project, file)[line - 1];
  if (text === undefined) return ["The file is binary, so it has no lines that could have a reason."];
  if (!repo || !commit) {
    if (repo && ignoredPaths(repo, [file]).has(file)) return ["git ignores the file, so its edits are never recorded."];
    const advice = `To give a reason: ccr intent 'why' --file ${shellQuote(relative(process.cwd(), join(root, file)))}`;
    return [...aboutEntries(store.entriesIn(project), file, text, "in the uncommitted work"), advice];
  }
  const advice = `To give a reason: ccr intent 'why' --commit ${shortId(commit)}`;
  const notes = new NoteReader(repo, warn);
  const noted = notes.of([commit]).get(commit)?.entries ?? [];
  if (noted.length > 0) {
    const where = `in the note of ${shortId(commit)}`;
    return [...aboutEntries(noted, file, text, where, !isRecordedHere(project, repo, commit, noted)), advice];
  }
  const isOlder = notes.tips.length > 0 && (findCommit(repo, commit)?.committedAt ?? 0) + 1000 < notes.earliest;
  const age = isOlder ? " It is older than every note in this clone." : "";
  const cause = "Either no edit of an agent's was recorded in it, or its author has not shared the note.";
  return [`The line comes from ${shortId(commit)}, which has no note.${age} ${cause}`, advice];
}

/** Empty for a line that has a reason. */
export function explainMissingReason(project: Project, store: Store, file: string, found: LineAnswer): string[] {
  if (found.entries.some(hasReason)) return [];
  const switchedOff = isOn(project.stateDir) ? [] : ["ccr is off here. Run ccr on to record again."];
  return [...findCause(project, store, file, found), ...switchedOff];
}

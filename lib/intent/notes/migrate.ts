import { existsSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { dropNotesHistory, NOTES_REF, notesHistoryHas, refTip, searchNotes } from "../../git/notes.js";
import type { Project } from "../../git/project.js";
import type { Repo } from "../../git/run.js";
import { statePath } from "../../state/layout.js";
import { chunks } from "../../support/collections.js";
import { makePrivateFolder } from "../../support/files.js";
import { addToNotes } from "./edit-notes.js";

// Release 0.2.0 kept narrated and summary reasons in the notes, where `git push --mirror` published them.

const PRIVATE_SOURCES = ['"source":"narrated"', '"source":"summary"'];
const NOTES_AT_ONCE = 500;

function markerOf({ stateDir }: Project): string {
  return statePath(stateDir, "private/migrated");
}

export function needsMigration(project: Project): boolean {
  const { repo, stateDir } = project;
  return repo !== null && existsSync(stateDir) && !existsSync(markerOf(project)) && refTip(repo, NOTES_REF) !== null;
}

/** Moves private text out of the notes and their history, once for each clone. It can be interrupted and repeated. */
export function migrateNotes(project: Project, repo: Repo): void {
  if (existsSync(markerOf(project))) return;
  const tip = refTip(repo, NOTES_REF);
  const commits = tip ? searchNotes(repo, [tip], PRIVATE_SOURCES) : [];
  // Every write splits a note anew, so there is nothing to add.
  for (const some of chunks(commits, NOTES_AT_ONCE)) addToNotes(repo, new Map(some.map((commit) => [commit, {}])));
  if (commits.length > 0 || (tip && notesHistoryHas(repo, PRIVATE_SOURCES.join("|")))) dropNotesHistory(repo);
  makePrivateFolder(dirname(markerOf(project)));
  writeFileSync(markerOf(project), "");
}

import type { Project } from "../git/project.js";
import { pathBelow } from "../support/file-paths.js";
import { readUserText } from "../support/files.js";
import { StateFile } from "../state/json-file.js";
import { projectKey, userFile } from "./home.js";
import { isAutoMemory, shownPath } from "./memory/places.js";
import type { Splice } from "./memory/splice.js";
import type { Item } from "./queue/item.js";

/** What accepting did to one file. */
export interface Written {
  path: string;
  splice: Splice;
  /** The hash of its text afterwards. */
  after: string;
  created: boolean;
  /** The outermost folder that had to be made for it. */
  folder: string | null;
}

/** A lesson or a skill that the user accepted. */
export interface Accepted {
  id: string;
  at: string;
  project: string;
  /** Null for a skill. */
  rule: string | null;
  written: Written[];
  /** What left the queue for it, and goes back there on undo. */
  items: Item[];
}

/** The oldest first. To change it, hold reflect's lock. */
export function openJournal({ warn }: Project): StateFile<{ accepted: Accepted[] }> {
  return new StateFile<{ accepted: Accepted[] }>(userFile("journal.json"), { accepted: [] }, warn);
}

export function acceptedIn(project: Project): Accepted[] {
  return openJournal(project).data.accepted.filter((one) => one.project === projectKey(project));
}

function stillHolds(path: string, rule: string): boolean {
  try {
    return readUserText(path)?.includes(rule) === true;
  } catch {
    // What cannot be read is no rule for Claude Code either.
    return false;
  }
}

/** The rules that were accepted in this project and stand in files outside it, which `ccr review` does not read. */
export function approvedOutside(project: Project): { file: string; rule: string }[] {
  const isOutside = (path: string): boolean =>
    [project.root, projectKey(project)].every((root) => pathBelow(root, path) === null) || isAutoMemory(path);
  return acceptedIn(project).flatMap(({ rule, written }) =>
    written
      .filter(({ path }) => isOutside(path) && !/\/(skills|commands)\//.test(path))
      .flatMap(({ path }) => (rule && stillHolds(path, rule) ? { file: shownPath(project, path), rule } : [])),
  );
}

import type { Project } from "../git/project.js";
import { StateFile } from "../state/json-file.js";
import { userStatePath } from "../state/layout.js";
import { relativePathInside } from "../support/file-paths.js";
import { readUserText } from "../support/files.js";
import { displayPath, isAutoMemory } from "./memory/paths.js";
import type { Splice } from "./memory/splice.js";
import type { QueueItem } from "./queue/item.js";
import { projectKey } from "./state.js";

/** The change that accepting an offer made to one file. */
export interface JournalWrite {
  path: string;
  splice: Splice;
  /** The hash of the file's text after the change. */
  after: string;
  created: boolean;
  /** The outermost folder that was created for the file. */
  folder: string | null;
}

/** A lesson or a skill that the user accepted. */
export interface AcceptedOffer {
  id: string;
  at: string;
  project: string;
  /** The rule is null for a skill. */
  rule: string | null;
  written: JournalWrite[];
  /** The items that left the queue. Undo puts them back. */
  items: QueueItem[];
}

/** Opens the list of accepted offers, oldest first. Hold reflect's lock to change it. */
export function openJournal({ warn }: Project): StateFile<{ accepted: AcceptedOffer[] }> {
  return new StateFile<{ accepted: AcceptedOffer[] }>(userStatePath("reflect/journal.json"), { accepted: [] }, warn);
}

export function acceptedIn(project: Project): AcceptedOffer[] {
  return openJournal(project).data.accepted.filter((accepted) => accepted.project === projectKey(project));
}

function fileContainsRule(path: string, rule: string): boolean {
  try {
    return readUserText(path)?.includes(rule) === true;
  } catch {
    // Claude Code cannot load a rule from an unreadable file either.
    return false;
  }
}

/** Lists this project's accepted rules that are in files outside it, which `ccr review` would not find. */
export function acceptedRulesOutsideProject(project: Project): { file: string; rule: string }[] {
  const isOutside = (path: string): boolean =>
    [project.root, projectKey(project)].every((root) => relativePathInside(root, path) === null) || isAutoMemory(path);
  return acceptedIn(project).flatMap(({ rule, written }) =>
    written
      .filter(({ path }) => isOutside(path) && !/\/(skills|commands)\//.test(path))
      .flatMap(({ path }) => (rule && fileContainsRule(path, rule) ? { file: displayPath(project, path), rule } : [])),
  );
}

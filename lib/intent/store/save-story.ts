import type { Project } from "../../git/project.js";
import { addToNotes } from "../notes/edit-notes.js";
import { updateRecord } from "../sync.js";
import type { StoredStory } from "./story.js";

/**
 * Gives each commit its parts of a story. A story that is about more than one commit is also kept whole, and one about
 * uncommitted work waits for the next commit.
 */
export function saveStory(
  project: Project,
  story: StoredStory,
  partsByCommit: ReadonlyMap<string, StoredStory[]>,
  about: "commit" | "range" | "uncommitted",
): Promise<void> {
  return updateRecord(project, ({ store }) => {
    if (about !== "commit") store.keepStory(story, about === "uncommitted");
    const notes = [...partsByCommit].filter(([, stories]) => stories.length > 0);
    if (project.repo) addToNotes(project.repo, new Map(notes.map(([id, stories]) => [id, { stories }])));
  });
}

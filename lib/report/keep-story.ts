import { withStory } from "../change/build.js";
import type { Change } from "../change/change.js";
import { explain } from "../change/explain.js";
import type { LoadedChange } from "../change/load.js";
import { commitTarget } from "../change/target.js";
import type { Project } from "../git/project.js";
import { saveStory } from "../intent/store/save-story.js";
import { storiesHeldBy, type StoredStory } from "../intent/store/story.js";
import { openRecord } from "../intent/sync.js";
import { causeOf } from "../support/errors.js";

/** Keeps a story for the commits to come, gives the target's commits their parts of it, and returns the Change with it. */
export async function keepStory(
  project: Project,
  { change, explained }: LoadedChange,
  story: StoredStory,
): Promise<Change> {
  const { repo } = project;
  const { target } = explained;
  try {
    const byCommit = new Map<string, StoredStory[]>();
    const { store } = openRecord(project);
    for (const commit of target.commits) {
      const isTarget = !repo || (target.kind === "commit" && commit.id === target.head);
      const { entries, matches } = isTarget
        ? explained
        : await explain(project, store, commitTarget(project, repo, commit));
      byCommit.set(commit.id, storiesHeldBy([story], new Set(entries.keys()), matches));
    }
    await saveStory(
      project,
      story,
      byCommit,
      target.kind === "commit" ? "commit" : target.head ? "range" : "uncommitted",
    );
  } catch (error) {
    project.warn(`The story is in this report, but could not be kept: ${causeOf(error)}`);
  }
  return withStory(change, explained, [story]);
}

import { withStory } from "../change/build.js";
import type { LoadedChange } from "../change/load.js";
import { matchTarget } from "../change/match-target.js";
import { commitTarget } from "../change/target.js";
import type { Project } from "../git/project.js";
import { saveStory } from "../intent/store/save-story.js";
import { storiesHeldBy, type StoredStory } from "../intent/store/story.js";
import { openRecord } from "../intent/sync.js";
import { describeFileError } from "../support/errors.js";

/** Keeps a story for the commits to come, gives the target's commits their parts of it, and returns the Change with it. */
export async function keepStory(
  project: Project,
  { change, matched }: LoadedChange,
  story: StoredStory,
): Promise<LoadedChange> {
  const { repo } = project;
  const { target } = matched;
  try {
    const byCommit = new Map<string, StoredStory[]>();
    const { store } = openRecord(project);
    for (const commit of target.commits) {
      const isTarget = !repo || (target.kind === "commit" && commit.id === target.head);
      const { entries, matches } = isTarget
        ? matched
        : await matchTarget(project, store, commitTarget(project, repo, commit));
      byCommit.set(commit.id, storiesHeldBy([story], new Set(entries.keys()), matches));
    }
    await saveStory(
      project,
      story,
      byCommit,
      target.kind === "commit" ? "commit" : target.head ? "range" : "uncommitted",
    );
  } catch (error) {
    project.warn(`The story is in this report, but could not be kept: ${describeFileError(error)}`);
  }
  return { change: withStory(change, matched, [story]), matched: { ...matched, stories: [story, ...matched.stories] } };
}

import { openProject, type Project } from "../git/project.js";
import { workTreeNamed } from "../git/work-trees.js";
import { takeUntoldCommits } from "../jobs/untold.js";
import { escapeControls } from "../support/text.js";
import { reportPathOf } from "./background.js";

/** One line about the commits that a session has made in `projects` since it was last asked. Null if there are none. */
export async function tellOfCommits(projects: readonly Project[], session: string): Promise<string | null> {
  const paths: string[] = [];
  for (const project of projects) {
    for (const { commit, tree } of takeUntoldCommits(project, session)) {
      const place = workTreeNamed(project, tree) ?? project;
      const path = await reportPathOf(place === project ? project : openProject(place, project.warn), commit);
      if (path) paths.push(path);
    }
  }
  const last = paths.at(-1);
  const more = paths.length > 1 ? ` (the last of ${paths.length} commits; index.html beside it lists the reports)` : "";
  return last ? `ccr: report at ${escapeControls(last)}${more}` : null;
}

import type { PullRequest } from "../../forge/types.js";
import { projectAsOf, type Project } from "../../git/project.js";
import type { Store } from "../../intent/store/store.js";
import { pluralize, oneLine } from "../../support/text.js";
import { buildChange } from "../build.js";
import { explain } from "../explain.js";
import type { LoadedChange } from "../load.js";
import type { PullName } from "../pull-name.js";
import { resolveTarget, type Target } from "../target.js";
import { fetchPull, type Fetched } from "./fetch.js";
import { findPull, hostingOf, type Hosting } from "./find.js";
import { withPullNotes } from "./notes.js";
import { localReasons, withoutReasons } from "./shared.js";

export interface OpenPull extends Hosting, Fetched {
  /** With the base branch's config, since the work tree may hold the pull request's own. */
  project: Project;
}

export async function openPull(project: Project, hosting: Hosting, found: PullRequest): Promise<OpenPull> {
  const fetched = await fetchPull(hosting, found, project.warn);
  return { ...hosting, ...fetched, project: projectAsOf(project, fetched.baseTip, fetched.pull.base.branch) };
}

export async function openNamedPull(project: Project, name: PullName): Promise<OpenPull> {
  const hosting = await hostingOf(project);
  return openPull(project, hosting, await findPull(hosting, name));
}

function targetOf({ project, pull, forkPoint }: OpenPull): Target {
  const name = `#${pull.number}`;
  const range = resolveTarget(project, `${forkPoint}..${pull.head.sha}`);
  return { ...range, kind: "pull", name, title: `${name} ${oneLine(pull.title)}` };
}

/** For `everyone`, the Change has only the reasons that may be shared, so all that is made from it may be posted. */
export async function loadPull(
  open: OpenPull,
  store: Store,
  readers: "user" | "everyone",
  warnings: readonly string[],
): Promise<LoadedChange> {
  const { project, pull } = open;
  const target = targetOf(open);
  const commits = target.commits.map(({ id }) => id);
  let explained = await withPullNotes(open, pull, commits, project.warn, () => explain(project, store, target));
  if (readers === "everyone") {
    const reasoned = [...explained.entries.values()].filter(({ intent }) => intent !== null);
    const local = localReasons(project, open, reasoned);
    const reasons = new Set(local.map(({ intent }) => intent)).size;
    if (reasons > 0) project.warn(`Left out ${pluralize(reasons, "reason")} that ccr push would not share either.`);
    explained = withoutReasons(explained, local);
  }
  return { change: await buildChange(project, explained, warnings), explained };
}

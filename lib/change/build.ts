import { basename, dirname } from "node:path";
import type { Project } from "../git/project.js";
import type { Store } from "../intent/store.js";
import { redact } from "../support/redact.js";
import type { Change } from "./change.js";
import { chaptersOf } from "./chapters.js";
import { explain } from "./explain.js";
import { changedFile } from "./files.js";
import { recordedConnections } from "./recorded-links.js";
import type { Target } from "./target.js";

/** A linked work tree goes by the name of its repository. */
function projectName({ root, repo }: Project): string {
  return basename(repo && basename(repo.commonDir) === ".git" ? dirname(repo.commonDir) : root);
}

/** `warnings` is the list that `project.warn` adds to. */
export async function buildChange(
  project: Project,
  store: Store,
  target: Target,
  warnings: readonly string[],
): Promise<Change> {
  const { base, matches, entries: byId } = await explain(project, store, target);
  const files = matches.map((match) => changedFile(match, byId));
  const entries = [...byId.values()];
  const commits = target.commits.map(({ id, subject, author, date }) => ({
    sha: id,
    subject: redact(subject),
    author,
    date,
  }));
  return {
    schema: 1,
    target: {
      kind: target.kind,
      project: projectName(project),
      title: redact(target.title),
      base,
      head: target.head,
      commits,
    },
    story: null,
    warnings: [...warnings],
    files,
    entries,
    chapters: chaptersOf(files, entries),
    connections: recordedConnections(files, entries),
    impact: [],
    reanalysed: false,
  };
}

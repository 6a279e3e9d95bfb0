// What `ccr why` and `ccr blame` do to get the reasons of some lines.
import { withTrueCommits, type LineAnswer } from "../../lib/change/history/line-origins.js";
import { linesNamed } from "../../lib/change/history/named-lines.js";
import { whyLines, type WhyResult } from "../../lib/change/history/why.js";
import type { LineRange } from "../../lib/connections/types.js";
import { locateProjectOfFile } from "../../lib/git/locate.js";
import { openProject, type Project } from "../../lib/git/project.js";
import { hintAtRemoteNotes } from "../../lib/intent/share/status.js";
import type { Store } from "../../lib/intent/store/store.js";
import { sync } from "../../lib/intent/sync.js";
import { CcrError } from "../../lib/support/errors.js";
import type { Context } from "../context.js";

/** Some lines, by their numbers or by the name of what they declare. */
export type LineChoice = LineRange | string;

export function lineRange(start: number, end: number): LineRange {
  if (start > end) throw new CcrError("USAGE", `The range ${start}-${end} ends before it starts.`);
  return { start, end };
}

/** The file may be in a submodule, or in another repository altogether. */
export function projectOfFile(path: string, { warn }: Context): Project {
  const place = locateProjectOfFile(path);
  if (!place) throw new CcrError("USAGE", `${path} is in a bare repository. Name a file in a work tree.`);
  return openProject(place, warn);
}

/** With no choice, it is the whole file. */
export async function traceLines(
  project: Project,
  file: string,
  choices: readonly LineChoice[],
): Promise<{ store: Store; traced: WhyResult; reasons: readonly LineAnswer[] }> {
  const ranges: LineRange[] = [];
  for (const choice of choices)
    ranges.push(...(typeof choice === "string" ? await linesNamed(project, file, choice) : [choice]));
  const { store } = await sync(project);
  const traced = await whyLines(project, store, file, choices.length > 0 ? ranges : undefined);
  const reasons = await withTrueCommits(project, store, file, traced.reasons);
  if (project.repo && reasons.some(({ commit }) => commit) && reasons.every(({ entries }) => entries.length === 0))
    hintAtRemoteNotes(project, project.repo, { daily: true });
  return { store, traced, reasons };
}

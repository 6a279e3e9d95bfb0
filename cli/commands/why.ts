import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { lineContextOf } from "../../lib/change/line-context.js";
import { explainMissingReason } from "../../lib/change/missing-reason.js";
import { whyLines } from "../../lib/change/why.js";
import { locateProject } from "../../lib/git/locate.js";
import { openProject } from "../../lib/git/project.js";
import { hintAtRemoteNotes } from "../../lib/intent/share/status.js";
import { sync } from "../../lib/intent/sync.js";
import { isOn } from "../../lib/state/switches.js";
import { CcrError } from "../../lib/support/errors.js";
import { realPath, relativePathInside } from "../../lib/support/file-paths.js";
import { escapeControls } from "../../lib/support/text.js";
import { groupIntoRanges, renderLineContext, renderWhy } from "../../lib/view/why.js";
import type { Context } from "../context.js";

/** FILE, FILE:LINE, or FILE:LINE:COLUMN as compilers print it. A file's own name may end in a colon and digits. */
function parsePlace(place: string, cwd: string): { path: string; line: number | null } {
  const [, name, line] = (!existsSync(resolve(cwd, place)) && /^(.+?):(\d+)(?::\d+)?:?$/s.exec(place)) || [];
  return { path: realPath(resolve(cwd, name ?? place)), line: line === undefined ? null : Number(line) };
}

export async function why(options: { place: string; explain?: boolean }, context: Context): Promise<void> {
  const { path, line } = parsePlace(options.place, context.cwd);
  if (options.explain && line === null) throw new CcrError("USAGE", "--explain is for one line. Give FILE:LINE.");
  // The file may be in a submodule, or in another repository altogether.
  const project = openProject(locateProject(dirname(path)), context.warn);
  const file = relativePathInside(project.root, path);
  if (file === null) throw new CcrError("USAGE", `${options.place} is not a file. Give FILE or FILE:LINE.`);
  const { store } = await sync(project);
  const answer = await whyLines(project, store, file, line);
  const ranges = groupIntoRanges(answer.reasons);
  if (project.repo && ranges.some(({ commit }) => commit) && ranges.every(({ entries }) => entries.length === 0))
    hintAtRemoteNotes(project, project.repo, { daily: true });
  const [reason] = answer.reasons;
  if (line === null || !reason)
    return context.print({ file, line, ranges }, () => renderWhy(file, ranges, context.colors), { paged: true });

  const around = await lineContextOf(project, store, answer);
  const explanation = options.explain ? explainMissingReason(project, store, file, reason) : undefined;
  if (explanation?.length && !isOn(project.stateDir)) explanation.push("ccr is off here. Run ccr on to record again.");
  await context.print({ file, ...reason, ...around, explanation }, () => [
    ...renderWhy(file, ranges, context.colors),
    ...(explanation ?? []).map((sentence) => `  ${escapeControls(sentence)}`),
    ...renderLineContext(around, reason, context.colors),
  ]);
}

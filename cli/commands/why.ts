import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { lineContextOf } from "../../lib/change/history/line-context.js";
import { explainMissingReason } from "../../lib/change/history/missing-reason.js";
import { CcrError } from "../../lib/support/errors.js";
import { realPath, relativePathInside } from "../../lib/support/file-paths.js";
import { escapeControls } from "../../lib/support/text.js";
import { groupIntoRanges, renderLine, renderLineContext, renderRanges } from "../../lib/view/why.js";
import type { Context } from "../context.js";
import { lineRange, projectOfFile, traceLines, type LineChoice } from "./trace-lines.js";

/** FILE:LINE, FILE:LINE:COLUMN as compilers print it, or a range: FILE:33-40, or FILE#L33-L40 as in a forge's links. */
const PLACE = /^(.+?)(?::L?|#L)(\d+)(?::\d+)?(?:(?:[-–,]|\.\.)L?(\d+)(?::\d+)?)?:?$/s;

/** A file's own name may end in a colon and digits, and a declaration's may have colons in it. */
function parsePlace(place: string, cwd: string): { path: string; line: number | null; choices: LineChoice[] } {
  const exists = (name: string): boolean => existsSync(resolve(cwd, name));
  const at = (name: string): string => realPath(resolve(cwd, name));
  if (exists(place)) return { path: at(place), line: null, choices: [] };
  const [, file, first, last] = PLACE.exec(place) ?? [];
  const colon = [...place.matchAll(/:(?=.)/g)].find(({ index }) => index > 0 && exists(place.slice(0, index)))?.index;
  if (colon !== undefined && !(file && exists(file)))
    return { path: at(place.slice(0, colon)), line: null, choices: [place.slice(colon + 1).replace(/\(\)$/, "")] };
  if (!file) return { path: at(place), line: null, choices: [] };
  const lines = lineRange(Number(first), Number(last ?? first));
  return { path: at(file), line: last === undefined ? lines.start : null, choices: [lines] };
}

export async function why(
  options: { place: string; explain?: boolean; json?: boolean },
  context: Context,
): Promise<void> {
  const { path, line, choices } = parsePlace(options.place, context.cwd);
  if (options.explain && line === null) throw new CcrError("USAGE", "--explain is for one line. Give FILE:LINE.");
  const project = projectOfFile(path, context);
  const file = relativePathInside(project.root, path);
  if (file === null) throw new CcrError("USAGE", `${options.place} is not a file. Give FILE or FILE:LINE.`);
  const { store, traced, reasons } = await traceLines(project, file, choices);
  const [reason] = reasons;
  if (line === null || !reason) {
    const ranges = groupIntoRanges(reasons);
    return context.print({ file, line, ranges }, () => renderRanges(file, ranges, context.colors), { paged: true });
  }

  const explanation = options.explain ? explainMissingReason(project, store, file, reason) : undefined;
  // Finding the connections of a large change takes a second, so the reason is printed first.
  if (!options.json)
    await context.print(null, () => [
      ...renderLine(file, reason, context.colors),
      ...(explanation ?? []).map((sentence) => `  ${escapeControls(sentence)}`),
    ]);
  const around = await lineContextOf(project, store, traced);
  await context.print({ file, ...reason, ...around, explanation }, () =>
    renderLineContext(around, reason, context.colors),
  );
}

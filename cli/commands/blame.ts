import { resolve } from "node:path";
import { linesOnDisk } from "../../lib/change/history/why.js";
import { ignoredPaths } from "../../lib/git/file-rules/ignore.js";
import { locateProject } from "../../lib/git/locate.js";
import { openProject, type Project } from "../../lib/git/project.js";
import { CcrError } from "../../lib/support/errors.js";
import { realPath, relativePathInside } from "../../lib/support/file-paths.js";
import { LIMITS } from "../../lib/support/limits.js";
import { lineRedactor } from "../../lib/support/redact.js";
import { truncate } from "../../lib/support/text.js";
import { blameOf, renderBlame } from "../../lib/view/blame.js";
import { noReasonIn } from "../../lib/view/why.js";
import type { Context } from "../context.js";
import { lineRange, projectOfFile, traceLines, type LineChoice } from "./trace-lines.js";

/** As git takes it: `30,60`, `30,+5`, `30` or `30,` to the end, `,60` from the start, or `:NAME`. */
function parseLines(text: string): LineChoice {
  if (/^:./.test(text)) return text.slice(1);
  const match = /^(?=.*\d)(\d*)(?:[,-](\+?)(\d*))?$/.exec(text.replaceAll(" ", ""));
  if (!match) throw new CcrError("USAGE", `-L takes FROM,TO or FROM,+COUNT or :NAME, not "${text}".`);
  const [, from, plus, to] = match;
  const start = Number(from || 1);
  return lineRange(start, to ? Number(to) + (plus ? start - 1 : 0) : Infinity);
}

/** An agent runs this with no approval, so it prints only the project's own code. */
function openFile(typed: string, context: Context): { project: Project; file: string } {
  const { cwd, warn } = context;
  const [path, here] = [realPath(resolve(cwd, typed)), locateProject(cwd)];
  const fromRoot = relativePathInside(here.root, path);
  if (fromRoot === null)
    throw new CcrError(
      "USAGE",
      `${typed} is not a file of the project at ${here.root}. Run ccr blame in its own project.`,
    );
  const project = projectOfFile(path, context);
  const { repo, rules } = project;
  const file = relativePathInside(project.root, path) ?? typed;
  const outer = project.root === here.root ? rules : openProject(here, warn).rules;
  if (rules.isSensitive(file) || outer.isSensitive(fromRoot))
    throw new CcrError("USAGE", `${file} matches a sensitive file pattern, so ccr does not show it.`);
  if (rules.isLeftOut(file) || (repo && ignoredPaths(repo, [file]).has(file)))
    throw new CcrError("USAGE", `${file} is ignored, or is a dependency or one of git's own, so it has no reasons.`);
  return { project, file };
}

export async function blame(options: { file: string; lines?: string[] }, context: Context): Promise<void> {
  const choices = options.lines?.map(parseLines) ?? [];
  const { project, file } = openFile(options.file, context);
  const { reasons } = await traceLines(project, file, choices);
  const lines = linesOnDisk(project, file);
  if (lines.length === 0 && reasons.length > 0)
    throw new CcrError("BAD_FILE", `${file} is binary, so it has no lines.`);
  const redacted = lineRedactor(lines);
  const result = blameOf(file, reasons, (line) => truncate(redacted(line - 1), LIMITS.lineChars));
  const ending = result.reasons.length === 0 ? ["", noReasonIn(file, reasons)] : [];
  await context.print(result, () => [...renderBlame(result, context.colors), ...ending], { paged: true });
}

import { resolve } from "node:path";
import { withStory } from "../../lib/change/build.js";
import { loadForReport, type LoadedChange } from "../../lib/change/load.js";
import { withShareableText } from "../../lib/change/shareable-text.js";
import { SESSION } from "../../lib/change/target.js";
import type { Depth } from "../../lib/config/levels.js";
import { projectAt, type Project } from "../../lib/git/project.js";
import { includingLocal } from "../../lib/intent/share/shareable.js";
import { keepStory } from "../../lib/report/keep-story.js";
import { addToDraft, dropDraft, readDraft } from "../../lib/report/story-draft.js";
import { parseStory, toStoredStory } from "../../lib/report/story-input.js";
import { saveOutput, writeReport } from "../../lib/report/write.js";
import { openInBrowser } from "../../lib/state/jobs.js";
import { CcrError } from "../../lib/support/errors.js";
import { readUserText } from "../../lib/support/files.js";
import { LIMITS } from "../../lib/support/limits.js";
import { readStdin } from "../../lib/support/stdin.js";
import { escapeControls, pluralize } from "../../lib/support/text.js";
import { renderMarkdown } from "../../lib/view/markdown.js";
import { printError, type Context } from "../context.js";
import { depthOf, nothingToReview, type ReportOptions } from "./depth.js";
import { loadTarget } from "./load-target.js";

async function storyText(argument: string, cwd: string): Promise<string> {
  if (argument === "-") return readStdin(LIMITS.jsonBytes, "Shorten the story.");
  const text = /^\s*([{[]|```)/.test(argument) ? argument : readUserText(resolve(cwd, argument));
  if (text === null)
    throw new CcrError("BAD_STORY", "--story takes a JSON object, a file that exists, or - for stdin.");
  return text;
}

/** The Change with the story that was handed in or asked for, if any. */
async function withRequestedStory(
  project: Project,
  loaded: LoadedChange,
  options: ReportOptions,
  depth: Depth,
  text: string | null,
): Promise<LoadedChange> {
  if (options.narrate) return (await import("../../lib/report/narrate.js")).narrate(project, loaded, depth);
  if (text === null) return loaded;
  const calls = [...readDraft(project), text].map((call) => parseStory(call, loaded.change));
  const story = toStoredStory(calls, loaded.change, loaded.matched, depth);
  dropDraft(project);
  const kept = await keepStory(project, loaded, story);
  // Nobody chose the depth of a session's closing story, so a deep one from before stays in its report.
  return options.endSession ? { ...kept, change: withStory(loaded.change, kept.matched, kept.matched.stories) } : kept;
}

function closingLines({ endSession }: ReportOptions, { mode }: Depth, files: number, path: string): string[] {
  const changed = `${pluralize(files, "file")} changed`;
  return endSession
    ? ["Session closed.", `${changed} this session.`, `Quick review written to: ${escapeControls(path)}`]
    : [`Review generated in ${mode} mode.`, `${changed}.`, `Report written to: ${escapeControls(path)}`];
}

export async function report(options: ReportOptions, context: Context): Promise<void> {
  if (options.more && options.story === undefined) throw new CcrError("USAGE", "--more goes with --story.");
  if (options.open && options.format === "markdown") throw new CcrError("USAGE", "--open goes with --format html.");
  if (options.inline && !options.comment) throw new CcrError("USAGE", "--inline goes with --comment.");
  if (options.comment) return (await import("./report-comment.js")).reportComment(options, context);
  const project = includingLocal(projectAt(context), options);
  const text = options.story === undefined ? null : await storyText(options.story, context.cwd);
  const loaded = await loadTarget(project, options.endSession ? SESSION : options.target);
  if (loaded.change.files.length === 0 && loaded.change.target.head === null) {
    await context.print({ ...loaded.change, report: null }, () => [nothingToReview(loaded.elsewhere)]);
    const isBare = options.target === undefined && !options.endSession && !loaded.elsewhere?.length;
    if (isBare && loaded.change.target.base) printError("For the last commit, run ccr report HEAD.");
    return;
  }
  if (options.more && text !== null) {
    addToDraft(project, parseStory(text, loaded.change));
    return context.print({ report: null }, () => ["ok"]);
  }

  const depth = depthOf(options, project.config, text === null && !options.narrate ? loaded.change.story : null);
  const told = await withRequestedStory(project, loaded, options, depth, text);
  const change = { ...told.change, warnings: [...context.warnings] };
  const out = options.out ? resolve(context.cwd, options.out) : undefined;
  if (options.format === "markdown") {
    // Markdown is for a pull request, so it is made anew from the text that may leave the machine.
    const shared = (await loadForReport(project, withShareableText(project, told.matched))).change;
    const markdown = renderMarkdown({ ...shared, warnings: change.warnings });
    if (out) saveOutput(out, markdown);
    return context.print({ ...shared, report: out ?? null, markdown }, () =>
      out ? closingLines(options, depth, change.files.length, out) : [markdown.trimEnd()],
    );
  }
  const path = writeReport(project, change, depth, out);
  if (options.open) openInBrowser(path, context.warn);
  await context.print({ ...change, warnings: context.warnings, report: path }, () =>
    closingLines(options, depth, change.files.length, path),
  );
}

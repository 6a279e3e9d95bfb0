import { projectAt, type Project } from "../../../lib/git/project.js";
import { scanHistory } from "../../../lib/reflect/capture/history.js";
import { proposeLessons, type Proposed } from "../../../lib/reflect/lessons/propose.js";
import { replaceOffers } from "../../../lib/reflect/offers.js";
import { changeQueue } from "../../../lib/reflect/queue/change.js";
import { isLesson } from "../../../lib/reflect/queue/topics.js";
import { truncate, pluralize, oneLine, escapeControls } from "../../../lib/support/text.js";
import { printProgress, type Context } from "../../context.js";
import { emptyQueueAdvice, gather } from "./gather.js";
import { BY_PATTERNS, present, type JudgingOptions } from "./present.js";
import { scanProgress } from "./progress.js";

type ReflectOptions = JudgingOptions & { scanHistory?: boolean };

const SCAN_DAYS = 30;

function keep(project: Project, { lessons, notLessons }: Proposed): Promise<void> {
  return changeQueue(project, (queue) => {
    queue.settle(notLessons.flatMap(({ items }) => items.map(({ id }) => id)));
    replaceOffers(project, ({ kind }) => kind === "lesson", lessons);
  });
}

function headingOf({ judgedBy, lessons, notLessons, waiting }: Proposed, dryRun = false): string[] {
  const how =
    judgedBy === "model" ? "A model judged the queue." : `${BY_PATTERNS}, and the rules are in your own words.`;
  const dropped = `${pluralize(notLessons.length, "remark")} held no lesson${dryRun ? "" : ", and left the queue"}.`;
  return [
    `${pluralize(lessons.length, "lesson")}. ${how}`,
    ...(waiting > 0
      ? [`${pluralize(waiting, "more remark waits", "more remarks wait")} for a model, or for the next run.`]
      : []),
    ...(notLessons.length > 0 ? [dropped] : []),
    ...notLessons.filter(isLesson).map(({ items }) => `  “${escapeControls(truncate(oneLine(items[0].text), 100))}”`),
  ];
}

async function run(options: ReflectOptions, context: Context, mayAsk: boolean): Promise<void> {
  const { days, dryRun, model } = options;
  const project = projectAt(context);
  const scans = options.scanHistory === true || days !== undefined;
  const queue = await gather(project, scans ? scanHistory(project, days ?? SCAN_DAYS, scanProgress()) : [], dryRun);
  if (model && queue.items.length > 0) printProgress("ccr: judging the queue…");
  const proposed = await proposeLessons(project, queue.items, model);
  if (!dryRun) await keep(project, proposed);

  const { judgedBy, lessons, notLessons, waiting } = proposed;
  const heading =
    lessons.length + notLessons.length + waiting > 0
      ? headingOf(proposed, dryRun)
      : [
          "No lessons wait in this project.",
          ...emptyQueueAdvice(project, queue).slice(Number(scans)).map(escapeControls),
        ];
  const facts = { judged_by: judgedBy, waiting, not_lessons: notLessons.map(({ items }) => items[0].text) };
  await present(project, { key: "lessons", offers: lessons, heading, facts, mayAsk }, options, context);
}

export const reflect = (options: ReflectOptions, context: Context): Promise<void> => run(options, context, true);
export const propose = (options: ReflectOptions, context: Context): Promise<void> => run(options, context, false);

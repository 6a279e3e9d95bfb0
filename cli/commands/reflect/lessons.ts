import { projectAt } from "../../../lib/git/project.js";
import { scanHistory } from "../../../lib/reflect/capture/history.js";
import { proposeLessons, type LessonProposal } from "../../../lib/reflect/lessons/propose.js";
import { replaceOffers } from "../../../lib/reflect/offers.js";
import { changeQueue } from "../../../lib/reflect/queue/change.js";
import { hasDetectedRule } from "../../../lib/reflect/queue/topics.js";
import { showProgress } from "../../../lib/support/progress.js";
import { escapeControls, oneLine, pluralize, truncate } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import { NO_MODEL_NOTICE, presentOffers, type JudgingOptions } from "./present.js";
import { emptyQueueLines, refreshQueue } from "./refresh-queue.js";

type ReflectOptions = JudgingOptions & { scanHistory?: boolean };

const SCAN_DAYS = 30;

function headingOf({ judgedBy, lessons, notLessons, waiting }: LessonProposal, dryRun = false): string[] {
  const how =
    judgedBy === "model" ? "A model judged the queue." : `${NO_MODEL_NOTICE}, and the rules are in your own words.`;
  const dropped = `${pluralize(notLessons.length, "remark")} held no lesson${dryRun ? "" : ", and left the queue"}.`;
  const unjudged = `${pluralize(waiting, "more remark waits", "more remarks wait")} for a model, or for the next run.`;
  const quotes = notLessons.filter(hasDetectedRule).map(({ items }) => items[0].text);
  return [
    `${pluralize(lessons.length, "lesson")}. ${how}`,
    ...(waiting > 0 ? [unjudged] : []),
    ...(notLessons.length > 0 ? [dropped] : []),
    ...quotes.map((text) => `  “${escapeControls(truncate(oneLine(text), 100))}”`),
  ];
}

async function run(options: ReflectOptions, context: Context, mayAsk: boolean): Promise<void> {
  const { days, dryRun, model } = options;
  const project = projectAt(context);
  const scans = options.scanHistory === true || days !== undefined;
  const scanned = scans ? scanHistory(project, days ?? SCAN_DAYS) : [];
  const queue = await refreshQueue(project, scanned, dryRun);
  showProgress("Judging the queue");
  const proposed = await proposeLessons(project, queue.items, model);
  const { judgedBy, lessons, notLessons, waiting } = proposed;
  if (!dryRun) {
    await changeQueue(project, (saved) => {
      saved.markSettled(notLessons.flatMap(({ items }) => items));
      replaceOffers(project, ({ kind }) => kind === "lesson", lessons);
    });
  }

  const isEmpty = lessons.length + notLessons.length + waiting === 0;
  const heading = isEmpty ? emptyQueueLines(project, queue, scans) : headingOf(proposed, dryRun);
  const facts = { judged_by: judgedBy, waiting, not_lessons: notLessons.map(({ items }) => items[0].text) };
  await presentOffers(project, { key: "lessons", offers: lessons, heading, facts, mayAsk }, options, context);
}

export const reflect = (options: ReflectOptions, context: Context): Promise<void> => run(options, context, true);
export const propose = (options: ReflectOptions, context: Context): Promise<void> => run(options, context, false);

import type { Colors } from "picocolors/types";
import { isCaptureOn } from "../../../lib/events/switch.js";
import { projectAt, type Project } from "../../../lib/git/project.js";
import { projectKey } from "../../../lib/reflect/home.js";
import { openJournal } from "../../../lib/reflect/journal.js";
import { judgeByPatterns } from "../../../lib/reflect/lessons/by-patterns.js";
import { isNotWorking } from "../../../lib/reflect/lessons/route.js";
import { existingRules } from "../../../lib/reflect/memory/existing.js";
import type { Item } from "../../../lib/reflect/queue/item.js";
import { isLesson, timesSaid, topicsOf, type Topic } from "../../../lib/reflect/queue/topics.js";
import { groupBy, unique } from "../../../lib/support/collections.js";
import { truncate, pluralize, oneLine, escapeControls } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import { emptyQueueAdvice, gather } from "./gather.js";
import { dayOf, fitted } from "./lines.js";

/** Items that say the same thing, under the fields of the clearest. */
type Listed = Item & { times: number; not_working: boolean; evidence: Item[] };

function failingRules(project: Project, topics: readonly Topic[]): Set<string> {
  const own = topics.filter((topic) => isLesson(topic) && topic.items[0].project === projectKey(project));
  if (own.length === 0) return new Set();
  const journal = openJournal(project).data.accepted;
  const judged = judgeByPatterns(
    own,
    existingRules(
      project,
      own.flatMap(({ items }) => items),
    ),
  );
  return new Set(judged.filter((one) => isNotWorking(one, journal)).map(({ id }) => id));
}

function listedLines({ id, type, times, confidence, text, evidence, not_working }: Listed, colors: Colors): string[] {
  const latest =
    evidence
      .map(({ at }) => at)
      .sort()
      .at(-1) ?? "";
  const files = unique(evidence.flatMap((item) => item.files));
  const facts = [
    type === null ? "for the model to judge" : `${type}, confidence ${confidence.toFixed(2)}`,
    times > 1 ? `said ${times} times, last on ${dayOf(latest)}` : dayOf(latest),
    ...(files.length > 0 ? [truncate(files.join(", "), 80)] : []),
  ];
  return [
    `${colors.yellow(escapeControls(id))}  ${escapeControls(truncate(oneLine(text), 200))}`,
    `        ${colors.dim(escapeControls(facts.join(" · ")))}`,
    ...(not_working
      ? [`        ${colors.red("Not working: a rule says this already, and you had to say it again.")}`]
      : []),
  ];
}

function projectLines(folder: string, items: readonly Listed[], colors: Colors): string[] {
  const { shown, rest } = fitted(items);
  return [
    colors.bold(`${pluralize(items.length, "lesson waits", "lessons wait")} in ${escapeControls(folder)}`),
    ...shown.flatMap((item) => listedLines(item, colors)),
    ...rest,
    "",
  ];
}

export async function queue({ all = false }: { all?: boolean }, context: Context): Promise<void> {
  const project = projectAt(context);
  const waiting = await gather(project);
  const key = projectKey(project);
  const keys = unique([key, ...(all ? waiting.items.map((item) => item.project) : [])]);
  const topics = keys.flatMap((one) => topicsOf(one, waiting.items));
  const failing = failingRules(project, topics);
  const items = topics.map((topic): Listed => {
    const { id, confidence, items: evidence } = topic;
    return { ...evidence[0], id, confidence, times: timesSaid(topic), not_working: failing.has(id), evidence };
  });
  const elsewhere = waiting.items.filter((item) => !keys.includes(item.project)).length;
  const capture = isCaptureOn(project.stateDir);
  const { colors, warnings } = context;
  await context.print({ project: key, capture, items, in_other_projects: elsewhere, warnings }, () => [
    ...[...groupBy(items, (item) => item.project)].flatMap(([folder, own]) => projectLines(folder, own, colors)),
    ...(items.length > 0
      ? ["/reflect or ccr reflect turns them into rules. /skip-reflect or ccr reflect skip discards them."]
      : ["No lessons wait in this project.", ...emptyQueueAdvice(project, waiting).map(escapeControls)]),
    ...(elsewhere > 0 ? [`Other projects have ${pluralize(elsewhere, "item")}: ccr reflect queue --all.`] : []),
    ...(capture ? [] : ["Capture is off here. ccr reflect on resumes it."]),
  ]);
}

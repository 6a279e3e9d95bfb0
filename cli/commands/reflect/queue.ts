import type { Colors } from "picocolors/types";
import { projectAt } from "../../../lib/git/project.js";
import { listQueue, type ListedTopic } from "../../../lib/reflect/list-queue.js";
import { projectKey } from "../../../lib/reflect/state.js";
import { isCaptureOn } from "../../../lib/state/switches.js";
import { groupBy, unique } from "../../../lib/support/collections.js";
import { escapeControls, oneLine, pluralize, truncate } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import { dayOf, limitForAgent } from "./format.js";
import { emptyQueueLines, refreshQueue } from "./refresh-queue.js";

function topicLines(topic: ListedTopic, colors: Colors): string[] {
  const { id, type, times, confidence, text, evidence, not_working } = topic;
  const latest = evidence.reduce((time, { at }) => (at > time ? at : time), "");
  const files = unique(evidence.flatMap((item) => item.files));
  const facts = [
    type === null ? "for the model to judge" : `${type}, confidence ${confidence.toFixed(2)}`,
    times > 1 ? `said ${times} times, last on ${dayOf(latest)}` : dayOf(latest),
    ...(files.length > 0 ? [truncate(files.join(", "), 80)] : []),
  ];
  const details = [colors.dim(escapeControls(facts.join(" · ")))];
  if (not_working) details.push(colors.red("Not working: a rule says this already, and you had to say it again."));
  const title = `${colors.yellow(escapeControls(id))}  ${escapeControls(truncate(oneLine(text), 200))}`;
  return [title, ...details.map((line) => `        ${line}`)];
}

function projectLines(folder: string, items: readonly ListedTopic[], colors: Colors): string[] {
  const { shown, rest } = limitForAgent(items);
  return [
    colors.bold(`${pluralize(items.length, "lesson waits", "lessons wait")} in ${escapeControls(folder)}`),
    ...shown.flatMap((item) => topicLines(item, colors)),
    ...rest,
    "",
  ];
}

export async function queue({ all = false }: { all?: boolean }, context: Context): Promise<void> {
  const project = projectAt(context);
  const waiting = await refreshQueue(project);
  const { items, doubtful, elsewhere } = listQueue(project, waiting, all);
  const capture = isCaptureOn(project.stateDir);
  const { colors, warnings } = context;
  const advice = "/reflect or ccr reflect turns them into rules. /skip-reflect or ccr reflect skip discards them.";
  await context.print(
    { project: projectKey(project), capture, items, doubtful, in_other_projects: elsewhere, warnings },
    () => [
      ...[...groupBy(items, (item) => item.project)].flatMap(([folder, own]) => projectLines(folder, own, colors)),
      ...(items.length > 0 ? [advice] : emptyQueueLines(project, waiting)),
      ...(doubtful > 0 ? [`/reflect also has a model look for rules in ${pluralize(doubtful, "other prompt")}.`] : []),
      ...(elsewhere > 0 ? [`Other projects have ${pluralize(elsewhere, "item")}: ccr reflect queue --all.`] : []),
      ...(capture ? [] : ["Capture is off here. ccr reflect on resumes it."]),
    ],
  );
}

import type { Project } from "../git/project.js";
import { unique } from "../support/collections.js";
import { openJournal } from "./journal.js";
import { judgeByPatterns } from "./lessons/by-patterns.js";
import { isNotWorking } from "./lessons/route.js";
import { existingRules } from "./memory/existing-rules.js";
import { isDoubtfulPrompt, type QueueItem } from "./queue/item.js";
import type { Queue } from "./queue/queue.js";
import { groupIntoTopics, hasDetectedRule, timesSaid, type Topic } from "./queue/topics.js";
import { projectKey } from "./state.js";

/** A topic as `--json` prints it, with the fields of its most confident item. */
export type ListedTopic = QueueItem & { times: number; not_working: boolean; evidence: QueueItem[] };

function notWorkingTopicIds(project: Project, topics: readonly Topic[]): Set<string> {
  const key = projectKey(project);
  const projectTopics = topics.filter((topic) => hasDetectedRule(topic) && topic.items[0].project === key);
  if (projectTopics.length === 0) return new Set();
  const journal = openJournal(project).data.accepted;
  const items = projectTopics.flatMap((topic) => topic.items);
  const judged = judgeByPatterns(projectTopics, existingRules(project, items));
  return new Set(judged.filter((one) => isNotWorking(one, journal)).map(({ id }) => id));
}

interface QueueListing {
  items: ListedTopic[];
  /** How many prompts with no cue wait for a model. */
  doubtful: number;
  /** How many items belong to projects that are not listed. */
  elsewhere: number;
}

/** The topics that wait in this project, or with `all` in every project. */
export function listQueue(project: Project, waiting: Queue, all: boolean): QueueListing {
  const keys = unique([projectKey(project), ...(all ? waiting.items.map((item) => item.project) : [])]);
  const listed = waiting.items.filter((item) => !isDoubtfulPrompt(item));
  const doubtful = waiting.items.filter((item) => keys.includes(item.project) && isDoubtfulPrompt(item)).length;
  const topics = keys.flatMap((one) => groupIntoTopics(one, listed));
  const notWorking = notWorkingTopicIds(project, topics);
  const items = topics.map((topic): ListedTopic => {
    const { id, confidence, items: evidence } = topic;
    return { ...evidence[0], id, confidence, times: timesSaid(topic), not_working: notWorking.has(id), evidence };
  });
  const elsewhere = listed.filter((item) => !keys.includes(item.project)).length;
  return { items, doubtful, elsewhere };
}

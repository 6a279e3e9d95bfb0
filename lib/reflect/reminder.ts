import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../git/project.js";
import { remove, writeAtomic } from "../support/files.js";
import { StateFile } from "../state/json-file.js";
import { pluralize } from "../support/text.js";
import { DAY_MS } from "../support/time.js";
import { locked, projectFile, projectKey } from "./home.js";
import { Queue } from "./queue/queue.js";
import { isWeak, topicsOf } from "./queue/topics.js";

/** Most of what is weak, or only a model can judge, is no lesson, so one such prompt is not worth a line. */
const UNJUDGED_WORTH_A_LINE = 10;
const WEEK_MS = 7 * DAY_MS;

interface Reminded {
  /** When a session's start last had the line, and whether items have come since. */
  atStartMs: number;
  hasNews: boolean;
  /** When the line was last left for a commit. */
  forCommitMs: number;
}

const NEVER: Reminded = { atStartMs: 0, hasNews: false, forCommitMs: 0 };

function openReminded(project: Project): StateFile<Reminded> {
  return new StateFile(projectFile(project, "reminded.json"), NEVER, project.warn);
}

function reminderLine(project: Project, queue: Queue): string | null {
  if (!project.config.reflect.reminders) return null;
  const key = projectKey(project);
  const items = queue.itemsOf(key);
  const detected = items.filter(({ type }) => type !== null);
  const lessons = topicsOf(key, detected);
  const advice = "Run /reflect, or /skip-reflect to discard.";
  if (!lessons.every(isWeak)) return `ccr: ${pluralize(lessons.length, "lesson waits", "lessons wait")}. ${advice}`;
  return items.length >= UNJUDGED_WORTH_A_LINE ? `ccr: ${items.length} prompts may hold lessons. ${advice}` : null;
}

/**
 * Call it under the lock when the queue has changed. hooks/git.sh prints the file after the next commit and deletes it,
 * with no Node. New items leave it there at most once a day.
 */
export function updateReminder(project: Project, queue: Queue, hasNews: boolean): void {
  const path = join(project.stateDir, "reminder");
  const line = reminderLine(project, queue);
  const reminded = openReminded(project);
  const isDue = hasNews && line !== null && Date.now() - reminded.data.forCommitMs >= DAY_MS;
  if (line === null) remove(path);
  else if (isDue || existsSync(path)) writeAtomic(path, `${line}\n`, 0o600);
  if (isDue) reminded.data.forCommitMs = Date.now();
  reminded.data.hasNews ||= hasNews;
  // Whoever has dealt with all their lessons hears of the next one at once.
  if (line === null) Object.assign(reminded.data, NEVER);
  reminded.save();
}

/** The line for a session's start: after new items at most once a day, and otherwise once a week. */
export function takeStartReminder(project: Project): Promise<string | null> {
  return locked(project, () => {
    const reminded = openReminded(project);
    const { atStartMs, hasNews } = reminded.data;
    if (Date.now() - atStartMs < (hasNews ? DAY_MS : WEEK_MS)) return null;
    const line = reminderLine(project, new Queue());
    if (line) Object.assign(reminded.data, { atStartMs: Date.now(), hasNews: false });
    reminded.save();
    return line;
  });
}

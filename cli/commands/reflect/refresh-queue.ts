import { existsSync } from "node:fs";
import type { Project } from "../../../lib/git/project.js";
import { capture, uncaptured } from "../../../lib/reflect/capture/capture.js";
import { changeQueue } from "../../../lib/reflect/queue/change.js";
import { learningsFile, readLearnings } from "../../../lib/reflect/queue/import.js";
import { freshness, type QueueItem } from "../../../lib/reflect/queue/item.js";
import { Queue } from "../../../lib/reflect/queue/queue.js";
import { escapeControls } from "../../../lib/support/text.js";
import { ingestWaiting } from "./drain.js";
import { queueReviewFeedback } from "./reviews.js";

/** Updates the queue from every source, and adds `more`. A dry run saves nothing. */
export async function refreshQueue(project: Project, more: readonly QueueItem[] = [], dryRun = false): Promise<Queue> {
  const fill = (queue: Queue): Queue => {
    queue.warnAboutUnreadableLines(project.warn);
    queueReviewFeedback(project, queue);
    queue.add(dryRun ? [...uncaptured(project), ...more] : more);
    return queue;
  };
  if (dryRun) return fill(new Queue());
  await ingestWaiting(project);
  await capture(project);
  return changeQueue(project, fill, { isSeen: true });
}

export function emptyQueueLines(project: Project, queue: Queue, hasScanned = false): string[] {
  const lines = ["No lessons wait in this project."];
  if (!hasScanned) lines.push("ccr reflect --scan-history searches past sessions for corrections.");
  if (hasLearningsToImport(project, queue)) lines.push(`ccr reflect import takes in ${learningsFile()}.`);
  return lines.map(escapeControls);
}

function hasLearningsToImport(project: Project, queue: Queue): boolean {
  try {
    const quiet = { ...project, warn: (): void => {} };
    const items = existsSync(learningsFile()) ? readLearnings(quiet, learningsFile()).items : [];
    return items.some((item) => !queue.hasSeen(item.id) && freshness(item) > 0);
  } catch {
    // `ccr reflect import` will report what is wrong with the file.
    return true;
  }
}

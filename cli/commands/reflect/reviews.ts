import type { Project } from "../../../lib/git/project.js";
import { reviewComments } from "../../../lib/live/comments.js";
import { itemFromRemark, itemText, type QueueItem } from "../../../lib/reflect/queue/item.js";
import type { Queue } from "../../../lib/reflect/queue/queue.js";
import { projectKey } from "../../../lib/reflect/state.js";
import { ownDismissals } from "../../../lib/review/store/dismissals.js";
import { wasCaptureOffAt } from "../../../lib/state/switches.js";
import { describeFileError } from "../../../lib/support/errors.js";
import { hashId } from "../../../lib/support/hash.js";
import { oneLine } from "../../../lib/support/text.js";

/** A dismissal's reason may apply to that one finding only, so it is weak evidence of a rule. */
const DISMISSAL_CONFIDENCE = 0.5;

function liveItems(project: Project): QueueItem[] {
  return reviewComments(project.stateDir).flatMap(({ id: key, text, at, file, entries, session }) => {
    const about = { files: file ? [file] : [], entries, session };
    return itemFromRemark(project, { ...about, source: "live", key, text, timeMs: Date.parse(at) }) ?? [];
  });
}

/** Turns each dismissed finding of `ccr review` into a rule for the reviewers, not for the agent. */
function dismissalItems(project: Project, queue: Queue): QueueItem[] {
  const key = projectKey(project);
  const items = ownDismissals(project).map(({ id, title, file, reason, at }): QueueItem => ({
    id: hashId("dismissal", id, reason),
    type: "correction",
    text: itemText(oneLine(`Do not report "${title}": ${reason}`)),
    at,
    project: key,
    source: "dismissal",
    patterns: [],
    confidence: DISMISSAL_CONFIDENCE,
    sentiment: "correction",
    decay_days: project.config.reflect.decay_days,
    session: null,
    files: file ? [file] : [],
    entries: [],
    skill: null,
  }));
  const activeIds = new Set(items.map(({ id }) => id));
  // The item of a dismissal that the user has undone leaves the queue.
  queue.removeWhere((item) => item.source === "dismissal" && item.project === key && !activeIds.has(item.id));
  return items;
}

/** Queues live review comments and dismissed findings. The queue ignores those that it has seen. */
export function queueReviewFeedback(project: Project, queue: Queue): void {
  const wasOff = wasCaptureOffAt(project.stateDir);
  for (const read of [liveItems, dismissalItems]) {
    try {
      queue.add(read(project, queue).filter(({ at }) => !wasOff(Date.parse(at))));
    } catch (error) {
      project.warn(`Some of what you said in reviews could not be read: ${describeFileError(error)}`);
    }
  }
}

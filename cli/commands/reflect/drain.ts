import { outboxBatches } from "../../../lib/events/outbox.js";
import { countEvents } from "../../../lib/events/spool.js";
import type { ProjectLocation } from "../../../lib/git/locate.js";
import { openProject, type Project } from "../../../lib/git/project.js";
import { sync } from "../../../lib/intent/sync.js";
import { capture } from "../../../lib/reflect/capture/capture.js";
import { describeFileError, type Warn } from "../../../lib/support/errors.js";

/** Ingests the events of a turn that is still running or was interrupted, since no hook has done so yet. */
export async function ingestWaiting(project: Project): Promise<void> {
  if (countEvents(project.stateDir) > 0) await sync(project);
}

/** For when hooks stop running: queues the lessons in the prompts that still wait for one, and deletes the prompts. */
export async function drainPrompts(place: ProjectLocation, warn: Warn): Promise<void> {
  if (countEvents(place.stateDir) === 0 && outboxBatches(place.stateDir).length === 0) return;
  try {
    const project = openProject(place, warn);
    await ingestWaiting(project);
    if (outboxBatches(place.stateDir).length > 0) await capture(project);
  } catch (error) {
    warn(`The latest prompts still wait in ${place.stateDir}: ${describeFileError(error)}`);
  }
}

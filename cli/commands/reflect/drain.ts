import { hasRelayed } from "../../../lib/events/relay.js";
import { countEvents } from "../../../lib/events/spool.js";
import type { ProjectLocation } from "../../../lib/git/locate.js";
import { openProject, type Project } from "../../../lib/git/project.js";
import { readRecord } from "../../../lib/intent/sync.js";
import { capture } from "../../../lib/reflect/capture/capture.js";
import { causeOf, type Warn } from "../../../lib/support/errors.js";

/** A turn that is under way, or was interrupted, has had no hook at its end. */
export async function foldWaiting(project: Project): Promise<void> {
  if (countEvents(project.stateDir) > 0) await readRecord(project);
}

/** For when hooks stop running: queues the lessons in the prompts that still wait for one, and deletes the prompts. */
export async function drainPrompts(place: ProjectLocation, warn: Warn): Promise<void> {
  if (countEvents(place.stateDir) === 0 && !hasRelayed(place.stateDir)) return;
  try {
    const project = openProject(place, warn);
    await foldWaiting(project);
    if (hasRelayed(place.stateDir)) await capture(project);
  } catch (error) {
    warn(`The latest prompts still wait in ${place.stateDir}: ${causeOf(error)}`);
  }
}

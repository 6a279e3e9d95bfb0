import { basename } from "node:path";
import { matchTarget } from "../change/match-target.js";
import { sessionTarget } from "../change/target.js";
import type { Project } from "../git/project.js";
import type { Session } from "../intent/record/session.js";
import type { Store } from "../intent/store/store.js";
import { digestOf } from "../intent/store/story.js";
import { oweJob } from "../jobs/owed.js";
import { reserveReport } from "./folder.js";

/** For `report_on_stop`: owes a report of the session if its work has changed since the last. Returns the path. */
export async function reportAtStop(project: Project, store: Store, session: Session): Promise<string | null> {
  const { matches, entries } = await matchTarget(project, store, sessionTarget(project, [], session.id));
  const own = [...entries.values()].filter((entry) => entry.session === session.id);
  const digest = digestOf({ entries: own.map(({ id }) => id), files: own.map(({ file }) => file) }, matches);
  if (own.length === 0 || digest === session.reported) return null;
  session.reported = digest;
  const path = reserveReport(project, null);
  oweJob(project, "render", `session:${session.id}`, basename(path));
  return path;
}

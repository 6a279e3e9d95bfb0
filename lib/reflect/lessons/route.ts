import type { Project } from "../../git/project.js";
import { unique } from "../../support/collections.js";
import { debug } from "../../support/debug.js";
import type { AcceptedOffer } from "../journal.js";
import { isAutoMemory, isAutoMemoryOn, reliesOnAgentsFile, skillFile } from "../memory/paths.js";
import type { LessonOrigin } from "../memory/target.js";
import { isWeak } from "../queue/topics.js";
import type { JudgedTopic, Lesson } from "./lesson.js";

function defaultTarget(project: Project, judged: JudgedTopic, { files, skill }: LessonOrigin): string {
  const { scope } = judged;
  if (scope === "review" || (scope === "skill" && skill)) return scope;
  if (isWeak(judged) && !judged.repeats && isAutoMemoryOn(project)) return "memory";
  if (scope === "global") return "global";
  if (scope === "paths" && files.length > 0) return "rules";
  // Creating CLAUDE.md or CLAUDE.local.md would make Claude Code stop reading AGENTS.md.
  if (reliesOnAgentsFile(project)) return scope === "personal" && isAutoMemoryOn(project) ? "memory" : "agents";
  return scope === "personal" ? "local" : "root";
}

function acceptanceOf({ repeats }: JudgedTopic, journal: readonly AcceptedOffer[]): AcceptedOffer | undefined {
  const wroteRule = ({ rule, written }: AcceptedOffer): boolean =>
    rule !== null && rule === repeats?.text && written.some(({ path }) => path === repeats.path);
  return journal.findLast(wroteRule);
}

/** Returns whether the user made the remark after the rule that it repeats was written. */
export function isNotWorking(judged: JudgedTopic, journal: readonly AcceptedOffer[]): boolean {
  if (!judged.repeats) return false;
  const accepted = acceptanceOf(judged, journal);
  const writtenMs = accepted ? Date.parse(accepted.at) : judged.repeats.modifiedMs;
  return judged.items.some(({ at, sentiment }) => Date.parse(at) > writtenMs && sentiment !== "positive");
}

/** A repeated rule is written again only if the first did not work and the model has reworded it. */
function defaultAction({ repeats, judgedBy }: JudgedTopic, notWorking: boolean, repeatsOwn: boolean): Lesson["action"] {
  if (!repeats || isAutoMemory(repeats.path)) return "add";
  if (!notWorking || judgedBy !== "model") return "none";
  return repeatsOwn ? "replace" : "add";
}

/** Chooses a lesson's default target and action. */
export function routeLesson(project: Project, judged: JudgedTopic, journal: readonly AcceptedOffer[]): Lesson {
  const { items } = judged;
  const origin = {
    files: unique(items.flatMap(({ files }) => files)),
    skill: items.find(({ skill }) => skill && skillFile(project, skill))?.skill ?? null,
  };
  const notWorking = isNotWorking(judged, journal);
  const repeatsOwn = acceptanceOf(judged, journal) !== undefined;
  const [target, action] = [defaultTarget(project, judged, origin), defaultAction(judged, notWorking, repeatsOwn)];
  debug("reflect", () => `${judged.id}: scope ${judged.scope} by ${judged.judgedBy}, target ${target}, ${action}`);
  return { kind: "lesson", ...judged, ...origin, notWorking, repeatsOwn, target, action };
}

import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import * as z from "zod/mini";
import { claudeFolder } from "../../agents/claude/folders.js";
import { numeric } from "../../config/setting-types.js";
import { locateProject } from "../../git/locate.js";
import type { Project } from "../../git/project.js";
import { CcrError } from "../../support/errors.js";
import { readJson } from "../../support/files.js";
import { hashId } from "../../support/hash.js";
import { describeIssue, isRecord, normalizeKey } from "../../support/schema.js";
import { detect } from "../detect/detect.js";
import { REFLECT_LIMITS } from "../limits.js";
import { projectKey } from "../state.js";
import { changeQueue } from "./change.js";
import { freshness, ItemSchema, itemText, type QueueItem } from "./item.js";

const label = z.nullish(z.string().check(z.trim(), z.toLowerCase(), z.maxLength(40)));
const Learning = z.object({
  message: z.string().check(z.trim(), z.minLength(1)),
  type: label,
  timestamp: z.nullish(z.union([z.string(), z.number()])),
  project: z.nullish(z.string()),
  patterns: z.nullish(z.union([z.string(), z.array(z.string())])),
  confidence: z.nullish(numeric(z.number().check(z.gte(0), z.lte(1)))),
  sentiment: label,
  decaydays: z.nullish(numeric(z.number().check(z.gte(1)))),
});
type Learning = z.output<typeof Learning>;

export function learningsFile(): string {
  return join(claudeFolder(), "learnings-queue.json");
}

/** Returns NaN for an unreadable time. A small number is taken as seconds. */
function timeOf(timestamp: Learning["timestamp"]): number {
  if (typeof timestamp !== "number") return timestamp ? Date.parse(timestamp.trim()) : Date.now();
  return new Date(timestamp < 1e11 ? timestamp * 1000 : timestamp).getTime();
}

function itemOfLearning(project: Project, learning: Learning): QueueItem {
  const { message, timestamp, patterns } = learning;
  const folder = learning.project?.trim() ?? "";
  const detected = detect(message);
  const names = typeof patterns === "string" ? patterns.split(/[\s,]+/) : (patterns ?? detected.patterns);
  return ItemSchema.parse({
    id: hashId("import", String(timestamp), folder, message),
    type: learning.type || (detected.type ?? "correction"),
    text: itemText(message),
    // An item dated in the future would not expire on time.
    at: new Date(Math.min(timeOf(timestamp), Date.now())).toISOString(),
    // If the item's folder no longer exists, it goes to this project, where the user can still see it.
    project: projectKey(isAbsolute(folder) && existsSync(folder) ? locateProject(folder) : project),
    source: "import",
    patterns: names.filter(Boolean).slice(0, 20).map(itemText),
    confidence: learning.confidence ?? Math.max(detected.confidence, 0.5),
    sentiment: learning.sentiment || detected.sentiment,
    decay_days: learning.decaydays ?? project.config.reflect.decay_days,
  });
}

/** Reads a `learnings-queue.json` without changing it. An invalid element is skipped with a warning. */
export function readLearnings(project: Project, path: string): { items: QueueItem[]; unreadable: number } {
  if (!existsSync(path)) throw new CcrError("NOT_FOUND", `There is no ${path}. Name the file: ccr reflect import FILE`);
  const json = readJson(path, REFLECT_LIMITS.inputBytes, "typed") ?? [];
  if (!Array.isArray(json)) throw new CcrError("BAD_FILE", `${path} must hold a JSON array of learnings.`);
  const faults: string[] = [];
  const items = json.flatMap((element: unknown, index) => {
    const fields = isRecord(element) && Object.entries(element).map(([name, value]) => [normalizeKey(name), value]);
    const { data, error } = Learning.safeParse(fields ? Object.fromEntries(fields) : element);
    if (data && !Number.isNaN(timeOf(data.timestamp))) return [itemOfLearning(project, data)];
    faults.push(`item ${index + 1} is left out: ${error ? describeIssue(error, "it") : '"timestamp" is not a date'}`);
    return [];
  });
  for (const fault of faults.slice(0, 10)) project.warn(`${path}: ${fault}.`);
  return { items, unreadable: faults.length };
}

type ImportCounts = Record<"imported" | "for_other_projects" | "known" | "decayed" | "left_out", number>;

/** Adds the items of a `learnings-queue.json` to the queue, unless they have decayed or were added before. */
export async function importLearnings(project: Project, path: string): Promise<ImportCounts> {
  const { items, unreadable } = readLearnings(project, path);
  const current = items.filter((item) => freshness(item) > 0);
  const { added, known } = await changeQueue(project, (queue) => {
    queue.warnAboutUnreadableLines(project.warn);
    const known = current.filter(({ id }) => queue.hasSeen(id)).length;
    return { added: queue.add(current), known };
  });
  return {
    imported: added.length,
    for_other_projects: added.filter((item) => item.project !== projectKey(project)).length,
    known,
    decayed: items.length - current.length,
    left_out: unreadable + current.length - known - added.length,
  };
}

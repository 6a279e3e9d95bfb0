import * as z from "zod/mini";
import type { Project } from "../../git/project.js";
import { unique } from "../../support/collections.js";
import { idOf } from "../../support/hash.js";
import { redact } from "../../support/redact.js";
import { truncate } from "../../support/text.js";
import { DAY_MS } from "../../support/time.js";
import { detect } from "../detect/detect.js";
import { projectKey } from "../home.js";
import { REFLECT_LIMITS } from "../limits.js";

export type ItemSource = "prompt" | "rejection" | "live" | "dismissal" | "import";

const texts = z.prefault(z.array(z.string()), []);
const FIELDS = {
  id: z.string(),
  /** Null when the patterns see no rule in it, and only a model can tell. */
  type: z.nullable(z.string()),
  text: z.string(),
  at: z.string().check(z.refine((time) => !Number.isNaN(Date.parse(time)))),
  project: z.string(),
  source: z.string(),
  patterns: texts,
  confidence: z.number(),
  sentiment: z.string(),
  decay_days: z.number(),
  session: z.prefault(z.nullable(z.string()), null),
  /** Of the turn that it corrects. Reasons are looked up when they are shown, so that `ccr forget` holds here too. */
  files: texts,
  entries: texts,
  skill: z.prefault(z.nullable(z.string()), null),
};
export const ItemSchema = z.looseObject(FIELDS);

/** One thing that the user said which may hold a rule. See docs/guide/reflect.md. */
export type Item = z.output<z.ZodMiniObject<typeof FIELDS>>;

/** Something that the user said, wherever that was. */
export interface Remark extends Partial<Pick<Item, "session" | "files" | "entries" | "skill">> {
  source: ItemSource;
  /** The same each time that this remark is read. */
  key: string;
  text: string;
  timeMs: number;
}

/** In characters, since some scripts have no spaces. */
const SHORTEST_UNREAD = 6;

export function itemText(text: string): string {
  return truncate(redact(text.trim()), REFLECT_LIMITS.itemChars);
}

/** Null for a remark that teaches nothing. A model gets what the patterns cannot read, and any objection to an edit. */
export function itemOf(project: Project, { source, key, timeMs, ...remark }: Remark): Item | null {
  const { type, confidence, patterns, sentiment, text: typed, foreign } = detect(redact(remark.text));
  const needsModel = (foreign || source !== "prompt") && typed.length >= SHORTEST_UNREAD;
  if (type === null && !needsModel) return null;
  const text = itemText(typed);
  const { isSensitive } = project.rules;
  return {
    id: idOf(source, key, text),
    type,
    text,
    at: new Date(timeMs).toISOString(),
    project: projectKey(project),
    source,
    patterns,
    confidence,
    sentiment: source === "prompt" || sentiment === "positive" ? sentiment : "correction",
    decay_days: project.config.reflect.decay_days,
    session: remark.session ?? null,
    files: unique(remark.files ?? [])
      .filter((file) => !isSensitive(file))
      .slice(-REFLECT_LIMITS.itemFiles),
    entries: unique(remark.entries ?? []).slice(-REFLECT_LIMITS.itemFiles),
    skill: remark.skill ?? null,
  };
}

/** 1 when it was said, and 0 once it has decayed. */
export function freshness({ at, decay_days }: Item, nowMs: number): number {
  return Math.min(Math.max(1 - (nowMs - Date.parse(at)) / (decay_days * DAY_MS), 0), 1);
}

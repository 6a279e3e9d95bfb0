import type { ExistingRule } from "../memory/existing-rules.js";
import type { LessonOrigin } from "../memory/target.js";
import type { Topic } from "../queue/topics.js";

/** Where a lesson applies. route.ts chooses a memory file from it. */
export const SCOPES = ["project", "paths", "personal", "global", "skill", "review"] as const;
export type LessonScope = (typeof SCOPES)[number];

export type RelatedRules = Record<"repeats" | "contradicts", ExistingRule | null>;

/** A topic with the rule that the model, or else the patterns, derived from it. */
export interface JudgedTopic extends Topic, RelatedRules {
  rule: string;
  scope: LessonScope;
  judgedBy: "model" | "patterns";
}

/** A proposed rule that the user can accept or skip. */
export interface Lesson extends JudgedTopic, LessonOrigin {
  kind: "lesson";
  /** True when the user made the remark although the repeated rule already existed. */
  notWorking: boolean;
  /** The default for `--to`. */
  target: string;
  /** True when ccr wrote the repeated rule, and so may reword it. */
  repeatsOwn: boolean;
  /** What `accept` does when it is given no options. */
  action: "add" | "replace" | "none";
}

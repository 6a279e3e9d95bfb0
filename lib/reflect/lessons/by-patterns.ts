import { posix } from "node:path";
import { oneLine, truncate } from "../../support/text.js";
import { detect } from "../detect/detect.js";
import { REFLECT_LIMITS } from "../limits.js";
import type { ExistingRule } from "../memory/existing-rules.js";
import { isSameRule, sanitizeRule } from "../memory/rule.js";
import type { QueueItem } from "../queue/item.js";
import { compareKeywords, keywordsOf } from "../queue/similarity.js";
import type { Topic } from "../queue/topics.js";
import type { JudgedTopic, LessonScope, RelatedRules } from "./lesson.js";

/** Matches the words that people put before a rule, such as "no," or "from now on". */
const LEAD_IN = new RegExp(
  `^(?:${[
    String.raw`(?:no|nope|nah|ugh|wait|hey|ok|okay|again|also|actually|wrong)\s*[,.:!—–-]+`,
    String.raw`no (?=use|don'?t|never|always|stop)`,
    String.raw`(?:please|and|also)[ ,]`,
    String.raw`(?:remember|note|keep in mind|for the future|for future reference)(?: that\b| to\b|(?: this)?\s*[:,])`,
    String.raw`(?:from now on|going forward|in (?:the )?future)\b,?`,
    String.raw`(?:add|put|save)(?: this| that)? (?:to|in) (?:your |the |my )?(?:[\w.]+\.md|memory)\s*[:,]`,
    String.raw`i (?:already )?told you(?: already| before)?\s*[:,]`,
  ].join("|")})\\s*`,
  "i",
);
const EVERY_PROJECT = /\b(?:(?:all|any|every)(?: of)?(?: my)? (?:project|repo)\w*|globally|no matter the project)\b/i;
const THIS_MACHINE = /\b(?:on my (?:machine|laptop|computer)|my local)\b/i;
const THESE_FILES = /\bin (?:this|that|these|those) (?:folder|director|dir|module|package|file)\w*/i;
const NAMES_ROOT_FILE = /\bCLAUDE\.md\b/i;

function withoutLeadIn(text: string): string {
  const rest = text.replace(LEAD_IN, "");
  return rest === text || rest === "" ? text : withoutLeadIn(rest);
}

/** Makes a rule of the user's own words, without the lead-in. A long prompt keeps only its sentences with a rule. */
export function ruleFromRemark(remark: string): string {
  const sentences = remark.split(/(?<=[.!?])\s+|\n/);
  const ruleSentences = sentences.length > 2 ? sentences.filter((sentence) => detect(sentence).reusable) : [];
  const rule = withoutLeadIn(oneLine(ruleSentences.length > 0 ? ruleSentences.join(" ") : remark));
  // A name such as src/api or camelCase keeps its spelling.
  const capitalised = rule.replace(/^[a-z](?=[a-z']*[ ,])/, (letter) => letter.toUpperCase());
  return sanitizeRule(truncate(capitalised.replace(/[\p{L}\p{N}`)]$/u, "$&."), REFLECT_LIMITS.ruleChars));
}

function namesItsFolder({ text, files }: QueueItem): boolean {
  const words = new Set(text.toLowerCase().match(/[\w-]+/g));
  const folders = files.map((file) => posix.basename(posix.dirname(file)).toLowerCase());
  return folders.length > 0 && (THESE_FILES.test(text) || folders.every((folder) => words.has(folder)));
}

function scopeOf({ items, elsewhere }: Topic): LessonScope {
  const says = (pattern: RegExp): boolean => items.some(({ text }) => pattern.test(text));
  if (items.every(({ source }) => source === "dismissal")) return "review";
  if (says(EVERY_PROJECT) || elsewhere.length > 0) return "global";
  if (says(NAMES_ROOT_FILE)) return "project";
  if (says(THIS_MACHINE)) return "personal";
  if (items.every(({ skill }) => skill)) return "skill";
  return items.every(namesItsFolder) ? "paths" : "project";
}

/** Returns a function that finds the first rule that a text repeats, and the first that it contradicts. */
export function ruleFinder(rules: readonly ExistingRule[]): (text: string) => RelatedRules {
  const known = rules.map((rule) => ({ rule, keywords: keywordsOf(rule.text) }));
  return (text) => {
    const keywords = keywordsOf(text);
    const first = (relation: "same" | "opposite"): ExistingRule | null =>
      known.find((one) => compareKeywords(one.keywords, keywords) === relation)?.rule ?? null;
    return {
      repeats: rules.find((rule) => isSameRule(rule.text, text)) ?? first("same"),
      contradicts: first("opposite"),
    };
  };
}

export function judgeByPatterns(topics: readonly Topic[], rules: readonly ExistingRule[]): JudgedTopic[] {
  const find = ruleFinder(rules);
  return topics.map((topic) => {
    const rule = ruleFromRemark(topic.items[0].text);
    return { ...topic, rule, scope: scopeOf(topic), ...find(rule), judgedBy: "patterns" };
  });
}

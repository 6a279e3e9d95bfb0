import { sum, unique } from "../../support/collections.js";
import type { Cue, LessonType } from "./cue.js";
import { isForeign } from "./language.js";
import { plainSentences, typedText } from "./prose.js";
import { RULE_CUES } from "./rule-cues.js";
import { ONE_OFF, TASK_CUES } from "./task-cues.js";

export interface Detection {
  /** Whether the prompt holds a rule that applies beyond the current task. */
  reusable: boolean;
  type: LessonType | null;
  /** A score from 0 to 1 for ranking, not a measured probability. A prompt is reusable from 0.5. */
  confidence: number;
  /** The names of the matching cues that indicate a rule. */
  patterns: string[];
  sentiment: "correction" | "positive" | "neutral";
  /** The prompt without pasted output and code blocks. */
  text: string;
  /** True when the prompt is not in English, so that only a model can judge it. */
  foreign: boolean;
}

/** The threshold is low because a missed rule is lost, while a false one is dropped when the queue is judged. */
const THRESHOLD = 0.75;
/** A rule is often spread over two sentences, such as a complaint and its remedy. */
const SHARE_OF_OTHER_SENTENCES = 0.6;

/** Among many sentences one will look like a rule by chance, so a long prompt needs a clearer one. */
const LENGTH_COST = { freeSentences: 3, each: 0.15, most: 0.9 };

const CUES = [...RULE_CUES, ...TASK_CUES];
const APPROVAL = /\b(?:perfect|love|great|nice|excellent|exactly|good|beautiful|awesome|brilliant|liked)\b/;
const OBJECTION = /^(?:no|nope|nah|ugh|actually|wrong)\b|\b(?:that is (?:wrong|not)|you (?:just|did|forgot|used))\b/;
const TYPES_BY_RANK: readonly LessonType[] = ["explicit", "praise", "guardrail", "correction", "preference"];

function scoreOf(sentences: readonly string[], cues: readonly Cue[][]): number {
  const [best = 0, next = 0] = cues.map((found) => sum(found, ({ weight }) => weight)).sort((a, b) => b - a);
  const oneOff = sentences.some((sentence) => ONE_OFF.pattern.test(sentence));
  const { freeSentences, each, most } = LENGTH_COST;
  const lengthCost = Math.min(most, each * Math.max(0, sentences.length - freeSentences));
  return best + SHARE_OF_OTHER_SENTENCES * Math.max(next, 0) + (oneOff ? ONE_OFF.weight : 0) - lengthCost;
}

function typeOf(cues: readonly Cue[], opening: string): LessonType {
  const types = new Set(cues.map((cue) => cue.type));
  if (OBJECTION.test(opening)) types.add("correction");
  else if (APPROVAL.test(opening) && !types.has("guardrail") && !types.has("correction")) types.add("praise");
  if (cues.some((cue) => cue.name === "every time") && /\bnever\b/.test(opening)) types.add("guardrail");
  return TYPES_BY_RANK.find((type) => types.has(type)) ?? "preference";
}

function sentimentOf(type: LessonType | null): Detection["sentiment"] {
  if (type === "praise") return "positive";
  return type === "correction" || type === "guardrail" ? "correction" : "neutral";
}

/** Judges by wording alone whether a prompt teaches something. Each sentence sums the weights of its cues. */
export function detect(prompt: string): Detection {
  const text = typedText(prompt);
  const foreign = isForeign(text);
  const sentences = plainSentences(text);
  const cues = sentences.map((sentence) => CUES.filter((cue) => cue.pattern.test(sentence)));
  const score = scoreOf(sentences, cues);
  // The margin allows for floating-point error.
  const reusable = score > THRESHOLD - 1e-9;
  const ruleCues = reusable ? cues.flat().filter((cue) => cue.weight > 0) : [];
  const type = reusable ? typeOf(ruleCues, sentences[0] ?? "") : null;
  const confidence = text === "" ? 0 : Math.round(100 / (1 + Math.exp(-2 * (score - THRESHOLD)))) / 100;
  const patterns = unique(ruleCues.map((cue) => cue.name));
  return { reusable, type, confidence, patterns, sentiment: sentimentOf(type), text, foreign };
}

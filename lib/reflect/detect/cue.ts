export type LessonType = "explicit" | "guardrail" | "correction" | "preference" | "praise";

/** A phrasing that makes a sentence more, or less, likely to hold a rule. */
export interface Cue {
  name: string;
  /** A cue with a weight of about 1 is enough by itself. */
  weight: number;
  type?: LessonType;
  /** The pattern is matched against one sentence from `plainSentences`. */
  pattern: RegExp;
}

/** Matches the start of a clause, with the filler words that people put before an instruction. */
const CLAUSE = String.raw`(?:^|[,;:(—–] ?| - |\b(?:and|but|so|then|btw|though|tho) )(?:(?:please|just|also|no|nope|ok|okay|oh|ugh|hey|and|but|so|actually|again|seriously|kindly|btw|fyi|yeah|dude|now),? ){0,3}`;

/** Matches a plural noun, approximately. */
const PLURAL = String.raw`(?!(?:this|its|yes|always|does|has|was|thanks|looks|seems|works|sounds|lets|perhaps|sometimes|unless|less|status|plus|oops|as|is|us)\b)[\w./-]{1,40}[a-rt-z]s`;

/**
 * Builds a pattern from alternatives. `<` stands for the start of a clause and `PLURAL` for a plural noun. An
 * alternative that starts or ends with a word matches whole words only.
 */
export function anyOf(...alternatives: string[]): RegExp {
  const sources = alternatives.map((alternative) => {
    const start = /^[<^]/.test(alternative) ? "" : String.raw`(?<![\w-])`;
    const body = alternative.replace(/^</, () => CLAUSE).replaceAll("PLURAL", () => PLURAL);
    return String.raw`${start}(?:${body})(?:(?<!\w)|(?![\w-]))`;
  });
  return new RegExp(sources.join("|"));
}

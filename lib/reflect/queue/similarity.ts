/** The stemmed keywords of a remark. A keyword maps to false when the remark negates it. */
export type Keywords = ReadonlyMap<string, boolean>;

const words = (list: string): Set<string> => new Set(list.split(" "));

const STOP_WORDS = words(
  "a about actually again all already also always am an and any anymore are as at be because been but by can could did " +
    "do does ever every everywhere for forward from future going had has have here how i if in into is it its just keep " +
    "let like make me mind must my need nope note now of ok okay on one only or our please prefer project really " +
    "remember repo said should so sure tell than thanks that the their them then there these they this those time to " +
    "told ugh us use used uses using want was we were what when will with would yes you your",
);
const NEGATIONS = words("not no never stop avoid without instead rather over quit");
const MIN_OVERLAP = 0.6;

function stem(word: string): string {
  return word.length > 3 ? word.replace(/(?:ing|ed|(?<!s)s)$/, "").replace(/e$/, "") : word;
}

function wordsOf(clause: string): string[] {
  // Scripts without spaces are compared by their characters.
  return clause.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}_]+/gu) ?? [];
}

export function keywordsOf(text: string): Keywords {
  const plain = text
    .toLowerCase()
    .replace(/^\s*no,? (?=use|we|you|always|never|please|do)/, "")
    .replace(/n['’]t\b|(?<=\bdo)nt\b/g, " not")
    .replace(/['’]\w{1,2}\b/g, "")
    .replace(/\bnot forget\b/g, "");
  const keywords = new Map<string, boolean>();
  for (const clause of plain.split(/[,;:!?\n(—]|\.(?!\w)| - |\b(?:but|because|since)\b/)) {
    let isPositive = true;
    for (const word of wordsOf(clause)) {
      if (NEGATIONS.has(word)) isPositive = false;
      else if (!STOP_WORDS.has(word) && !keywords.has(stem(word))) keywords.set(stem(word), isPositive);
    }
  }
  return keywords;
}

/** Compares by shared words only, so it misses a paraphrase. */
export function compareKeywords(a: Keywords, b: Keywords): "same" | "opposite" | null {
  let [agreed, opposed] = [0, 0];
  for (const [word, isPositive] of a) {
    if (b.get(word) === isPositive) agreed++;
    else if (b.has(word)) opposed++;
  }
  const shared = agreed + opposed;
  if (shared === 0 || (2 * shared) / (a.size + b.size) < MIN_OVERLAP) return null;
  if (opposed > 0) return "opposite";
  // "Indent YAML with tabs" and "Indent YAML with spaces" share most words, but are different rules.
  const bothHaveUnsharedWords = shared < a.size && shared < b.size;
  return bothHaveUnsharedWords && (a.size === b.size || shared < 3) ? null : "same";
}

/** Groups remarks that match a group's first member. A remark in `joinOnly` never starts a group. */
export function groupSimilar<T extends { text: string }>(
  remarks: readonly T[],
  joinOnly: readonly T[] = [],
): [T, ...T[]][] {
  const groups: { keywords: Keywords; members: [T, ...T[]] }[] = [];
  for (const [index, remark] of [...remarks, ...joinOnly].entries()) {
    const keywords = keywordsOf(remark.text);
    const isSimilar = (other: Keywords): boolean => compareKeywords(other, keywords) === "same";
    const group = groups.find((one) => one.members[0].text === remark.text || isSimilar(one.keywords));
    if (group) group.members.push(remark);
    else if (index < remarks.length) groups.push({ keywords, members: [remark] });
  }
  return groups.map(({ members }) => members);
}

const TAKES_VALUE = /^--(beat|file|because|instead-of|thread|replace|commit)$/;

/**
 * Rewrites the words after `ccr intent` so that no parser takes text for an option: a reason such as
 * "--force is now needed" goes after `--`, and each option is joined with its value.
 */
export function normalizeIntentWords(words: readonly string[]): string[] {
  const [options, texts]: [string[], string[]] = [[], []];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    if (word === "--") return [...options, "--", ...texts, ...words.slice(index + 1)];
    if (TAKES_VALUE.test(word) && index + 1 < words.length) options.push(`${word}=${words[++index]}`);
    else if (/^-[\w-]+$/.test(word) || TAKES_VALUE.test(word.split("=")[0] ?? "")) options.push(word);
    else texts.push(word);
  }
  return [...options, "--", ...texts];
}

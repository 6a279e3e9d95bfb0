import { posix } from "node:path";
import type { Language } from "../language.js";
import { typescript } from "./typescript.js";

const LANGUAGES: readonly Language[] = [typescript];

const BY_ENDING = new Map(
  LANGUAGES.flatMap((language) =>
    Object.entries(language.grammars).map(([ending, grammar]) => [ending, { language, grammar }] as const),
  ),
);

/** Undefined for a file in no language that is parsed. */
export function syntaxOf(path: string): { language: Language; grammar: string } | undefined {
  return BY_ENDING.get(posix.extname(path));
}

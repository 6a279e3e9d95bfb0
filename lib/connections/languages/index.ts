import { posix } from "node:path";
import type { Language } from "../parse/language.js";
import { cpp } from "./cpp.js";
import { csharp } from "./csharp.js";
import { go } from "./go.js";
import { java } from "./java.js";
import { php } from "./php.js";
import { python } from "./python.js";
import { ruby } from "./ruby.js";
import { rust } from "./rust.js";
import { typescript } from "./typescript.js";

const LANGUAGES: readonly Language[] = [typescript, python, java, csharp, go, rust, ruby, php, cpp];

const BY_ENDING = new Map(
  LANGUAGES.flatMap((language) =>
    Object.entries(language.grammars).map(([ending, grammar]) => [ending, { language, grammar }] as const),
  ),
);

/** Undefined for a file in no language that is parsed. */
export function languageOf(path: string): { language: Language; grammar: string } | undefined {
  return BY_ENDING.get(posix.extname(path));
}

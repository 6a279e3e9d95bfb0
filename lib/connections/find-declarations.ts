import { languageOf } from "./languages/index.js";
import { parseFile } from "./parse/parse-file.js";
import { loadGrammar, whyNotParsed } from "./parse/parser.js";
import { codeDefinitions } from "./symbols/code-definitions.js";
import { dataDefinitions } from "./symbols/data/formats.js";
import { linesOf, type SymbolSource } from "./symbols/definition.js";
import type { Scope } from "./types.js";
import { tuneV8For } from "./parse/v8-flags.js";

function scopesIn({ definitions }: SymbolSource): Scope[] {
  return definitions.map((definition) => ({ name: definition.name, ...linesOf(definition) }));
}

/** The symbols of a file, then the functions and types inside its functions. */
async function declarationsOf(path: string, text: string): Promise<Scope[] | null> {
  const syntax = languageOf(path);
  if (!syntax) {
    const source = dataDefinitions(path, text);
    return source && scopesIn(source);
  }
  if (whyNotParsed(text)) return null;
  const restoreV8 = tuneV8For(text.length);
  await loadGrammar(syntax.grammar).finally(restoreV8);
  const file = parseFile(path, text, syntax, { isNeeded: () => true });
  if (!file) return null;
  try {
    const source = codeDefinitions(file, text);
    const symbols = new Set(source.definitions.flatMap(({ declarations }) => declarations));
    const inner = file.declarations.filter((found) => found.isFunctionOrType && !symbols.has(found));
    return [...scopesIn(source), ...inner.map((found) => found.toScope())];
  } finally {
    file.syntax.close();
  }
}

/**
 * The lines of each symbol called `name` in a file's text, with its decorators and the comment above it. The name may be
 * plain, or qualified with `.`, `::` or `#`. Symbols of exactly that name hide those that only end in it. `names` has
 * all that the file declares, to suggest from. Null if the file's language is not parsed. Nothing is redacted.
 */
export async function findDeclarations(
  path: string,
  text: string,
  name: string,
): Promise<{ found: Scope[]; names: string[] } | null> {
  const all = await declarationsOf(path, text);
  if (!all) return null;
  const dotted = name.replace(/::|(?<=\w)#/g, ".");
  const exact = all.filter((scope) => scope.name === name || scope.name === dotted);
  const byEnding = all.filter((scope) => scope.name.endsWith(`.${dotted}`) || scope.name.endsWith(` > ${name}`));
  return { found: exact.length > 0 ? exact : byEnding, names: [...new Set(all.map((scope) => scope.name))] };
}

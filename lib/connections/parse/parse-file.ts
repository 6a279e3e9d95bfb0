import type { Language } from "./language.js";
import type { TextSpan } from "./lines.js";
import { ParsedFile } from "./parsed-file.js";
import { ParsedText, type NewerSide } from "./parser.js";
import { findBodies, spansAround, type IsNeeded } from "./skipped-bodies.js";

export interface ParseOptions {
  /** By default no body is needed at once. */
  isNeeded?: IsNeeded;
  newer?: NewerSide;
}

/** The grammar must be loaded, and the result must be closed. Null when the parser gave up. */
export function parseFile(
  path: string,
  written: string,
  { language, grammar }: { language: Language; grammar: string },
  { isNeeded = () => false, newer }: ParseOptions = {},
): ParsedFile | null {
  const syntax = new ParsedText(grammar, language.prepare?.(written) ?? written);
  const { text } = syntax;
  const read = (skipped: readonly TextSpan[]): ParsedFile | null => {
    const tree = syntax.parse(spansAround(skipped, text.length), newer);
    if (!tree || (skipped.length > 0 && tree.rootNode.hasError)) return null;
    const file = new ParsedFile(path, syntax, language, tree.rootNode);
    return skipped.every((body) => file.putOff(body)) ? file : null;
  };
  const bodies = language.bodyOpeners ? findBodies(text, language.bodyOpeners, isNeeded) : [];
  const file = read(bodies) ?? (bodies.length > 0 ? read([]) : null);
  if (!file) syntax.close();
  return file;
}

import { createRequire } from "node:module";
import type { LanguageFn } from "highlight.js";
import hljs from "highlight.js/lib/core";
import { packagePath } from "../../support/paths.js";

/** Part of a line, and the class that colours it. */
export interface Token {
  text: string;
  style: string | null;
}

/** The page's few colours, each with the highlight.js scopes that get it. */
const STYLES = {
  keyword: "keyword doctag template-tag",
  string: "string regexp link code",
  constant: "number literal attr attribute symbol meta variable bullet selector-class selector-id",
  title: "title section name selector-tag",
  type: "type built_in",
  comment: "comment quote",
};
const STYLE_OF = new Map(
  Object.entries(STYLES).flatMap(([style, scopes]) => scopes.split(" ").map((scope) => [scope, style])),
);
const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" };

/** Grammars are read when they are first needed: bundled, all of them would be parsed on every run. */
function load(grammar: string): void {
  if (hljs.listLanguages().includes(grammar)) return;
  const define = createRequire(packagePath("package.json"))(`highlight.js/lib/languages/${grammar}`) as LanguageFn;
  hljs.registerLanguage(grammar, define);
}

/** A hunk often begins inside a block comment, whose words would otherwise be coloured as code. */
function startsInComment(lines: readonly string[], grammar: string): boolean {
  return /^\s+\*(\s|\/|$)/.test(lines[0] ?? "") && !["markdown", "yaml", "python", "ruby", "bash"].includes(grammar);
}

/** The tokens of each line. highlight.js has no public token stream, so this reads its nested spans. */
export function highlight(lines: readonly string[], grammar: string): Token[][] {
  load(grammar);
  const lead = startsInComment(lines, grammar) ? ["/*"] : [];
  const { value } = hljs.highlight([...lead, ...lines].join("\n"), { language: grammar, ignoreIllegals: true });
  const tokens: Token[][] = [[]];
  const open: (string | null)[] = [];
  for (const [part, scope] of value.matchAll(/<span class="(?:hljs-)?([^" ]*)[^>]*>|<\/span>|\n|[^<\n]+/g)) {
    const style = open.at(-1) ?? null;
    if (scope !== undefined) open.push(scope === "subst" ? null : (STYLE_OF.get(scope) ?? style));
    else if (part === "</span>") open.pop();
    else if (part === "\n") tokens.push([]);
    else tokens.at(-1)?.push({ text: part.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity), style });
  }
  return tokens.slice(lead.length);
}

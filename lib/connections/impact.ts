import { compareText, groupBy, unique } from "../support/collections.js";
import type { Warn } from "../support/errors.js";
import type { Fate } from "./fates.js";
import type { Declaration } from "./outline.js";
import { closeness } from "./paths.js";
import type { Resolver } from "./resolver.js";
import type { Impact, Side } from "./types.js";
import { usesAt } from "./uses.js";
import { findOccurrences, wordOf } from "./words.js";

const MAX_SYMBOLS = 200;
const MAX_READ = 200;
const MAX_PARSED = 40;
const MAX_IMPACT = 50;

export interface ImpactSearch {
  impact: Impact[];
  /** There was too much to check it all. */
  isCut: boolean;
}

function isPrivate(declaration: Declaration): boolean {
  const { outline, node, name, container, start, facts } = declaration;
  const lineStart = outline.text.lastIndexOf("\n", start) + 1;
  if (name.startsWith("#") || /\bprivate\b/.test(outline.text.slice(lineStart, facts.name?.startIndex ?? start)))
    return true;
  // What is inside a hidden declaration may still get out, as the type of a result.
  return !container?.scope && outline.language.isHidden?.(node, outline.text) === true;
}

/**
 * The symbols worth a search, each with what its users name: for a constructor, its type. The members of a removed type
 * go with it, a name like `get` is in every file, and a default export's users each name it as they like.
 */
function symbolsAtRisk(fates: ReadonlyMap<Declaration, Fate>): [Declaration, Declaration][] {
  return [...fates.keys()].flatMap((symbol): [Declaration, Declaration][] => {
    const { container, name, outline, scope, owner, facts } = symbol;
    const isCommon =
      (scope?.kind === "type" || Boolean(owner)) && !facts.constructs && outline.language.builtIns.has(name);
    const isInGone = (around: Declaration | null): boolean =>
      around !== null && (fates.has(around) || isInGone(around.container));
    const isNameless = wordOf(name) === "" || facts.called === "default";
    if (isCommon || isNameless || isInGone(container) || isPrivate(symbol)) return [];
    return [[facts.constructs && scope ? scope : symbol, symbol]];
  });
}

/** The unchanged files that use a symbol which was removed or renamed, or whose signature changed. */
export async function findImpact(
  resolvers: Record<Side, Resolver>,
  fates: ReadonlyMap<Declaration, Fate>,
  changed: ReadonlySet<string>,
): Promise<ImpactSearch> {
  const { snapshot } = resolvers.old;
  const { project } = snapshot;
  const atRisk = symbolsAtRisk(fates);
  const symbols = new Map(atRisk.slice(0, MAX_SYMBOLS));
  if (symbols.size === 0) return { impact: [], isCut: false };

  const words = new Set([...symbols.keys()].map(({ name }) => wordOf(name)));
  const endings = unique([...symbols.keys()].flatMap(({ outline }) => Object.keys(outline.language.grammars)));
  const homes = unique([...symbols.keys()].map(({ outline }) => outline.path));
  const found = project.tree.search([...words], endings, project.mayRead);
  const paths = [...found.keys()]
    .filter((path) => snapshot.isUnchanged(path) && !changed.has(path))
    .map((path) => ({ path, near: Math.max(...homes.map((home) => closeness(home, path))) }))
    .sort((a, b) => b.near - a.near || compareText(a.path, b.path))
    .map(({ path }) => path);

  const read = paths.slice(0, MAX_READ);
  const isLikely = await project.settle(read, (path) => {
    const text = project.text(path) ?? "";
    const mayUse = ({ name, container, outline }: Declaration): boolean =>
      found.get(path)?.has(wordOf(name)) === true &&
      (Boolean(container?.scope) || outline.language.mayImport?.(text, name) !== false);
    return [...symbols.keys()].some(mayUse);
  });
  const likely = read.filter((path) => isLikely.get(path));
  const outlines = await project.settle(likely.slice(0, MAX_PARSED), (path) => project.outline(path));
  const occurrences = [...outlines.values()].flatMap((file) =>
    file ? findOccurrences(file, (word) => words.has(word), new Set()) : [],
  );
  const answers = await project.settle(occurrences, (occurrence) => {
    const uses = usesAt(resolvers.old, occurrence).filter(
      ({ target, role }) => symbols.get(target) === target || (symbols.has(target) && /calls|extends/.test(role)),
    );
    // A removed symbol that the same code still finds, somewhere else, was only moved.
    const isMoved = (target: Declaration): boolean =>
      (fates.get(target) ?? "signature") !== "signature" && usesAt(resolvers.new, occurrence).length > 0;
    return uses.filter(({ target }) => !isMoved(target)).map((use) => ({ ...use, ...occurrence }));
  });

  const byUser = groupBy(
    occurrences.flatMap((occurrence) => answers.get(occurrence) ?? []),
    ({ file, target }) => `${file.path}\0${target.title}`,
  );
  const impact = [...byUser.values()].map((uses): Impact => {
    const { file, line, target } = uses.find(({ role }) => role !== "imports") ?? uses[0];
    const { path } = target.outline;
    return { file: file.path, line, symbol: target.title, declared_in: snapshot.versions.get(path)?.diff.path ?? path };
  });
  const isSearchCut = atRisk.length > MAX_SYMBOLS || paths.length > MAX_READ || likely.length > MAX_PARSED;
  return { impact, isCut: isSearchCut };
}

/** In the order of files and lines, and no more than a reader can use. */
export function listImpact(searches: readonly ImpactSearch[], warn: Warn): Impact[] {
  const impact = searches.flatMap((search) => search.impact);
  if (searches.some(({ isCut }) => isCut) || impact.length > MAX_IMPACT) {
    warn(
      impact.length > 0
        ? "The list of unchanged files that use a changed symbol was cut short: there may be more"
        : "No unchanged file was found to use a changed symbol, but there were too many to check them all",
    );
  }
  return impact.toSorted((a, b) => compareText(a.file, b.file) || a.line - b.line).slice(0, MAX_IMPACT);
}

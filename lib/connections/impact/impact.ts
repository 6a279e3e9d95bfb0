import { wordFinder } from "../../diff/tree.js";
import { compareText, groupBy, unique } from "../../support/collections.js";
import type { Warn } from "../../support/errors.js";
import type { ProjectSide } from "../load/project-side.js";
import type { CodeDeclaration, ParsedFile } from "../parse/parsed-file.js";
import { findOccurrences, wordOf } from "../parse/words.js";
import { sharedDepth } from "../resolve/nearest-paths.js";
import type { Resolver } from "../resolve/resolver.js";
import { holdsForEach, usesAt, type Use } from "../resolve/uses.js";
import type { Impact, Side } from "../types.js";
import { isGone, type BreakingChanges } from "./breaking-changes.js";

const MAX_SYMBOLS = 200;
const MAX_READ = 400;
const MAX_PARSED = 200;
const MAX_IMPACT = 200;

export interface ImpactSearch {
  impact: Impact[];
  /** Whether a limit stopped the search early. */
  isTruncated: boolean;
}

function isPrivate(declaration: CodeDeclaration): boolean {
  const { file, node, name, container, start, facts } = declaration;
  const lineStart = file.text.lastIndexOf("\n", start) + 1;
  if (name.startsWith("#") || /\bprivate\b/.test(file.text.slice(lineStart, facts.name?.startIndex ?? start)))
    return true;
  // Only the top level is checked: a member of a hidden type can still be reached through a function's result.
  return !container?.scope && file.language.isHidden?.(node, file.text) === true;
}

/**
 * The symbols to search for, as pairs of what a user names and the symbol: a constructor's users name its type. It
 * skips members of a removed type, common names like `get`, and default exports, which each importer names differently.
 */
function symbolsAtRisk(breakingChanges: BreakingChanges): [CodeDeclaration, CodeDeclaration][] {
  return [...breakingChanges.keys()].flatMap((symbol): [CodeDeclaration, CodeDeclaration][] => {
    const { container, name, file, scope, owner, facts } = symbol;
    const isCommon =
      (scope?.kind === "type" || Boolean(owner)) && !facts.isConstructor && file.language.builtIns.has(name);
    const isInsideBroken = (around: CodeDeclaration | null): boolean =>
      around !== null && (breakingChanges.has(around) || isInsideBroken(around.container));
    const isNameless = wordOf(name) === "" || facts.called === "default";
    if (isCommon || isNameless || isInsideBroken(container) || isPrivate(symbol)) return [];
    return [[facts.isConstructor && scope ? scope : symbol, symbol]];
  });
}

/** Whether code can name it without naming its file. */
function isGlobal(declaration: CodeDeclaration): boolean {
  const { file, container, node } = declaration;
  if (container?.scope) return isGlobal(container);
  return file.language.candidateFiles !== undefined || file.language.isGlobal?.(node, file.path) === true;
}

/** Whether one of `files` declares the same global name, as two copies of a `.d.ts` file do. */
function isDeclaredIn(files: readonly ParsedFile[], symbol: CodeDeclaration): boolean {
  const isCopy = (other: CodeDeclaration): boolean =>
    other.kind === symbol.kind &&
    other.isReachable &&
    !other.facts.prototype &&
    other.fullName === symbol.fullName &&
    isGlobal(other);
  return isGlobal(symbol) && files.some(({ byName }) => byName.get(symbol.name)?.some(isCopy));
}

/** What may break, and where to look for its users. */
interface PossibleUsers {
  /** The symbols at risk, by what a user names. */
  symbols: Map<CodeDeclaration, CodeDeclaration>;
  words: string[];
  /** The unchanged files that hold one of the words, the nearest first. */
  paths: string[];
  isTruncated: boolean;
}

/** Searches the project for the names of the symbols at risk. `changed` has the paths of all parts of the change. */
export async function findPossibleUsers(
  breakingChanges: BreakingChanges,
  side: ProjectSide,
  changed: ReadonlySet<string>,
): Promise<PossibleUsers> {
  const { tree, mayRead } = side.loader;
  const atRisk = symbolsAtRisk(breakingChanges);
  const symbols = new Map(atRisk.slice(0, MAX_SYMBOLS));
  const words = unique([...symbols.keys()].map(({ name }) => wordOf(name)));
  const endings = unique([...symbols.keys()].flatMap(({ file }) => Object.keys(file.language.grammars)));
  const declaringPaths = unique([...symbols.keys()].map(({ file }) => file.path));
  const isSearched = (path: string): boolean => side.isUnchanged(path) && !changed.has(path) && mayRead(path);
  const paths = (words.length > 0 ? await tree.search(words, endings, isSearched) : [])
    .map((path) => ({ path, near: Math.max(...declaringPaths.map((declaring) => sharedDepth(declaring, path))) }))
    .sort((a, b) => b.near - a.near || compareText(a.path, b.path))
    .map(({ path }) => path);
  const isTruncated = atRisk.length > MAX_SYMBOLS || paths.length > MAX_READ;
  return { symbols, words, paths: paths.slice(0, MAX_READ), isTruncated };
}

/** The unchanged files that use a symbol which was removed or renamed, or whose signature changed. */
export async function findImpact(
  resolvers: Record<Side, Resolver>,
  breakingChanges: BreakingChanges,
  { symbols, words, paths, isTruncated }: PossibleUsers,
): Promise<ImpactSearch> {
  if (paths.length === 0) return { impact: [], isTruncated };
  const { side } = resolvers.old;
  const { loader } = side;
  const wordsHeld = wordFinder(words);
  const isLikely = await loader.answerAll(paths, (path) => {
    const text = loader.text(path) ?? "";
    const held = wordsHeld(text);
    const mayUse = ({ name, container, file }: CodeDeclaration): boolean =>
      held.has(wordOf(name)) && (Boolean(container?.scope) || file.language.mayImport?.(text, name) !== false);
    return [...symbols.keys()].some(mayUse);
  });
  const likely = paths.filter((path) => isLikely.get(path));
  const parsedFiles = await loader.answerAll(likely.slice(0, MAX_PARSED), (path) => loader.parsed(path));
  const files = [...parsedFiles.values()].filter((file) => file !== null);
  const wanted = new Set(words);
  const occurrences = files.flatMap((file) => findOccurrences(file, (word) => wanted.has(word), new Set()));
  const breaksUse = (use: Use): boolean =>
    holdsForEach(use, (one) => symbols.get(one) === one || (symbols.has(one) && /calls|extends/.test(use.role)));
  const answers = await loader.answerAll(occurrences, (occurrence) => {
    const uses = usesAt(resolvers.old, occurrence).filter(breaksUse);
    // If the same code still resolves on the new side, the removed symbol was only moved, or had a copy.
    const isMoved = (referent: CodeDeclaration): boolean =>
      isGone(breakingChanges, referent) &&
      (isDeclaredIn(files, referent) || usesAt(resolvers.new, occurrence).length > 0);
    return uses.filter(({ referent }) => !isMoved(referent)).map((use) => ({ ...use, ...occurrence }));
  });

  const byUser = groupBy(
    occurrences.flatMap((occurrence) => answers.get(occurrence) ?? []),
    ({ file, referent }) => `${file.path}\0${referent.qualifiedName}`,
  );
  const impact = [...byUser.values()].map((uses): Impact => {
    const { file, line, referent } = uses.find(({ role }) => role !== "imports") ?? uses[0];
    const { path } = referent.file;
    const declaredIn = side.versions.get(path)?.diff.path ?? path;
    return { file: file.path, line, symbol: referent.qualifiedName, declared_in: declaredIn };
  });
  return { impact, isTruncated: isTruncated || likely.length > MAX_PARSED || loader.isExhausted };
}

/** Sorts the results by file and line, and warns if the search or the list was cut short. */
export function listImpact(searches: readonly ImpactSearch[], warn: Warn): Impact[] {
  const impact = searches.flatMap((search) => search.impact);
  if (searches.some(({ isTruncated }) => isTruncated) || impact.length > MAX_IMPACT) {
    warn(
      impact.length > 0
        ? "The list of unchanged files that use a changed symbol was cut short: there may be more"
        : "No unchanged file was found to use a changed symbol, but there were too many to check them all",
    );
  }
  return impact.toSorted((a, b) => compareText(a.file, b.file) || a.line - b.line).slice(0, MAX_IMPACT);
}

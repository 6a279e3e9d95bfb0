// The stages, a folder each: parse/ finds what a file declares, using the tables in languages/.
// load/ reads the two sides of the diff. resolve/ finds what a name refers to. symbols/ lists what changed, link/
// joins the changed files, and impact/ finds the unchanged files that the change may break.

import { setImmediate } from "node:timers/promises";
import type { PathRules } from "../config/path-rules.js";
import type { FileDiff } from "../diff/files.js";
import type { Tree } from "../diff/tree.js";
import { sum } from "../support/collections.js";
import type { Warn } from "../support/errors.js";
import { findBreakingChanges } from "./impact/breaking-changes.js";
import { findImpact, findPossibleUsers, listImpact, type ImpactSearch } from "./impact/impact.js";
import { LinkFinder } from "./link/code-links.js";
import { toConnections } from "./link/connections.js";
import { findMoves } from "./link/moved-code.js";
import { findNamingLinks } from "./link/naming-links.js";
import { touches } from "./load/changed-version.js";
import { FileLoader } from "./load/file-loader.js";
import { splitIntoParts } from "./load/parts.js";
import { ProjectSide, type ProjectSides } from "./load/project-side.js";
import { tuneV8For } from "./parse/v8-flags.js";
import { Resolver } from "./resolve/resolver.js";
import { findSymbols, pairDefinitions } from "./symbols/symbols.js";
import type { Analysis, Scope } from "./types.js";

interface AnalysisInput {
  files: readonly FileDiff[];
  /** The new side. Only the files that the diff leaves alone are read from it. */
  tree: Tree;
  rules: PathRules;
  warn: Warn;
}

type PartResult = Omit<Analysis, "impact"> & { search: ImpactSearch };

/** Finds how the changed files of a diff depend on each other. The same input always gives the same result. */
export async function analyse({ files, tree, rules, warn }: AnalysisInput, partChars?: number): Promise<Analysis> {
  const changed = new Set(files.map(({ path }) => path));
  const parts = splitIntoParts(files, warn, partChars);
  const results: PartResult[] = [];
  const restoreV8 = tuneV8For(sum(files, ({ newLines }) => sum(newLines, (line) => line.length)));
  try {
    for (const part of parts) results.push(await analysePart(part, new FileLoader(tree, rules, warn), changed));
  } finally {
    restoreV8();
  }
  const searches = results.map(({ search }) => search);
  return {
    connections: results.flatMap(({ connections }) => connections),
    impact: listImpact(searches, warn),
    symbols: results.flatMap(({ symbols }) => symbols),
    scopes: Object.fromEntries(results.flatMap(({ scopes }) => Object.entries(scopes))),
  };
}

/** Does `work` while git searches the project. A failure waits for both, since it frees the trees that `work` reads. */
async function whileSearching<A, B>(search: Promise<A>, work: () => Promise<B>): Promise<[A, B]> {
  const both = [search, setImmediate().then(work)] as const;
  await Promise.allSettled(both);
  return Promise.all(both);
}

/** A part treats the files of other parts as unchanged. `changed` has the paths of all parts. */
async function analysePart(
  diffs: readonly FileDiff[],
  loader: FileLoader,
  changed: ReadonlySet<string>,
): Promise<PartResult> {
  const newSide = new ProjectSide(loader, diffs, "new");
  const sides = { old: new ProjectSide(loader, diffs, "old", newSide), new: newSide };
  try {
    await loader.loadGrammars([...sides.old.versions.keys(), ...newSide.versions.keys()]);
    const resolvers = { old: new Resolver(sides.old), new: new Resolver(newSide) };
    for (const path of newSide.versions.keys()) newSide.parsed(path);
    const pairing = pairDefinitions(diffs, sides);
    const breakingChanges = findBreakingChanges(sides, pairing);
    const [possibleUsers, links] = await whileSearching(
      findPossibleUsers(breakingChanges, sides.old, changed),
      async () => [
        ...(await new LinkFinder(resolvers.new, sides.old, breakingChanges).find()),
        ...(await new LinkFinder(resolvers.old, sides.old, breakingChanges).find()),
        ...findMoves(sides),
      ],
    );
    const [namingLinks, found] = await whileSearching(findNamingLinks(sides, links), async () => ({
      symbols: await findSymbols(pairing, resolvers),
      search: await findImpact(resolvers, breakingChanges, possibleUsers),
      scopes: scopesOf(diffs, sides),
    }));
    return { connections: [...toConnections(links, "code"), ...toConnections(namingLinks, "naming")], ...found };
  } finally {
    loader.close();
  }
}

function scopesOf(diffs: readonly FileDiff[], sides: ProjectSides): Analysis["scopes"] {
  const byPath = diffs.flatMap(({ path, oldPath }) => {
    const [before, after] = [changedScopes(sides.old, oldPath ?? path), changedScopes(sides.new, path)];
    return before || after ? [[path, { old: before ?? [], new: after ?? [] }] as const] : [];
  });
  return Object.fromEntries(byPath);
}

/** The named functions, methods and classes that the diff touches in a file. Null when the file was not parsed. */
function changedScopes(side: ProjectSide, path: string): Scope[] | null {
  const [version, file] = [side.versions.get(path), side.parsed(path)];
  if (!version || !file) return null;
  return file.declarations
    .filter(({ isFunctionOrType }) => isFunctionOrType)
    .map((declaration) => declaration.toScope())
    .filter(({ start, end }) => touches(version, start, end));
}

import type { FileDiff } from "../diff/files.js";
import type { Tree } from "../diff/tree.js";
import { sum } from "../support/collections.js";
import type { Warn } from "../support/errors.js";
import type { PathRules } from "../config/path-rules.js";
import { SideLinks } from "./code-links.js";
import { findFates } from "./fates.js";
import { findImpact, listImpact, type ImpactSearch } from "./impact.js";
import { toConnections } from "./links.js";
import { findMoves } from "./moves.js";
import { findNamingLinks } from "./naming.js";
import { tuneFor } from "./parser.js";
import { partsOf } from "./parts.js";
import { Project } from "./project.js";
import { Resolver } from "./resolver.js";
import { changedScopes } from "./scopes.js";
import type { Analysis } from "./types.js";

export interface AnalysisInput {
  files: readonly FileDiff[];
  /** The new side. Only the files that the diff leaves alone are read from it. */
  tree: Tree;
  rules: PathRules;
  warn: Warn;
}

type PartResult = Omit<Analysis, "impact"> & { search: ImpactSearch };

/** How the changed files of a diff belong together. The same input always gives the same result. */
export async function analyse({ files, tree, rules, warn }: AnalysisInput, partChars?: number): Promise<Analysis> {
  const changed = new Set(files.map(({ path }) => path));
  const parts = partsOf(files, warn, partChars);
  const results: PartResult[] = [];
  const untune = tuneFor(sum(files, ({ newLines }) => sum(newLines, (line) => line.length)));
  try {
    for (const part of parts) results.push(await analysePart(new Project(part, tree, rules, warn), changed));
  } finally {
    untune();
  }
  return {
    connections: results.flatMap(({ connections }) => connections),
    impact: listImpact(
      results.map(({ search }) => search),
      warn,
    ),
    scopes: Object.fromEntries(results.flatMap(({ scopes }) => Object.entries(scopes))),
  };
}

/** To one part, the files of the others are like unchanged ones. `changed` has the paths of all parts. */
async function analysePart(project: Project, changed: ReadonlySet<string>): Promise<PartResult> {
  try {
    await project.prepare([...project.old.versions.keys(), ...project.new.versions.keys()]);
    const resolvers = { old: new Resolver(project.old), new: new Resolver(project.new) };
    for (const path of project.new.versions.keys()) project.new.outline(path);
    const fates = findFates(project);
    const links = [
      ...(await new SideLinks(resolvers.new, fates).find()),
      ...(await new SideLinks(resolvers.old, fates).find()),
      ...findMoves(project),
    ];
    return {
      connections: [...toConnections(links, "code"), ...toConnections(findNamingLinks(project, links), "naming")],
      search: await findImpact(resolvers, fates, changed),
      scopes: scopesOf(project),
    };
  } finally {
    project.close();
  }
}

function scopesOf(project: Project): Analysis["scopes"] {
  const entries = project.diffs.flatMap(({ path, oldPath }) => {
    const [before, after] = [project.old.outline(oldPath ?? path), project.new.outline(path)];
    if (!before && !after) return [];
    const old = changedScopes(project.old.versions.get(oldPath ?? path), before);
    return [[path, { old, new: changedScopes(project.new.versions.get(path), after) }] as const];
  });
  return Object.fromEntries(entries);
}

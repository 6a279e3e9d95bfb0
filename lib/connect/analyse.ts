import type { FileDiff } from "../diff/files.js";
import type { Tree } from "../diff/tree.js";
import { sum } from "../support/collections.js";
import type { Warn } from "../support/errors.js";
import type { PathRules } from "../support/path-rules.js";
import { SideLinks } from "./code-links.js";
import { findFates } from "./fates.js";
import { findImpact } from "./impact.js";
import { toConnections } from "./links.js";
import { findMoves } from "./moves.js";
import { findNamingLinks } from "./naming.js";
import { tuneFor } from "./parser.js";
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

/** How the changed files of a diff belong together. The same input always gives the same result. */
export async function analyse({ files, tree, rules, warn }: AnalysisInput): Promise<Analysis> {
  const project = new Project(files, tree, rules, warn);
  const untune = tuneFor(sum(files, ({ newLines }) => sum(newLines, (line) => line.length)));
  try {
    await project.prepare([...project.old.versions.keys(), ...project.new.versions.keys()]);
    const resolvers = { old: new Resolver(project.old), new: new Resolver(project.new) };
    // In the order of the diff, so that a change too large to parse loses its last files.
    for (const path of project.new.versions.keys()) project.new.outline(path);
    const fates = findFates(project);
    const links = [
      ...(await new SideLinks(resolvers.new, fates).find()),
      ...(await new SideLinks(resolvers.old, fates).find()),
      ...findMoves(project),
    ];
    return {
      connections: [...toConnections(links, "code"), ...toConnections(findNamingLinks(project, links), "naming")],
      impact: await findImpact(resolvers, fates),
      scopes: scopesOf(project),
    };
  } finally {
    project.close();
    untune();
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

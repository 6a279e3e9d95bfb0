import { join } from "node:path";
import { ENGINE_VERSION, type Analysis } from "../connections/types.js";
import type { FileDiff } from "../diff/files.js";
import { treeAt } from "../diff/tree.js";
import type { Project } from "../git/project.js";
import { statePath } from "../state/layout.js";
import { messageOf } from "../support/errors.js";
import { keepNewest, listFolder, makePrivateFolder, readText, writeAtomic } from "../support/files.js";
import { hashId } from "../support/hash.js";
import { redact } from "../support/redact.js";
import { parseJson } from "../support/schema.js";

const CACHED_ANALYSES = 500;

interface CachedAnalysis {
  analysis: Analysis;
  warnings: string[];
}

async function runAnalysis(project: Project, files: readonly FileDiff[], head: string | null): Promise<CachedAnalysis> {
  const { analyse } = await import("../connections/analyse.js");
  const [tree, rules] = [treeAt(project, head), project.rules];
  const warnings: string[] = [];
  const analysis = await analyse({ files, tree, rules, warn: (message) => warnings.push(message) });
  // A name in code can be a quoted string, such as a test's title.
  for (const item of [...analysis.connections.flatMap(({ evidence }) => evidence), ...analysis.impact])
    item.symbol = redact(item.symbol);
  for (const scope of Object.values(analysis.scopes).flatMap((sides) => [...sides.old, ...sides.new]))
    scope.name = redact(scope.name);
  return { analysis, warnings };
}

function saveToCache(folder: string, name: string, result: CachedAnalysis): void {
  try {
    makePrivateFolder(folder);
    writeAtomic(join(folder, name), JSON.stringify(result), 0o600);
    if (listFolder(folder).length > CACHED_ANALYSES) keepNewest(folder, CACHED_ANALYSES / 2);
  } catch {
    // A repository that cannot be written is only slower to read.
  }
}

/** The symbols, connections, impact and scopes of a diff. Between two commits they never change, so they are cached. A fault costs only a warning. */
export async function analysisOf(
  project: Project,
  files: readonly FileDiff[],
  base: string | null,
  head: string | null,
): Promise<Analysis> {
  const nothing = { connections: [], impact: [], symbols: [], scopes: {} };
  if (files.every(({ opaque }) => opaque !== null)) return nothing;
  const { sensitive, not_sensitive } = project.config;
  const paths = files.map(({ path }) => path);
  const folder = statePath(project.stateDir, "analyses/");
  const name =
    head && `${head}-${hashId(JSON.stringify([ENGINE_VERSION, base, paths, sensitive, not_sensitive]))}.json`;
  try {
    const cached = name ? (parseJson(readText(join(folder, name)) ?? "") as CachedAnalysis | undefined) : undefined;
    const result = cached ?? (await runAnalysis(project, files, head));
    if (name && !cached) saveToCache(folder, name, result);
    result.warnings.forEach((message) => project.warn(message));
    return result.analysis;
  } catch (error) {
    project.warn(`Connections in the code could not be worked out: ${messageOf(error)}`);
    return nothing;
  }
}

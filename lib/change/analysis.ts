import { join } from "node:path";
import { ENGINE_VERSION, type Analysis } from "../connections/types.js";
import type { FileDiff } from "../diff/files.js";
import { commitTree, folderTree, workTree } from "../diff/tree.js";
import type { Project } from "../git/project.js";
import { keepNewest } from "../support/age.js";
import { messageOf } from "../support/errors.js";
import { listFolder, makePrivateFolder, readText, writeAtomic } from "../support/files.js";
import { idOf } from "../support/hash.js";
import { redact } from "../support/redact.js";
import { parseJson } from "../support/schema.js";

const CACHED_ANALYSES = 500;

interface Outcome {
  analysis: Analysis;
  warnings: string[];
}

async function run({ repo, root, rules }: Project, files: readonly FileDiff[], head: string | null): Promise<Outcome> {
  const { analyse } = await import("../connections/analyse.js");
  const tree = !repo ? folderTree(root) : head ? commitTree(repo, head) : workTree(repo);
  const warnings: string[] = [];
  const analysis = await analyse({ files, tree, rules, warn: (message) => warnings.push(message) });
  // A name in code can be a quoted string, such as a test's title.
  for (const item of [...analysis.connections.flatMap(({ evidence }) => evidence), ...analysis.impact])
    item.symbol = redact(item.symbol);
  for (const scope of Object.values(analysis.scopes).flatMap((sides) => [...sides.old, ...sides.new]))
    scope.name = redact(scope.name);
  return { analysis, warnings };
}

function keep(folder: string, name: string, outcome: Outcome): void {
  try {
    makePrivateFolder(folder);
    writeAtomic(join(folder, name), JSON.stringify(outcome), 0o600);
    if (listFolder(folder).length > CACHED_ANALYSES) keepNewest(folder, CACHED_ANALYSES / 2);
  } catch {
    // A repository that cannot be written is only slower to read.
  }
}

/** What the code says about a diff. Between two commits it never changes, so it is kept. A fault costs only a warning. */
export async function analysisOf(
  project: Project,
  files: readonly FileDiff[],
  base: string | null,
  head: string | null,
): Promise<Analysis> {
  const nothing = { connections: [], impact: [], scopes: {} };
  if (files.every(({ opaque }) => opaque !== null)) return nothing;
  const { sensitive, not_sensitive } = project.config;
  const folder = join(project.stateDir, "analyses");
  const name = head && `${head}-${idOf(JSON.stringify([ENGINE_VERSION, base, sensitive, not_sensitive]))}.json`;
  try {
    const cached = name ? (parseJson(readText(join(folder, name)) ?? "") as Outcome | undefined) : undefined;
    const outcome = cached ?? (await run(project, files, head));
    if (name && !cached) keep(folder, name, outcome);
    outcome.warnings.forEach((message) => project.warn(message));
    return outcome.analysis;
  } catch (error) {
    project.warn(`Connections in the code could not be worked out: ${messageOf(error)}`);
    return nothing;
  }
}

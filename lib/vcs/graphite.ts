// Reads Graphite's metadata directly, because its CLI takes seconds to start and uses the network.
import { copyFileSync, existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type * as Sqlite from "node-sqlite3-wasm";
import { compareText, groupBy } from "../support/collections.js";
import { withTempFolder } from "../support/files.js";
import { packagePath } from "../support/package-path.js";
import { isRecord, parseJson } from "../support/schema.js";

/** A branch that Graphite tracks. A trunk has no parent, so it is never one of these. */
export interface GraphiteBranch {
  name: string;
  parent: string;
  /** The parent's commit that it was last stacked on. */
  stackedOn: string | null;
}

/** Where Graphite kept its metadata before it moved to SQLite: a JSON blob for each branch. */
export const METADATA_REFS = "refs/branch-metadata/";

function branchOf(name: unknown, parent: unknown, revision: unknown): GraphiteBranch[] {
  if (typeof name !== "string" || typeof parent !== "string" || parent === "") return [];
  return [{ name, parent, stackedOn: typeof revision === "string" && /^[0-9a-f]+$/.test(revision) ? revision : null }];
}

export function usesGraphite(commonDir: string): boolean {
  return existsSync(join(commonDir, ".graphite_repo_config"));
}

export function parseMetadataBlob(name: string, text: string): GraphiteBranch[] {
  const json = parseJson(text);
  return isRecord(json) ? branchOf(name, json.parentBranchName, json.parentBranchRevision) : [];
}

/** Returns null if there is no database. It reads a copy, so that it never locks Graphite out. */
export function readMetadataDatabase(commonDir: string): GraphiteBranch[] | null {
  const original = join(commonDir, ".graphite_metadata.db");
  if (!existsSync(original)) return null;
  // The package loads its WebAssembly file from its own folder, so it cannot be bundled.
  const { Database } = createRequire(packagePath("package.json"))("node-sqlite3-wasm") as typeof Sqlite;
  return withTempFolder((folder) => {
    copyFileSync(original, join(folder, "copy.db"));
    const database = new Database(join(folder, "copy.db"), { readOnly: true });
    try {
      return database
        .all("SELECT branch_name, parent_branch_name, parent_branch_revision FROM branch_metadata")
        .flatMap((row) => branchOf(row.branch_name, row.parent_branch_name, row.parent_branch_revision));
    } finally {
      database.close();
    }
  });
}

/** `current` with its ancestors and descendants, each after its parent. Empty on a trunk branch. */
export function stackAround(branches: readonly GraphiteBranch[], current: string): GraphiteBranch[] {
  const byName = new Map(branches.map((branch) => [branch.name, branch]));
  const sorted = branches.toSorted((a, b) => compareText(a.name, b.name));
  const children = groupBy(sorted, ({ parent }) => parent);
  const downstack = new Set<GraphiteBranch>();
  for (let at = byName.get(current); at && !downstack.has(at); at = byName.get(at.parent)) downstack.add(at);
  const stack = new Set([...downstack].reverse());
  const addDescendants = (name: string): void => {
    for (const child of children.get(name) ?? []) {
      if (stack.has(child)) continue;
      stack.add(child);
      addDescendants(child.name);
    }
  };
  if (stack.size > 0) addDescendants(current);
  return [...stack];
}

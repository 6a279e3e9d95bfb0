import { lstatSync, type Stats } from "node:fs";
import { join } from "node:path";
import { compareText } from "../support/collections.js";
import { ifPresent } from "../support/files.js";
import type { PathRules } from "../config/path-rules.js";
import { FROZEN_FILE_BYTES } from "./freeze.js";
import { git, splitNul, type Repo } from "./run.js";

/** File systems round a file's times, some to two seconds. */
const CLOCK_SLACK_MS = 2000;

/** Tells which files of a work tree differ from a tree that was frozen from it at `frozenAt`. It writes nothing. */
export class Drift {
  private readonly blobs = new Map<string, string>();
  private readonly hashed = new Map<string, { changedAt: number; blob: string }>();

  /** `root` is the work tree, which for jj need not be the repository's own. */
  constructor(
    private readonly repo: Repo,
    private readonly root: string,
    private readonly rules: PathRules,
    readonly tree: string,
    readonly frozenAt: number,
  ) {
    // <mode> blob <id> TAB <path>
    for (const item of splitNul(git(repo, ["ls-tree", "-r", "-z", "--full-tree", tree]))) {
      const [, id, path] = /^\d+ blob (\w+)\t(.+)$/s.exec(item) ?? [];
      if (id && path) this.blobs.set(path, id);
    }
  }

  changedPaths(): string[] {
    const changed: string[] = [];
    const touched = new Map<string, number>();
    for (const path of this.pathsToCheck()) {
      const stats = ifPresent(() => lstatSync(join(this.root, path)));
      if (!stats || stats.isDirectory()) {
        if (this.blobs.has(path)) changed.push(path);
      } else if (!this.canCompare(path, stats)) {
        if (stats.ctimeMs > this.frozenAt) changed.push(path);
      } else if (stats.ctimeMs > this.frozenAt - CLOCK_SLACK_MS) touched.set(path, stats.ctimeMs);
    }
    this.hash([...touched].filter(([path, changedAt]) => this.hashed.get(path)?.changedAt !== changedAt));
    const differs = (path: string): boolean => this.hashed.get(path)?.blob !== this.blobs.get(path);
    return [...changed, ...[...touched.keys()].filter(differs)].sort(compareText);
  }

  private git(args: readonly string[], input?: string): string {
    return git({ root: this.root }, args, { input, env: { GIT_DIR: this.repo.gitDir, GIT_WORK_TREE: this.root } });
  }

  private pathsToCheck(): string[] {
    const paths = new Set(this.blobs.keys());
    // <tag> <path>, where S marks a file outside a sparse checkout
    for (const item of splitNul(this.git(["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"]))) {
      if (item.startsWith("S")) paths.delete(item.slice(2));
      else paths.add(item.slice(2));
    }
    return [...paths].filter((path) => !path.startsWith(".jj/") && !this.rules.isLeftOut(path));
  }

  /** False where the tree has no content to compare with, or git could not be asked for it. The time decides then. */
  private canCompare(path: string, stats: Stats): boolean {
    const isPlain =
      this.blobs.has(path) && stats.isFile() && stats.size <= FROZEN_FILE_BYTES && !/^"|[\r\n]/.test(path);
    // Matching patterns is the slow part, and it makes no difference to a file that has not been touched.
    return isPlain && (stats.ctimeMs <= this.frozenAt - CLOCK_SLACK_MS || !this.rules.isSensitive(path));
  }

  private hash(files: readonly [string, number][]): void {
    if (files.length === 0) return;
    const blobs = this.git(["hash-object", "--stdin-paths"], files.map(([path]) => `${path}\n`).join("")).split("\n");
    files.forEach(([path, changedAt], index) => this.hashed.set(path, { changedAt, blob: blobs[index] ?? "" }));
  }
}

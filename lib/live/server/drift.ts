// Finds drift: files that changed after the latest version was frozen. The edit guard stops no shell command or person.
import { lstatSync, type Stats } from "node:fs";
import { join } from "node:path";
import { FROZEN_FILE_BYTES } from "../../git/freeze.js";
import { git, splitNul } from "../../git/run.js";
import { compareText } from "../../support/collections.js";
import { ifPresent } from "../../support/files.js";
import type { LiveReview } from "../store/review.js";
import type { Workspace } from "../version/workspace.js";

/** File systems round a file's times, some to two seconds. */
const CLOCK_SLACK_MS = 2000;
const MIN_PAUSE_MS = 1500;
/** A check blocks the server, so checks are spaced out to take at most this share of its time. */
const MAX_TIME_SHARE = 1 / 20;

export class DriftWatcher {
  private paths: string[] = [];
  private nextCheckAt = Date.now() + MIN_PAUSE_MS;
  /** The time of the freeze that `paths` and `blobs` belong to. */
  private frozenAt: number | null = null;
  /** The blob ids of the frozen tree, by path. */
  private blobs = new Map<string, string>();
  /** The blob ids of the files on disk. Each is valid while the file has the same ctime. */
  private readonly hashed = new Map<string, { changedAt: number; blob: string }>();

  constructor(
    private readonly workspace: Workspace,
    private readonly review: LiveReview,
  ) {}

  /** The paths that the last check found. */
  get changed(): string[] {
    return this.frozenAt === this.review.frozen.at ? this.paths : [];
  }

  /** Compares the work tree with the frozen tree, unless the last check was too recent. It writes nothing. */
  checkIfDue(): void {
    const startedAt = Date.now();
    if (startedAt < this.nextCheckAt) return;
    const { tree, at } = this.review.frozen;
    try {
      if (this.frozenAt !== at) this.blobs = this.listBlobs(tree);
      this.paths = this.changedSince(at);
      this.frozenAt = at;
    } finally {
      this.nextCheckAt = Date.now() + Math.max(MIN_PAUSE_MS, (Date.now() - startedAt) / MAX_TIME_SHARE);
    }
  }

  private listBlobs(tree: string): Map<string, string> {
    const output = git(this.workspace.repo, ["ls-tree", "-r", "-z", "--full-tree", tree]);
    // <mode> blob <id> TAB <path>
    const items = splitNul(output).map((item) => /^\d+ blob (\w+)\t(.+)$/s.exec(item) ?? []);
    return new Map(items.flatMap(([, id, path]) => (id && path ? [[path, id]] : [])));
  }

  private changedSince(frozenAt: number): string[] {
    const changed: string[] = [];
    const touched = new Map<string, number>();
    for (const path of this.pathsToCheck()) {
      const stats = ifPresent(() => lstatSync(join(this.workspace.project.root, path)));
      if (!stats || stats.isDirectory()) {
        if (this.blobs.has(path)) changed.push(path);
      } else if (!this.canCompare(path, stats, frozenAt)) {
        if (stats.ctimeMs > frozenAt) changed.push(path);
      } else if (stats.ctimeMs > frozenAt - CLOCK_SLACK_MS) touched.set(path, stats.ctimeMs);
    }
    this.hash([...touched].filter(([path, changedAt]) => this.hashed.get(path)?.changedAt !== changedAt));
    const differs = (path: string): boolean => this.hashed.get(path)?.blob !== this.blobs.get(path);
    return [...changed, ...[...touched.keys()].filter(differs)].sort(compareText);
  }

  private git(args: readonly string[], input?: string): string {
    // With jj, the project's root may not be the repository's own work tree.
    const { root } = this.workspace.project;
    return git({ root }, args, { input, env: { GIT_DIR: this.workspace.repo.gitDir, GIT_WORK_TREE: root } });
  }

  private pathsToCheck(): string[] {
    const paths = new Set(this.blobs.keys());
    // <tag> <path>, where S marks a file outside a sparse checkout
    for (const item of splitNul(this.git(["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"]))) {
      if (item.startsWith("S")) paths.delete(item.slice(2));
      else paths.add(item.slice(2));
    }
    return [...paths].filter((path) => !path.startsWith(".jj/") && !this.workspace.project.rules.isLeftOut(path));
  }

  /** False if the tree lacks the file's real content, or git cannot hash the path. The ctime then decides. */
  private canCompare(path: string, stats: Stats, frozenAt: number): boolean {
    if (!this.blobs.has(path) || !stats.isFile() || stats.size > FROZEN_FILE_BYTES || /^"|[\r\n]/.test(path))
      return false;
    // Matching the sensitive patterns is slow, so it is skipped for a file that was not touched.
    return stats.ctimeMs <= frozenAt - CLOCK_SLACK_MS || !this.workspace.project.rules.isSensitive(path);
  }

  private hash(files: readonly [string, number][]): void {
    if (files.length === 0) return;
    const blobs = this.git(["hash-object", "--stdin-paths"], files.map(([path]) => `${path}\n`).join("")).split("\n");
    files.forEach(([path, changedAt], index) => this.hashed.set(path, { changedAt, blob: blobs[index] ?? "" }));
  }
}

import { contentOfBytes } from "../../diff/content.js";
import type { FileSnapshot } from "../../events/snapshot.js";
import { relativePathInside } from "../../support/file-paths.js";
import type { FileOwners } from "./file-owners.js";
import { withoutText, type FileVersion } from "./versions.js";

export interface KnownState {
  /** By absolute path. "changed" stands for a file that differs from its commit in ways unknown. */
  files: Record<string, FileVersion | "changed">;
  /** The work trees in which every file that is not listed is as its commit has it. */
  complete: string[];
  /** By work tree, the commit that it was last seen on. */
  heads: Record<string, string>;
}

const MAX_FILES = 5000;

/** What each file held when it was last seen, so that a command is credited only with what came after. */
export class KnownFiles {
  private readonly files: Map<string, FileVersion | "changed">;
  private readonly complete: Set<string>;
  readonly heads: Record<string, string>;

  constructor(
    state: KnownState,
    private readonly owners: FileOwners,
  ) {
    this.files = new Map(Object.entries(state.files));
    this.complete = new Set(state.complete);
    this.heads = { ...state.heads };
  }

  /** The file's last known version, or undefined if that is unknown. */
  versionOf(path: string): FileVersion | undefined {
    const known = this.files.get(path);
    return known === "changed" ? undefined : known;
  }

  /** Whether the file was as its commit has it, or missing like there, when the work tree was last scanned. */
  wasClean(root: string, path: string): boolean {
    return this.isComplete(root) && !this.files.has(path);
  }

  /** Whether every file of the work tree that has no known version is as its commit has it. */
  isComplete(root: string): boolean {
    return this.complete.has(root);
  }

  /** The files in a work tree that were there when last seen. */
  existingIn(root: string): string[] {
    return [...this.files]
      .filter(([path, version]) => version !== null && relativePathInside(root, path))
      .map(([path]) => path);
  }

  update(path: string, version: FileVersion | "changed"): void {
    if (this.owners.of(path)) this.files.set(path, version);
  }

  /** `isBusy` tells the files that a running command may be changing. Those keep the version from before it. */
  addSnapshot(snapshot: FileSnapshot, isBusy: (path: string) => boolean = () => false): void {
    const { root, head, dirty, unchanged, copies } = snapshot;
    if (root && head) this.heads[root] = head;
    if (root && dirty && dirty.length > MAX_FILES) this.forget(root);
    else if (root && dirty) {
      const listed = new Set(dirty);
      for (const path of this.files.keys())
        if (!listed.has(path) && relativePathInside(root, path) && !isBusy(path)) this.files.delete(path);
      for (const path of dirty)
        if (!(unchanged?.has(path) && this.files.has(path)) && !isBusy(path)) this.update(path, "changed");
      this.complete.add(root);
    }
    for (const [path, bytes] of copies) {
      // Most words of a command name no file. Those that were never one are not worth remembering.
      if ((bytes || this.files.has(path)) && !isBusy(path)) this.update(path, bytes && contentOfBytes(bytes));
    }
  }

  forget(root: string): void {
    this.complete.delete(root);
    for (const path of this.files.keys()) if (relativePathInside(root, path)) this.files.delete(path);
  }

  toState(): KnownState {
    if (this.files.size > MAX_FILES) return { files: {}, complete: [], heads: this.heads };
    const files = [...this.files].map(
      ([path, known]) => [path, known === "changed" ? known : withoutText(known)] as const,
    );
    return { files: Object.fromEntries(files), complete: [...this.complete], heads: this.heads };
  }
}

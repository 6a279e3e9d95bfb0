import { posix } from "node:path";
import { groupBy } from "../support/collections.js";
import { messageOf } from "../support/errors.js";
import { versionOf, type Version } from "./changed-file.js";
import type { Files } from "./language.js";
import { syntaxOf } from "./languages/index.js";
import type { Outline } from "./outline.js";
import { isGarbled, parse, parseOldSide, whyUnfit } from "./parser.js";
import type { Project } from "./project.js";
import type { Side } from "./types.js";

/** The whole project on one side of the diff. */
export class Snapshot implements Files {
  /** The changed files, by their paths on this side. */
  readonly versions = new Map<string, Version>();
  /** Every path that the diff names. The tree is never asked about these. */
  private readonly inDiff = new Set<string>();
  private readonly outlines = new Map<string, Outline | null>();
  private readonly memory = new Map<string, unknown>();

  constructor(
    readonly project: Project,
    readonly side: Side,
  ) {
    for (const diff of project.diffs) {
      this.inDiff.add(diff.path).add(diff.oldPath ?? diff.path);
      const version = diff.opaque || !project.mayRead(diff.path) ? null : versionOf(diff, side);
      if (version) this.versions.set(version.path, version);
    }
  }

  isUnchanged(path: string): boolean {
    return !this.inDiff.has(path);
  }

  text(path: string): string | null {
    return this.textIfLoaded(path) ?? null;
  }

  first(paths: readonly string[]): string | null {
    // Two files that one import could mean are rare, so a changed one is taken without asking the tree.
    const changed = paths.find((path) => this.versions.has(path));
    if (changed) return changed;
    const texts = paths.map((path) => this.textIfLoaded(path));
    const index = texts.findIndex((text) => text !== null);
    return texts[index] === undefined ? null : (paths[index] ?? null);
  }

  named(name: string): readonly string[] {
    return this.remember("by name", () => groupBy(this.list(), (path) => posix.basename(path))).get(name) ?? [];
  }

  inFolder(folder: string): readonly string[] {
    return this.remember("by folder", () => groupBy(this.list(), (path) => posix.dirname(path))).get(folder) ?? [];
  }

  matching(pattern: RegExp): readonly string[] {
    return this.remember(`matching ${pattern}`, () => this.list().filter((path) => pattern.test(path)));
  }

  remember<T>(key: string, compute: () => T): T {
    if (this.memory.has(key)) return this.memory.get(key) as T;
    const before = this.project.waits;
    const value = compute();
    if (this.project.waits === before) this.memory.set(key, value);
    return value;
  }

  outline(path: string): Outline | null {
    if (this.isUnchanged(path)) return this.project.outline(path);
    const version = this.versions.get(path);
    if (version && !this.outlines.has(path)) this.outlines.set(path, this.parseChanged(version));
    return this.outlines.get(path) ?? null;
  }

  private list(): readonly string[] {
    return this.remember("paths", () => [
      ...this.project.list().filter((path) => this.isUnchanged(path)),
      ...this.versions.keys(),
    ]);
  }

  private textIfLoaded(path: string): string | null | undefined {
    if (this.isUnchanged(path)) return this.project.text(path);
    const version = this.versions.get(path);
    return version ? this.remember(`text ${path}`, () => version.lines.map((line) => `${line}\n`).join("")) : null;
  }

  private parseChanged({ path, diff }: Version): Outline | null {
    if (!syntaxOf(path)) return null;
    const text = this.text(path) ?? "";
    const isLastSide = this.side === "new" || diff.status === "deleted";
    const giveUp = (reason: string): null => {
      if (isLastSide) this.project.warn(`${path} was not parsed (${reason}), so its connections may be missing`);
      return null;
    };
    const unfit = whyUnfit(text);
    if (unfit) return giveUp(unfit);

    const newer =
      isLastSide || posix.extname(path) !== posix.extname(diff.path) ? null : this.project.new.outline(diff.path);
    try {
      const outline = this.project.parse(path, text, (grammar, prepared) =>
        newer
          ? parseOldSide(grammar, prepared, { text: newer.text, tree: newer.file.node.tree }, diff.blocks)
          : parse(grammar, prepared),
      );
      if (!outline || isGarbled(outline.file.node.tree)) giveUp("it has syntax errors");
      return outline;
    } catch (error) {
      return giveUp(messageOf(error));
    }
  }
}

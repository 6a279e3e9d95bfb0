import { posix } from "node:path";
import type { FileDiff } from "../../diff/files.js";
import { groupBy } from "../../support/collections.js";
import { messageOf } from "../../support/errors.js";
import { languageOf } from "../languages/index.js";
import type { SideFiles } from "../parse/language.js";
import type { ParsedFile } from "../parse/parsed-file.js";
import { hasManyErrors, whyNotParsed } from "../parse/parser.js";
import type { Side } from "../types.js";
import { touches, versionOf, type ChangedVersion } from "./changed-version.js";
import type { FileLoader } from "./file-loader.js";
import { RoundCache } from "./round-cache.js";

export type ProjectSides = Record<Side, ProjectSide>;

/** The whole project on one side of the diff. */
export class ProjectSide implements SideFiles {
  /** The changed files, by their paths on this side. */
  readonly versions = new Map<string, ChangedVersion>();
  /** Every path that the diff names. The tree is never asked about these. */
  private readonly inDiff = new Set<string>();
  private readonly parsedFiles = new Map<string, ParsedFile | null>();
  readonly cache: RoundCache;

  constructor(
    readonly loader: FileLoader,
    diffs: readonly FileDiff[],
    private readonly name: Side,
    /** For the old side: the new one, whose syntax trees make parsing quicker. */
    private readonly newSide?: ProjectSide,
  ) {
    this.cache = new RoundCache(loader);
    for (const diff of diffs) {
      this.inDiff.add(diff.path).add(diff.oldPath ?? diff.path);
      const version = diff.opaque || !loader.mayRead(diff.path) ? null : versionOf(diff, name);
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
    // An import rarely fits two files, so a changed file is taken without loading the others.
    const changed = paths.find((path) => this.versions.has(path));
    if (changed) return changed;
    const texts = paths.map((path) => this.textIfLoaded(path));
    const index = texts.findIndex((text) => text !== null);
    return texts[index] === undefined ? null : (paths[index] ?? null);
  }

  named(name: string): readonly string[] {
    return this.cached("by name", () => groupBy(this.list(), (path) => posix.basename(path))).get(name) ?? [];
  }

  inFolder(folder: string): readonly string[] {
    return this.cached("by folder", () => groupBy(this.list(), (path) => posix.dirname(path))).get(folder) ?? [];
  }

  matching(pattern: RegExp): readonly string[] {
    return this.cached(`matching ${pattern}`, () => this.list().filter((path) => pattern.test(path)));
  }

  cached<T>(key: string, compute: () => T): T {
    return this.cache.get(this, key, compute);
  }

  parsed(path: string): ParsedFile | null {
    if (this.isUnchanged(path)) return this.loader.parsed(path);
    const version = this.versions.get(path);
    if (version && !this.parsedFiles.has(path)) this.parsedFiles.set(path, this.parseChanged(version));
    return this.parsedFiles.get(path) ?? null;
  }

  private list(): readonly string[] {
    const unchanged = (): string[] => this.loader.list().filter((path) => this.isUnchanged(path));
    return this.cached("paths", () => [...unchanged(), ...this.versions.keys()]);
  }

  private textIfLoaded(path: string): string | null | undefined {
    if (this.isUnchanged(path)) return this.loader.text(path);
    const version = this.versions.get(path);
    return version ? this.cache.get(version, "text", () => [...version.lines, ""].join("\n")) : null;
  }

  private parseChanged(version: ChangedVersion): ParsedFile | null {
    const { path, diff } = version;
    if (!languageOf(path)) return null;
    const text = this.text(path) ?? "";
    const isLastSide = this.name === "new" || diff.status === "deleted";
    const giveUp = (reason: string): null => {
      if (isLastSide) this.loader.warn(`${path} was not parsed (${reason}), so its connections may be missing`);
      return null;
    };
    const skipReason = whyNotParsed(text);
    if (skipReason) return giveUp(skipReason);

    const newer =
      isLastSide || posix.extname(path) !== posix.extname(diff.path) ? null : this.newSide?.parsed(diff.path);
    try {
      const file = this.loader.parse(path, text, {
        isNeeded: (first, last) => touches(version, first, last),
        newer: newer ? { tree: newer.root.node.tree, lines: newer.syntax.lines, blocks: diff.blocks } : undefined,
      });
      if (!file || hasManyErrors(file.root.node.tree)) giveUp("it has syntax errors");
      return file;
    } catch (error) {
      return giveUp(messageOf(error));
    }
  }
}

import { posix } from "node:path";
import type { FileDiff } from "../diff/files.js";
import type { Tree } from "../diff/tree.js";
import { groupBy } from "../support/collections.js";
import { messageOf, type Warn } from "../support/errors.js";
import type { PathRules } from "../support/path-rules.js";
import { versionOf, type Version } from "./changed-file.js";
import type { Files } from "./language.js";
import { syntaxOf } from "./languages/index.js";
import { Outline } from "./outline.js";
import { isGarbled, loadGrammar, parse, parseOldSide, type SyntaxTree } from "./parser.js";
import type { Side } from "./types.js";

/** These bound the work by size, never by time, so that the result is the same on every machine. */
const MAX_FILE_CHARS = 1_000_000;
const MAX_CHANGED_CHARS = 24_000_000;
const MAX_UNCHANGED_CHARS = 3_000_000;
const MAX_ROUNDS = 12;
/** Above this average length of a line, a file is minified. */
const MAX_LINE_CHARS = 300;

function whyUnfit(text: string): string | null {
  if (text.length > MAX_FILE_CHARS) return "it is too large";
  return text.length > 5000 && text.length > MAX_LINE_CHARS * text.split("\n").length ? "it is minified" : null;
}

/**
 * The files that the diff leaves alone, which both sides share. Starting git for each would be slow, so a request is
 * only noted, and `settle` fetches all of them at once and asks again.
 */
export class Project {
  readonly old: Snapshot;
  readonly new: Snapshot;
  /** Grows whenever an answer had to do without a file that is not loaded yet. */
  waits = 0;
  /** Grows whenever more files are loaded. */
  round = 0;
  private readonly texts = new Map<string, string | null>();
  private readonly outlines = new Map<string, Outline | null>();
  private readonly wanted = new Set<string>();
  private readonly trees: SyntaxTree[] = [];
  private hasOverflowed = false;
  private paths: string[] | undefined;
  private charsLeft = MAX_UNCHANGED_CHARS;

  constructor(
    readonly diffs: readonly FileDiff[],
    readonly tree: Tree,
    private readonly rules: PathRules,
    readonly warn: Warn,
  ) {
    this.old = new Snapshot(this, "old");
    this.new = new Snapshot(this, "new");
  }

  readonly mayRead = (path: string): boolean => !this.rules.isSensitive(path) && !this.rules.isLeftOut(path);

  /** Loads the grammars that `paths` need. */
  async prepare(paths: Iterable<string>): Promise<void> {
    for (const grammar of new Set([...paths].map((path) => syntaxOf(path)?.grammar))) {
      if (grammar) await loadGrammar(grammar);
    }
  }

  /** The answer to each question, once the files that it needs are loaded. One that never gets them is left out. */
  async settle<Q, A>(questions: readonly Q[], answer: (question: Q) => A): Promise<Map<Q, A>> {
    const answers = new Map<Q, A>();
    let open = questions;
    for (let round = 0; open.length > 0 && round < MAX_ROUNDS; round++) {
      await this.fetchWanted();
      open = open.filter((question) => {
        const before = this.waits;
        this.guarded(() => {
          const result = answer(question);
          if (this.waits === before) answers.set(question, result);
        });
        return this.waits !== before;
      });
    }
    return answers;
  }

  /** Undefined while the file is not loaded. */
  text(path: string): string | null | undefined {
    const text = this.texts.get(path);
    if (text !== undefined) return text;
    this.wanted.add(path);
    this.waits++;
    return undefined;
  }

  outline(path: string): Outline | null {
    const known = this.outlines.get(path);
    if (known !== undefined) return known;
    const text = this.text(path);
    if (!text || whyUnfit(text) || text.length > this.charsLeft) return null;
    this.charsLeft -= text.length;
    const outline = this.parse(path, text, parse);
    this.outlines.set(path, outline);
    return outline;
  }

  list(): readonly string[] {
    return (this.paths ??= this.tree.list());
  }

  parse(path: string, written: string, run: (grammar: string, text: string) => SyntaxTree | null): Outline | null {
    const syntax = syntaxOf(path);
    if (!syntax) return null;
    const { language, grammar } = syntax;
    const text = language.prepare?.(written) ?? written;
    const tree = run(grammar, text);
    if (!tree) return null;
    this.trees.push(tree);
    return new Outline({ path, text, language, root: tree.rootNode });
  }

  /** Syntax trees live in wasm memory, which is not collected. */
  close(): void {
    for (const tree of this.trees.splice(0)) tree.delete();
  }

  /** Code that is nested deeply enough exhausts the stack. That costs one answer, and one warning for them all. */
  private guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      if (!this.hasOverflowed) this.warn("Some code is nested too deeply to follow, so connections may be missing");
      this.hasOverflowed = true;
    }
  }

  private async fetchWanted(): Promise<void> {
    const paths = [...this.wanted];
    this.wanted.clear();
    this.round++;
    const files = this.tree.read(paths.filter(this.mayRead));
    for (const path of paths) this.texts.set(path, files.get(path)?.text ?? null);
    await this.prepare(files.keys());
  }
}

/** The whole project on one side of the diff. */
export class Snapshot implements Files {
  /** The changed files, by their paths on this side. */
  readonly versions = new Map<string, Version>();
  /** Every path that the diff names. The tree is never asked about these. */
  private readonly inDiff = new Set<string>();
  private readonly outlines = new Map<string, Outline | null>();
  private readonly memory = new Map<string, unknown>();
  private charsLeft = MAX_CHANGED_CHARS;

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
    const unfit = text.length > this.charsLeft ? "the change is too large" : whyUnfit(text);
    if (unfit) return giveUp(unfit);
    this.charsLeft -= text.length;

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

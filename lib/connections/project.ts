import type { FileDiff } from "../diff/files.js";
import type { Tree } from "../diff/tree.js";
import type { Warn } from "../support/errors.js";
import type { PathRules } from "../config/path-rules.js";
import { syntaxOf } from "./languages/index.js";
import { Outline } from "./outline.js";
import { loadGrammar, parse, whyUnfit, type SyntaxTree } from "./parser.js";
import { Snapshot } from "./snapshot.js";

/** These bound the work by size, never by time, so that the result is the same on every machine. */
const MAX_UNCHANGED_CHARS = 3_000_000;
const MAX_ROUNDS = 12;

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

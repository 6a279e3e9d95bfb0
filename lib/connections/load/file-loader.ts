import type { PathRules } from "../../config/path-rules.js";
import type { Tree } from "../../diff/tree.js";
import type { Warn } from "../../support/errors.js";
import { languageOf } from "../languages/index.js";
import { parseFile, type ParseOptions } from "../parse/parse-file.js";
import type { ParsedFile } from "../parse/parsed-file.js";
import { loadGrammar, whyNotParsed } from "../parse/parser.js";

/** These bound the work by size, never by time, so that the result is the same on every machine. */
const MAX_UNCHANGED_CHARS = 3_000_000;
const MAX_ROUNDS = 12;

/**
 * Loads and parses the unchanged files, which both sides share. Starting git for each file would be slow, so a read of
 * a file that is not loaded only queues it. `answerAll` then loads the whole queue and repeats the work that needed it.
 */
export class FileLoader {
  /** Counts the reads of files that were not loaded yet. A result is incomplete if this grew while it was computed. */
  misses = 0;
  /** Counts the batches of files that have been loaded. */
  round = 0;
  /** Whether a file was left unparsed because too many were parsed before it. */
  isExhausted = false;
  private readonly texts = new Map<string, string | null>();
  private readonly parsedFiles = new Map<string, ParsedFile | null>();
  private readonly wanted = new Set<string>();
  private readonly opened: ParsedFile[] = [];
  private hasOverflowed = false;
  private paths: string[] | undefined;
  private charsLeft = MAX_UNCHANGED_CHARS;

  constructor(
    readonly tree: Tree,
    private readonly rules: PathRules,
    readonly warn: Warn,
  ) {}

  readonly mayRead = (path: string): boolean => !this.rules.isSensitive(path) && !this.rules.isLeftOut(path);

  /** Loads the grammars that `paths` need. */
  async loadGrammars(paths: Iterable<string>): Promise<void> {
    for (const grammar of new Set([...paths].map((path) => languageOf(path)?.grammar))) {
      if (grammar) await loadGrammar(grammar);
    }
  }

  /** Calls `answer` for each question, and again after loading any files that it missed. It gives up after MAX_ROUNDS. */
  async answerAll<Q, A>(questions: readonly Q[], answer: (question: Q) => A): Promise<Map<Q, A>> {
    const answers = new Map<Q, A>();
    let open = questions;
    for (let round = 0; open.length > 0 && round < MAX_ROUNDS; round++) {
      await this.fetchWanted();
      open = open.filter((question) => {
        const before = this.misses;
        try {
          const result = answer(question);
          if (this.misses === before) answers.set(question, result);
        } catch (error) {
          // Deeply nested code overflows the stack. That loses this one answer.
          if (!(error instanceof RangeError)) throw error;
          if (!this.hasOverflowed) this.warn("Some code is nested too deeply to follow, so connections may be missing");
          this.hasOverflowed = true;
        }
        return this.misses !== before;
      });
    }
    return answers;
  }

  /** Undefined while the file is not loaded. */
  text(path: string): string | null | undefined {
    const text = this.texts.get(path);
    if (text !== undefined) return text;
    this.wanted.add(path);
    this.misses++;
    return undefined;
  }

  parsed(path: string): ParsedFile | null {
    const known = this.parsedFiles.get(path);
    if (known !== undefined) return known;
    const text = this.text(path);
    if (!text || whyNotParsed(text)) return null;
    if (text.length > this.charsLeft) {
      this.isExhausted = true;
      return null;
    }
    this.charsLeft -= text.length;
    const file = this.parse(path, text);
    this.parsedFiles.set(path, file);
    return file;
  }

  list(): readonly string[] {
    return (this.paths ??= this.tree.list());
  }

  parse(path: string, text: string, options?: ParseOptions): ParsedFile | null {
    const language = languageOf(path);
    const file = language ? parseFile(path, text, language, options) : null;
    if (file) this.opened.push(file);
    return file;
  }

  close(): void {
    for (const { syntax } of this.opened.splice(0)) syntax.close();
  }

  private async fetchWanted(): Promise<void> {
    const paths = [...this.wanted];
    this.wanted.clear();
    this.round++;
    const files = this.tree.read(paths.filter(this.mayRead));
    for (const path of paths) this.texts.set(path, files.get(path)?.text ?? null);
    await this.loadGrammars(files.keys());
  }
}

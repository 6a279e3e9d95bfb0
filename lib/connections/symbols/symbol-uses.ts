import { groupBy, unique } from "../../support/collections.js";
import { CONSTRUCTOR } from "../parse/expr.js";
import type { CodeDeclaration, ParsedFile } from "../parse/parsed-file.js";
import { matchWords, wordOf, type Occurrence } from "../parse/words.js";
import type { Resolver } from "../resolve/resolver.js";
import { usesAt, type Use } from "../resolve/uses.js";
import type { Side } from "../types.js";
import { isTestKind, ownSpans, type Definition } from "./definition.js";
import type { SymbolChange } from "./symbol-changes.js";

/** A word nearly always means the same throughout one symbol, unless it follows another receiver. */
const MAX_RECEIVERS = 4;

/** The receiver that ends a piece of code, like `a.` or `b()->`. */
const RECEIVER = /[\w$)\]]*\s*(\??\.|->|::)\s*$/;

/** Finds the changed symbols that a definition uses, on one side of the diff. */
export class SymbolUses {
  private readonly byDeclaration = new Map<CodeDeclaration, SymbolChange>();
  /** The words by which code can name a changed symbol. */
  private readonly words = new Set<string>();
  private readonly aliases = new Map<ParsedFile, Set<string>>();

  constructor(
    private readonly resolver: Resolver,
    private readonly side: Side,
    changes: readonly SymbolChange[],
  ) {
    for (const change of changes) {
      const definition = change[side];
      if (!definition || isTestKind(definition.kind)) continue;
      for (const declaration of definition.declarations) this.byDeclaration.set(declaration, change);
      const name = definition.kind === "constructor" ? definition.parent?.ownName : undefined;
      if (definition.declarations.length > 0) this.words.add(wordOf(name ?? definition.ownName));
    }
  }

  /** For each of `users`, what its own code uses. `isWanted` can narrow that to some lines. */
  async find(
    users: readonly Definition[],
    isWanted: (at: Occurrence) => boolean = () => true,
  ): Promise<Map<Definition, SymbolChange[]>> {
    const questions = users.flatMap((user) => this.occurrencesIn(user, isWanted).map((at) => ({ user, at })));
    const answers = await this.resolver.side.loader.answerAll(questions, ({ at }) => usesAt(this.resolver, at));
    const byUser = [...groupBy(questions, ({ user }) => user)].map(([user, asked]) => {
      const used = asked.flatMap((question) => answers.get(question) ?? []).flatMap((use) => this.changesUsed(use));
      return [user, unique(used).filter((change) => change[this.side] !== user)] as const;
    });
    return new Map(byUser);
  }

  /** A call of a type uses its constructor too, and a use of an object's key uses the variable that holds it. */
  private changesUsed({ referent, role, rivals }: Use): SymbolChange[] {
    if (rivals?.some((rival) => !this.byDeclaration.has(rival))) return [];
    let holder = referent;
    while (
      !this.byDeclaration.has(holder) &&
      holder.scope?.container?.value === holder.scope &&
      holder.scope?.kind === "type"
    )
      holder = holder.scope.container;
    const constructors = role === "calls" ? (referent.members.get(CONSTRUCTOR) ?? []) : [];
    return [holder, ...constructors].flatMap((declaration) => this.byDeclaration.get(declaration) ?? []);
  }

  private occurrencesIn(user: Definition, isWanted: (at: Occurrence) => boolean): Occurrence[] {
    const { code, parsed: file } = user.source;
    if (!file) return [];
    const aliases = this.aliasesIn(file);
    const receivers = new Map<string, Set<string>>();
    const occurrences: Occurrence[] = [];
    for (const { start, end } of ownSpans(user)) {
      for (const { 0: word, index } of matchWords(code.slice(start, end))) {
        if (!this.words.has(word) && !aliases.has(word)) continue;
        const offset = start + index;
        const at = { file, word, offset, line: user.source.lines.lineAt(offset) };
        if (!isWanted(at)) continue;
        const seen = receivers.get(word) ?? new Set<string>();
        receivers.set(word, seen);
        // What follows tells a call from a key, or from a word in a string.
        const context = `${RECEIVER.exec(code.slice(Math.max(offset - 40, 0), offset))?.[0] ?? ""} ${code[offset + word.length]}`;
        const key = offset === user.nameSpan.start ? "" : context;
        if (seen.has(key) || seen.size > MAX_RECEIVERS) continue;
        seen.add(key);
        occurrences.push(at);
      }
    }
    return occurrences;
  }

  /** The names under which a file imports something that may be a changed symbol of another name. */
  private aliasesIn(file: ParsedFile): Set<string> {
    const isAlias = ({ facts: { original = "" } }: CodeDeclaration): boolean =>
      original === "*" || this.words.has(original);
    const aliases = this.aliases.get(file) ?? new Set(file.imports.filter(isAlias).map(({ name }) => name));
    this.aliases.set(file, aliases);
    return aliases;
  }
}

import { posix } from "node:path";
import { isTest } from "../../diff/file-kinds.js";
import { groupBy, unique } from "../../support/collections.js";
import { isGone, type BreakingChanges } from "../impact/breaking-changes.js";
import { evidenceAt, touches, type ChangedVersion } from "../load/changed-version.js";
import type { ProjectSide } from "../load/project-side.js";
import type { Expr, Operation } from "../parse/expr.js";
import type { CodeDeclaration, ParsedFile } from "../parse/parsed-file.js";
import { findOccurrences, wordOf, wordsIn, type Occurrence } from "../parse/words.js";
import type { Resolver } from "../resolve/resolver.js";
import { holdsForEach, usesAt, type Use } from "../resolve/uses.js";
import type { LinkKind, SymbolLink } from "./connections.js";

interface ParsedVersion {
  version: ChangedVersion;
  file: ParsedFile;
}

/** For each word, the files that declare it. */
type Index = Map<string, ParsedFile[]>;

function indexOf(declarations: readonly CodeDeclaration[]): Index {
  const byWord = groupBy(declarations, ({ name }) => wordOf(name));
  return new Map([...byWord].map(([word, group]) => [word, unique(group.map(({ file }) => file))]));
}

/** Whether this is like `export { a as b }`, which is then the only declaration of `b`. */
function isRenamedExport({ facts, name }: CodeDeclaration): boolean {
  return (facts.place === "export" || facts.place === "public") && (facts.original ?? name) !== name;
}

/** Whether another file could name it. Where arguments have keywords, that includes parameters. */
function mayBeUsed(declaration: CodeDeclaration): boolean {
  const { facts, kind, scope, file, isReachable } = declaration;
  if (facts.place === "parameter") return file.language.keywordArguments === true && scope?.isReachable === true;
  // A function's inner declarations get out only through an inferred result, which no test and no such language has.
  if (declaration.isInFunction && (file.language.candidateFiles || isTest(file.path))) return false;
  return isReachable && (kind !== "import" || isRenamedExport(declaration) || declaration.isDeclaringImport);
}

function isModule(source: Expr): source is Extract<Operation, { op: "module" }> {
  return source !== null && source !== undefined && "op" in source && source.op === "module";
}

/** The imports that a changed line mentions. Checking every import for a rename would be slow. */
function importsInChangedLines({ version, file }: ParsedVersion): CodeDeclaration[] {
  if (!file.language.mayRename) return [];
  const written = new Set([...version.changed].flatMap((line) => wordsIn(version.lines[line - 1] ?? "")));
  return file.imports.filter(({ name }) => written.has(name));
}

/**
 * Finds the uses on one side that link two changed files. On the new side, the use or its declaration must have
 * changed. The old side adds the uses that were removed, and the uses of declarations that were removed.
 */
export class LinkFinder {
  private readonly files = new Map<string, ParsedVersion>();

  constructor(
    private readonly resolver: Resolver,
    private readonly oldSide: ProjectSide,
    private readonly breakingChanges: BreakingChanges,
  ) {
    const { side } = resolver;
    for (const [path, version] of side.versions) {
      const file = side.parsed(path);
      if (file) this.files.set(path, { version, file });
    }
  }

  async find(): Promise<SymbolLink[]> {
    const files = [...this.files.values()];
    const declarations = files.flatMap(({ file }) => file.declarations).filter(mayBeUsed);
    const declared = indexOf(declarations);
    const changed = indexOf(
      declarations.filter((found) => (found.isAlias && !found.isDeclaringImport) || this.hasChanged(found)),
    );
    const { loader } = this.resolver.side;
    const renamed = await loader.answerAll(files.flatMap(importsInChangedLines), (used) => this.mayBeRenamed(used));
    const questions = files.flatMap((one) => [
      ...this.occurrencesIn(one, renamed, declared, changed).map((at) => () => this.linksAt(at, one.version)),
      ...one.file.imports.map((statement) => () => this.linksOfImport(statement, one.version)),
    ]);
    const answers = await loader.answerAll(questions, (question) => question());
    return questions.flatMap((question) => answers.get(question) ?? []);
  }

  private hasChanged(declaration: CodeDeclaration): boolean {
    const version = this.files.get(declaration.file.path)?.version;
    if (!version) return false;
    if (declaration.isDeclaringImport) return version.changed.has(declaration.line);
    if (version.side === "old") return isGone(this.breakingChanges, declaration);
    if (declaration.facts.place === "parameter") return version.changed.has(declaration.line);
    return touches(version, declaration.firstLine, declaration.lastLine) || this.lostItsEnd(declaration, version);
  }

  /** With no closing bracket after them, lines that were removed from a declaration's end lie outside it now. */
  private lostItsEnd({ name, line, lastLine }: CodeDeclaration, { diff }: ChangedVersion): boolean {
    const block = diff.blocks.find(({ newStart }) => newStart >= lastLine);
    if (!block || block.oldStart === block.oldEnd) return false;
    const shift = block.oldStart - block.newStart;
    const namesakes = this.oldSide.parsed(diff.oldPath ?? diff.path)?.byName.get(name) ?? [];
    return namesakes.some((old) => old.line === line + shift && old.lastLine > block.oldStart);
  }

  /** Whether an unchanged module may re-export the imported name from a declaration that has another name. */
  private mayBeRenamed({ name, facts, file }: CodeDeclaration): boolean {
    const { source, original = name } = facts;
    if (original === "*" || !file.language.mayRename || !isModule(source)) return false;
    const { names, side } = this.resolver;
    const module = names.module(source.specifier, file);
    const text = module && "path" in module && side.isUnchanged(module.path) ? side.text(module.path) : null;
    return file.language.mayRename(text ?? "", original);
  }

  /** Only a word that another changed file declares, or that is imported under another name, is worth resolving. */
  private occurrencesIn(
    { version, file }: ParsedVersion,
    renamed: ReadonlyMap<CodeDeclaration, boolean>,
    declared: Index,
    changed: Index,
  ): Occurrence[] {
    const originals = new Map(file.imports.map((one) => [one.name, renamed.get(one) ? "*" : one.facts.original]));
    const isWanted = (word: string, line: number): boolean => {
      const original = originals.get(word) ?? word;
      const isChanged = version.changed.has(line);
      if (original === "*" && (isChanged || changed.size > 0)) return true;
      return (isChanged ? declared : changed).get(original)?.some((other) => other !== file) === true;
    };
    return findOccurrences(file, isWanted, version.changed);
  }

  private linksAt(occurrence: Occurrence, user: ChangedVersion): SymbolLink[] {
    const isUseChanged = user.changed.has(occurrence.line);
    return usesAt(this.resolver, occurrence).flatMap((use) => {
      const { referent } = use;
      const declaring = this.files.get(referent.file.path)?.version;
      // Every file of a namespace declares it, so a use of the namespace links to none of them.
      const isShared =
        (referent.kind === "namespace" && "candidateFiles" in referent.file.language) ||
        (referent.facts.isReopenable && use.role !== "extends");
      const namesakes = referent.file.language.openTypes ? occurrence.file.byName.get(referent.name) : [];
      const isReopened = namesakes?.some(({ kind, fullName }) => kind === "type" && fullName === referent.fullName);
      if (!declaring || declaring === user || isShared || isReopened) return [];
      if (!isUseChanged && !holdsForEach(use, (one) => this.hasChanged(one))) return [];
      const symbol = referent.name === "default" ? occurrence.word : referent.qualifiedName;
      const declarationWeight = Number(this.hasChanged(referent)) + Number(declaring.changed.has(referent.line));
      return {
        kind: this.kindOf(use, user, declaring),
        use: evidenceAt(user, occurrence.line, symbol),
        declaration: evidenceAt(declaring, referent.line, symbol),
        weight: 3 * Number(isUseChanged) + declarationWeight - 2 * Number(use.role === "imports"),
      };
    });
  }

  private kindOf({ role, referent }: Use, user: ChangedVersion, declaring: ChangedVersion): LinkKind {
    if (user.side === "new") return isTest(user.path) && !isTest(declaring.path) ? "tests" : role;
    if (!isGone(this.breakingChanges, referent)) return "dropped";
    return this.breakingChanges.get(referent) === "renamed" ? "rename" : "removal";
  }

  /** An import's path links two files only if the line with that path changed. */
  private linksOfImport({ facts, file, kind }: CodeDeclaration, user: ChangedVersion): SymbolLink[] {
    const { source } = facts;
    if (!isModule(source)) return [];
    const line = source.at.startPosition.row + 1;
    if (!user.changed.has(line)) return [];
    const module = this.resolver.names.module(source.specifier, file);
    const declaring = module && "path" in module ? this.resolver.side.versions.get(module.path) : undefined;
    if (!declaring || declaring === user) return [];

    const { status } = declaring.diff;
    let linkKind: LinkKind = facts.place === "export" && kind === "wildcard" ? "re-exports" : "imports";
    if (user.side === "old") linkKind = status === "deleted" ? "removal" : "dropped";
    else if (status === "renamed" && user.diff.status !== "added") linkKind = "rename";
    else if (isTest(user.path) && !isTest(declaring.path)) linkKind = "tests";
    const symbol = posix.basename(declaring.path);
    const [firstChanged = 1] = declaring.changed;
    const [use, declaration] = [evidenceAt(user, line, symbol), evidenceAt(declaring, firstChanged, symbol)];
    return [{ kind: linkKind, use, declaration, weight: -2 }];
  }
}

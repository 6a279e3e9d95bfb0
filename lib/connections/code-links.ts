import { posix } from "node:path";
import { touches, type Version } from "./changed-file.js";
import type { Expr, Operation } from "./expr.js";
import type { Fate } from "./fates.js";
import type { Link, LinkKind } from "./links.js";
import type { Declaration, Outline } from "./outline.js";
import { isTest } from "../diff/file-kinds.js";
import type { Resolver } from "./resolver.js";
import type { Evidence } from "./types.js";
import { usesAt, type Use } from "./uses.js";
import { findOccurrences, wordOf, wordsIn, type Occurrence } from "./words.js";

interface Parsed {
  version: Version;
  outline: Outline;
}

/** For each word, the files that declare it. */
type Index = Map<string, Set<Outline>>;

function indexOf(declarations: readonly Declaration[]): Index {
  const index: Index = new Map();
  for (const { name, outline } of declarations) {
    const word = wordOf(name);
    index.set(word, (index.get(word) ?? new Set()).add(outline));
  }
  return index;
}

/** `export { a as b }` is the only place that knows the name `b`. */
function isRenamedExport({ facts, name }: Declaration): boolean {
  return (facts.place === "export" || facts.place === "public") && (facts.original ?? name) !== name;
}

function isElsewhere(index: Index, word: string, file: Outline): boolean {
  const files = index.get(word);
  return files !== undefined && (files.size > 1 || !files.has(file));
}

function isModule(source: Expr): source is Extract<Operation, { op: "module" }> {
  return source !== null && source !== undefined && "op" in source && source.op === "module";
}

/** Looking into the module of every import would slow each report for a rare case. */
function importsInChangedLines({ version, outline }: Parsed): Declaration[] {
  const written = new Set([...version.changed].flatMap((line) => wordsIn(version.lines[line - 1] ?? "")));
  return outline.imports.filter(({ name }) => written.has(name));
}

function evidenceAt({ diff, side }: Version, line: number, symbol: string): Evidence {
  return { file: diff.path, line, symbol, side };
}

/**
 * Finds the uses on one side that join two changed files. The new side gives those whose line or whose declaration
 * changed. The old side adds what only it can show: uses that are gone, and uses of what is gone.
 */
export class SideLinks {
  private readonly files = new Map<string, Parsed>();

  constructor(
    private readonly resolver: Resolver,
    private readonly fates: ReadonlyMap<Declaration, Fate>,
  ) {
    const { snapshot } = resolver;
    for (const [path, version] of snapshot.versions) {
      const outline = snapshot.outline(path);
      if (outline) this.files.set(path, { version, outline });
    }
  }

  async find(): Promise<Link[]> {
    const files = [...this.files.values()];
    const declarations = files
      .flatMap(({ outline }) => outline.declarations)
      .filter((found) => found.isReachable && (found.kind !== "import" || isRenamedExport(found)));
    const [declared, changed] = [
      indexOf(declarations),
      indexOf(declarations.filter((found) => found.isAlias || this.hasChanged(found))),
    ];
    const { project } = this.resolver.snapshot;
    const renamed = await project.settle(files.flatMap(importsInChangedLines), (used) => this.mayBeRenamed(used));
    const questions = files.flatMap((file) => [
      ...this.occurrencesIn(file, renamed, declared, changed).map(
        (occurrence) => () => this.linksAt(occurrence, file.version),
      ),
      ...file.outline.imports.map((statement) => () => this.linksOfImport(statement, file.version)),
    ]);
    const answers = await project.settle(questions, (question) => question());
    return questions.flatMap((question) => answers.get(question) ?? []);
  }

  private hasChanged(declaration: Declaration): boolean {
    const version = this.files.get(declaration.outline.path)?.version;
    if (!version) return false;
    if (version.side === "old") return this.isGone(declaration);
    return touches(version, declaration.firstLine, declaration.lastLine);
  }

  private isGone(declaration: Declaration): boolean {
    return (this.fates.get(declaration) ?? "signature") !== "signature";
  }

  /** Whether an unchanged module may pass on, under the imported name, what is called otherwise at its home. */
  private mayBeRenamed({ name, facts, outline }: Declaration): boolean {
    const { source, original = name } = facts;
    if (original === "*" || !outline.language.mayRename || !isModule(source)) return false;
    const { names, snapshot } = this.resolver;
    const module = names.module(source.specifier, outline);
    const text = module && "path" in module && snapshot.isUnchanged(module.path) ? snapshot.text(module.path) : null;
    return outline.language.mayRename(text ?? "", original);
  }

  /** Only a word that another changed file declares, or that is imported under another name, is worth resolving. */
  private occurrencesIn(
    { version, outline }: Parsed,
    renamed: ReadonlyMap<Declaration, boolean>,
    declared: Index,
    changed: Index,
  ): Occurrence[] {
    const originals = new Map(outline.imports.map((one) => [one.name, renamed.get(one) ? "*" : one.facts.original]));
    const isWanted = (word: string, line: number): boolean => {
      const original = originals.get(word) ?? word;
      const isChanged = version.changed.has(line);
      if (original === "*" && (isChanged || changed.size > 0)) return true;
      return isElsewhere(isChanged ? declared : changed, original, outline);
    };
    return findOccurrences(outline, isWanted, version.changed);
  }

  private linksAt(occurrence: Occurrence, user: Version): Link[] {
    const isUseChanged = user.changed.has(occurrence.line);
    return usesAt(this.resolver, occurrence).flatMap((use) => {
      const { target } = use;
      const home = this.files.get(target.outline.path)?.version;
      // Every file of a namespace declares it, so it joins none of them.
      const isShared =
        (target.kind === "namespace" && "homes" in target.outline.language) ||
        (target.facts.spread && use.role !== "extends");
      const isReopened = occurrence.file.byName
        .get(target.name)
        ?.some((own) => own.kind === "type" && target.outline.language.openTypes && own.fullName === target.fullName);
      if (!home || home === user || isShared || isReopened) return [];
      const hasChanged = this.hasChanged(target);
      if (!isUseChanged && !hasChanged) return [];
      const symbol = target.name === "default" ? occurrence.word : target.title;
      return {
        kind: this.kindOf(use, user, home),
        use: evidenceAt(user, occurrence.line, symbol),
        declaration: evidenceAt(home, target.line, symbol),
        weight:
          3 * Number(isUseChanged) +
          Number(hasChanged) +
          Number(home.changed.has(target.line)) -
          2 * Number(use.role === "imports"),
      };
    });
  }

  private kindOf({ role, target }: Use, user: Version, home: Version): LinkKind {
    if (user.side === "new") return isTest(user.path) && !isTest(home.path) ? "tests" : role;
    if (!this.isGone(target)) return "dropped";
    return this.fates.get(target) === "renamed" ? "rename" : "removal";
  }

  /** A module's path joins two files only where it was written or taken away. */
  private linksOfImport({ facts, outline, kind }: Declaration, user: Version): Link[] {
    const { source } = facts;
    if (!isModule(source)) return [];
    const line = source.at.startPosition.row + 1;
    if (!user.changed.has(line)) return [];
    const module = this.resolver.names.module(source.specifier, outline);
    const home = module && "path" in module ? this.resolver.snapshot.versions.get(module.path) : undefined;
    if (!home || home === user) return [];

    const { status } = home.diff;
    let linkKind: LinkKind = facts.place === "export" && kind === "wildcard" ? "re-exports" : "imports";
    if (user.side === "old") linkKind = status === "deleted" ? "removal" : "dropped";
    else if (status === "renamed" && user.diff.status !== "added") linkKind = "rename";
    else if (isTest(user.path) && !isTest(home.path)) linkKind = "tests";
    const symbol = posix.basename(home.path);
    const [firstChanged = 1] = home.changed;
    return [
      {
        kind: linkKind,
        use: evidenceAt(user, line, symbol),
        declaration: evidenceAt(home, firstChanged, symbol),
        weight: -2,
      },
    ];
  }
}

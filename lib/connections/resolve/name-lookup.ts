import { isTest } from "../../diff/file-kinds.js";
import { groupBy, unique } from "../../support/collections.js";
import { languageOf } from "../languages/index.js";
import type { ProjectSide } from "../load/project-side.js";
import { FOREIGN, type Operation } from "../parse/expr.js";
import type { Language, Module } from "../parse/language.js";
import { CodeDeclaration, dotted, type ParsedFile } from "../parse/parsed-file.js";
import { nearest } from "./nearest-paths.js";

/** What an expression refers to. An empty list means unknown; FOREIGN means known to be from outside the project. */
export type Referent = CodeDeclaration | Module | { holds: Referent; position?: number } | typeof FOREIGN;

/** What a lookup needs from the resolver. Each calls the other: a name can come from a base type or an import. */
export interface Evaluator {
  readonly side: ProjectSide;
  typeOf(declaration: CodeDeclaration): Referent[];
  ownersOf(declaration: CodeDeclaration): Referent[];
  member(referents: readonly Referent[], name: string, from: ParsedFile): Referent[];
  unalias(declarations: readonly CodeDeclaration[]): Referent[];
  followShorthand(referent: Referent): Referent[];
  memo(subject: object, key: string, compute: () => Referent[]): Referent[];
}

export function declarationsIn(referents: readonly Referent[]): CodeDeclaration[] {
  return referents.filter((referent) => referent instanceof CodeDeclaration);
}

/** Whether this is a declaration or a file of the project. A namespace does not count: any dotted name may be one. */
export const isInProject = (referent: Referent): boolean => referent instanceof CodeDeclaration || "path" in referent;
export const isFound = (referents: readonly Referent[]): boolean => referents.some(isInProject);

type Name = Extract<Operation, { op: "name" }>;

function fits(referent: Referent, only: Name["only"]): boolean {
  if (!only || !("kind" in referent)) return true;
  if (only === "type") return referent.kind !== "variable" && referent.kind !== "function";
  return only === "value" || referent.kind !== "variable";
}

function isShared({ facts, kind }: CodeDeclaration): boolean {
  return facts.place !== "local" && (kind !== "import" || facts.place === "export");
}

/** "a.b" gives "a.b", "a" and "". */
function withOuterNamespaces(namespace: string): string[] {
  const parts = namespace ? namespace.split(".") : [];
  return [...parts.map((_, index) => parts.slice(0, parts.length - index).join(".")), ""];
}

/** Finds where a name is declared: in a scope, a file, a namespace or a type. */
export class NameLookup {
  private readonly side: ProjectSide;
  private changedByName: Map<string, CodeDeclaration[]> | undefined;

  constructor(private readonly resolver: Evaluator) {
    this.side = resolver.side;
  }

  /** Looks up an unqualified name, from the innermost scope outwards. */
  lookUp(wanted: Name, file: ParsedFile): Referent[] {
    const offset = wanted.at.startIndex;
    const scopes: CodeDeclaration[] = [];
    for (let scope: CodeDeclaration | null = file.scopeAt(offset); scope; scope = scope.scope) {
      const found = this.inScope(scope, wanted, offset);
      if (found) return found;
      scopes.push(scope);
    }
    const { language, path } = file;
    const opened: Referent[] = [
      ...scopes.flatMap(({ wildcards }) => wildcards.filter(({ facts }) => facts.place !== "export")),
      ...(language.ambient?.(path, this.side) ?? []).map((namespace) => ({ namespace })),
    ].flatMap((source) => ("kind" in source ? this.resolver.typeOf(source) : [source]));
    const imported = this.resolver.member(opened, wanted.name, file).filter((referent) => fits(referent, wanted.only));
    if (isFound(imported)) return imported.filter(isInProject);
    if (wanted.only === "value" || wanted.only === "function") return [];
    if (!language.candidateFiles) return this.undeclared(wanted.name, file);
    // It may be the first part of a qualified name.
    const around = withOuterNamespaces(scopes.find(({ kind }) => kind === "namespace")?.fullName ?? "");
    return around.map((namespace) => ({ namespace: dotted(namespace, wanted.name) }));
  }

  module(specifier: string, from: ParsedFile): Module | null {
    const { language, path } = from;
    const resolve = (): Module | null => language.resolve?.(specifier, path, this.side) ?? null;
    return this.side.cache.get(from, `module\0${specifier}`, resolve);
  }

  /** What an import of `name` from the module at `path` refers to. */
  inFile(path: string, name: string, language: Language): Referent[] {
    const file = language.mayExport?.(this.side.text(path) ?? "", name) === false ? null : this.side.parsed(path);
    const found = file ? this.resolver.memo(file, name, () => this.exportedBy(file, name)) : [];
    const submodule = isFound(found) ? null : language.submodule?.(path, name, this.side);
    return submodule ? [submodule] : found;
  }

  /** The import by which a changed module offers `name` as its own. */
  reExports(module: Referent, name: string): CodeDeclaration[] {
    const file = "path" in module && !this.side.isUnchanged(module.path) ? this.side.parsed(module.path) : null;
    return file?.root.members.get(name)?.filter(({ isDeclaringImport }) => isDeclaringImport) ?? [];
  }

  /** Looks `name` up in a namespace. If several files define it, the nearest to `from` win. Every prototype is kept. */
  inNamespace(namespace: string, name: string, from: ParsedFile): Referent[] {
    return this.resolver.memo(from, `${namespace} ${name}`, () => {
      const found = this.visibleFrom(from, this.declaredIn(namespace, name, from));
      const definitions = found.filter(({ facts }) => !facts.prototype);
      const paths = nearest(from.path, unique(definitions.map(({ file }) => file.path)));
      const isKept = ({ facts, file, kind }: CodeDeclaration): boolean =>
        facts.prototype === true || paths.includes(file.path) || (kind === "type" && from.language.openTypes === true);
      return this.resolver.unalias(found.filter(isKept));
    });
  }

  /** Every declaration of `name` in `namespace`. */
  declaredIn(namespace: string, name: string, from: ParsedFile): CodeDeclaration[] {
    const fullName = dotted(namespace, name);
    // A test may repeat a prototype to reach a function. Other code does not depend on that copy.
    const isRepeated = ({ facts, file }: CodeDeclaration): boolean =>
      facts.prototype === true && file !== from && isTest(file.path) && !isTest(from.path);
    const shared = this.declarationsNamed(name, namespace, from).filter(isShared);
    return shared.filter((found) => !isRepeated(found) && found.isReachable && found.fullName === fullName);
  }

  /** The members that a type or a module declares itself, wherever they are written. */
  inside(owner: CodeDeclaration, name: string): Referent[] {
    const parts = this.partsOf(owner);
    const own = parts.flatMap((part) => part.members.get(name) ?? []).filter(({ facts }) => facts.place !== "local");
    if (!owner.name) return this.resolver.unalias(own);
    const { file } = owner;
    const namespace = file.language.openTypes ? owner.fullName : file.namespace;
    const outside = this.declarationsNamed(name, namespace, file).filter((declaration) =>
      declaration.owner
        ? this.resolver.ownersOf(declaration).includes(owner)
        : file.language.openTypes && declaration.fullName === dotted(owner.fullName, name),
    );
    const found = this.resolver.unalias(unique([...own, ...outside]));
    return found.length > 0 ? found : this.throughWildcards(owner, name);
  }

  /** A partial class, or one that is opened again, has a part in each of its files. */
  partsOf(type: CodeDeclaration): CodeDeclaration[] {
    if (type.kind !== "type" || !type.name || !type.file.language.openTypes) return [type];
    const parts = this.resolver.memo(type, "parts", () => {
      const namespace = type.fullName.slice(0, -type.name.length - 1);
      return [type, ...this.declaredIn(namespace, type.name, type.file).filter(({ kind }) => kind === "type")];
    });
    return parts.length > 0 ? declarationsIn(parts) : [type];
  }

  /** What the changed files of a language declare under `name`. */
  inChangedFiles(name: string, language: Language): CodeDeclaration[] {
    this.changedByName ??= groupBy(
      [...this.side.versions.keys()]
        .flatMap((path) => this.side.parsed(path)?.declarations ?? [])
        .filter(({ isReachable }) => isReachable),
      (declaration) => declaration.name,
    );
    return (this.changedByName.get(name) ?? []).filter(({ file }) => file.language === language);
  }

  /** Resolves a name that a file neither declares nor imports, in a language without namespaces. */
  private undeclared(name: string, file: ParsedFile): Referent[] {
    const { language } = file;
    const globals = this.inChangedFiles(name, language).filter(
      (found) => found.scope === found.file.root && language.isGlobal?.(found.node, found.file.path),
    );
    return globals.length > 0 ? globals : [(language.bareModules ? this.module(name, file) : null) ?? FOREIGN];
  }

  private visibleFrom({ language, path }: ParsedFile, found: CodeDeclaration[]): CodeDeclaration[] {
    const declaring = unique(found.map(({ file }) => file.path));
    const visible = language.visible?.(path, declaring, this.side) ?? declaring;
    return found.filter(({ file }) => visible.includes(file.path));
  }

  private exportedBy(file: ParsedFile, name: string): Referent[] {
    const { members } = file.root;
    const declared = members.get(name) ?? [];
    const exported = declared.filter(({ facts }) => facts.place === "export");
    if (declared.length > 0) return this.resolver.unalias(exported.length > 0 ? exported : declared);
    const reExported = this.throughWildcards(file.root, name);
    if (reExported.length > 0 || name === "default") return reExported;
    // What a CommonJS module assigns to `module.exports` gives the module its members.
    const main = this.resolver.unalias(members.get("default") ?? []);
    return this.resolver.member(main, name, file).flatMap((found) => this.resolver.followShorthand(found));
  }

  private declarationsNamed(name: string, namespace: string, from: ParsedFile): CodeDeclaration[] {
    const { language } = from;
    const mayDeclare = (path: string): boolean | undefined =>
      this.side.isUnchanged(path) && languageOf(path)?.language === language && this.side.text(path)?.includes(name);
    const candidateFiles = language.candidateFiles?.(namespace, name, from.path, this.side).filter(mayDeclare) ?? [];
    const parsedFiles = [from, ...candidateFiles.map((path) => this.side.parsed(path))];
    const declared = parsedFiles.flatMap((file) => file?.byName.get(name) ?? []);
    return unique([...declared, ...this.inChangedFiles(name, language)]);
  }

  private throughWildcards(scope: CodeDeclaration, name: string): Referent[] {
    const sources = scope.wildcards.filter(({ facts }) => facts.place !== "local");
    const opened = sources.flatMap((wildcard) => this.resolver.typeOf(wildcard));
    const found = this.resolver.member(opened, name, scope.file);
    return found.filter(isFound(found) ? isInProject : (referent) => referent === FOREIGN);
  }

  /** Null when the name is not declared in this scope. */
  private inScope(scope: CodeDeclaration, { name, only }: Name, offset: number): Referent[] | null {
    const { file, kind } = scope;
    const { language } = file;
    const seesMembers = kind !== "type" && (kind !== "block" || !scope.owner);
    const isVisible = ({ facts }: CodeDeclaration): boolean =>
      facts.place === "local" || (seesMembers && (facts.place !== "export" || facts.name?.startIndex === offset));
    const declared = scope.members.get(name)?.filter((member) => fits(member, only) && isVisible(member)) ?? [];
    if (kind === "function" || kind === "block") {
      // A function may declare one name in several blocks: the last one before the use counts.
      const isAround = (local: CodeDeclaration): boolean =>
        local.kind === "variable" && (local.facts.body?.startIndex ?? Infinity) <= offset && offset < local.end;
      const usable = declared.filter((local) => !isAround(local));
      const latest =
        usable.findLast(({ start }) => start <= offset) ??
        usable.find((local) => local.kind !== "variable" || !language.candidateFiles);
      if (latest) return this.resolver.unalias([latest]);
    } else if (declared.some((declaration) => !language.candidateFiles || !isShared(declaration))) {
      return this.resolver.unalias(declared);
    }

    let found: Referent[] = [];
    if (kind === "namespace" && language.candidateFiles) {
      const around = language.nestedNamespaces ? withOuterNamespaces(scope.fullName) : [scope.fullName];
      for (const namespace of around) {
        found = this.inNamespace(namespace, name, file).filter((referent) => fits(referent, only));
        if (found.length > 0) break;
      }
    } else if (language.implicitSelf && (kind === "type" || scope.isOutsideOwner)) {
      const types = kind === "type" ? [scope] : this.resolver.ownersOf(scope);
      found = declarationsIn(this.resolver.member(types, name, file)).filter((referent) => fits(referent, only));
    }
    return found.length > 0 ? found : null;
  }
}

import { groupBy, unique } from "../support/collections.js";
import { FOREIGN, type Operation } from "./expr.js";
import type { Language, Module } from "./language.js";
import { syntaxOf } from "./languages/index.js";
import { dotted, type Declaration, type Outline } from "./outline.js";
import { nearest } from "./paths.js";
import { isTest } from "../diff/file-kinds.js";
import type { Snapshot } from "./snapshot.js";
import { declarationsIn, isFound, type Resolver, type Target } from "./resolver.js";

type Name = Extract<Operation, { op: "name" }>;

function fits(target: Target, only: Name["only"]): boolean {
  if (!only || !("kind" in target)) return true;
  if (only === "type") return target.kind !== "variable" && target.kind !== "function";
  return only === "value" || target.kind !== "variable";
}

function isShared({ facts, kind }: Declaration): boolean {
  return facts.place !== "local" && (kind !== "import" || facts.place === "export");
}

/** "a.b" gives "a.b", "a" and "". */
function withOuterNamespaces(namespace: string): string[] {
  const parts = namespace ? namespace.split(".") : [];
  return [...parts.map((_, index) => parts.slice(0, parts.length - index).join(".")), ""];
}

/** Where a name is declared: in a scope, a file, a namespace or a type. */
export class Names {
  private readonly snapshot: Snapshot;
  private changedByName: Map<string, Declaration[]> | undefined;

  constructor(private readonly resolver: Resolver) {
    this.snapshot = resolver.snapshot;
  }

  /** A bare name, from the innermost scope outwards. */
  lookUp(wanted: Name, file: Outline): Target[] {
    const offset = wanted.at.startIndex;
    const scopes: Declaration[] = [];
    for (let scope: Declaration | null = file.scopeAt(offset); scope; scope = scope.scope) {
      const found = this.inScope(scope, wanted, offset);
      if (found) return found;
      scopes.push(scope);
    }
    const { language, path } = file;
    const opened: Target[] = [
      ...scopes.flatMap(({ wildcards }) => wildcards.filter(({ facts }) => facts.place !== "export")),
      ...(language.ambient?.(path, this.snapshot) ?? []).map((namespace) => ({ namespace })),
    ].flatMap((source) => ("kind" in source ? this.resolver.typeOf(source) : [source]));
    const imported = this.resolver.member(opened, wanted.name, file).filter((target) => fits(target, wanted.only));
    if (isFound(imported)) return imported.filter((target) => isFound([target]));
    if (wanted.only === "value" || wanted.only === "function") return [];
    if (!language.homes) return this.undeclared(wanted.name, file);
    // It may be the first part of a qualified name.
    const around = withOuterNamespaces(scopes.find(({ kind }) => kind === "namespace")?.fullName ?? "");
    return around.map((namespace) => ({ namespace: dotted(namespace, wanted.name) }));
  }

  module(specifier: string, from: Outline): Module | null {
    const { language, path } = from;
    return this.snapshot.remember(`module ${path}\0${specifier}`, () => {
      return language.resolve?.(specifier, path, this.snapshot) ?? null;
    });
  }

  /** What the module at `path` gives to those that import `name` from it. */
  inFile(path: string, name: string, language: Language): Target[] {
    const file =
      language.mayExport?.(this.snapshot.text(path) ?? "", name) === false ? null : this.snapshot.outline(path);
    const found = file ? this.resolver.memo(file, name, () => this.exportedBy(file, name)) : [];
    const submodule = isFound(found) ? null : language.submodule?.(path, name, this.snapshot);
    return submodule ? [submodule] : found;
  }

  /** Where several files declare it, as for two platforms, those nearest to `from` count, and every prototype. */
  inNamespace(namespace: string, name: string, from: Outline): Target[] {
    return this.resolver.memo(from, `${namespace} ${name}`, () => {
      const found = this.visibleFrom(from, this.declaredIn(namespace, name, from));
      const definitions = found.filter(({ facts }) => !facts.prototype);
      const paths = nearest(from.path, unique(definitions.map(({ outline }) => outline.path)));
      const isKept = ({ facts, outline, kind }: Declaration): boolean =>
        facts.prototype === true ||
        paths.includes(outline.path) ||
        (kind === "type" && from.language.openTypes === true);
      return this.resolver.unalias(found.filter(isKept));
    });
  }

  /** Every declaration of `name` in `namespace`. */
  declaredIn(namespace: string, name: string, from: Outline): Declaration[] {
    const fullName = dotted(namespace, name);
    // A test may repeat a prototype to reach a function, and is no home to it.
    const isRepeated = ({ facts, outline }: Declaration): boolean =>
      facts.prototype === true && outline !== from && isTest(outline.path) && !isTest(from.path);
    return this.declarationsCalled(name, namespace, from).filter(
      (declaration) =>
        isShared(declaration) &&
        !isRepeated(declaration) &&
        declaration.isReachable &&
        declaration.fullName === fullName,
    );
  }

  /** The members that a type or a module declares itself, wherever they are written. */
  inside(owner: Declaration, name: string): Target[] {
    const parts = this.partsOf(owner);
    const own = parts.flatMap((part) => part.members.get(name) ?? []).filter(({ facts }) => facts.place !== "local");
    if (!owner.name) return this.resolver.unalias(own);
    const { outline } = owner;
    const outside = this.declarationsCalled(
      name,
      outline.language.openTypes ? owner.fullName : outline.namespace,
      outline,
    ).filter((declaration) =>
      declaration.owner
        ? this.resolver.ownersOf(declaration).includes(owner)
        : outline.language.openTypes && declaration.fullName === dotted(owner.fullName, name),
    );
    const found = this.resolver.unalias(unique([...own, ...outside]));
    return found.length > 0 ? found : this.throughWildcards(owner, name);
  }

  /** A partial class, or one that is opened again, has a part in each of its files. */
  partsOf(type: Declaration): Declaration[] {
    if (type.kind !== "type" || !type.name || !type.outline.language.openTypes) return [type];
    const parts = this.resolver.memo(type, "parts", () => {
      const namespace = type.fullName.slice(0, -type.name.length - 1);
      return [type, ...this.declaredIn(namespace, type.name, type.outline).filter(({ kind }) => kind === "type")];
    });
    return parts.length > 0 ? declarationsIn(parts) : [type];
  }

  /** What the changed files of a language declare under `name`. */
  inChangedFiles(name: string, language: Language): Declaration[] {
    this.changedByName ??= groupBy(
      [...this.snapshot.versions.keys()]
        .flatMap((path) => this.snapshot.outline(path)?.declarations ?? [])
        .filter(({ isReachable }) => isReachable),
      (declaration) => declaration.name,
    );
    return (this.changedByName.get(name) ?? []).filter(({ outline }) => outline.language === language);
  }

  /** In a language of modules, a name that a file neither declares nor imports. */
  private undeclared(name: string, file: Outline): Target[] {
    const { language } = file;
    const globals = this.inChangedFiles(name, language).filter(
      ({ scope, node, outline }) => scope === outline.file && language.isGlobal?.(node, outline.path),
    );
    return globals.length > 0 ? globals : [(language.bareModules ? this.module(name, file) : null) ?? FOREIGN];
  }

  private visibleFrom({ language, path }: Outline, found: Declaration[]): Declaration[] {
    const declaring = unique(found.map(({ outline }) => outline.path));
    const visible = language.visible?.(path, declaring, this.snapshot) ?? declaring;
    return found.filter(({ outline }) => visible.includes(outline.path));
  }

  private exportedBy(outline: Outline, name: string): Target[] {
    const { members } = outline.file;
    const declared = members.get(name) ?? [];
    const exported = declared.filter(({ facts }) => facts.place === "export");
    if (declared.length > 0) return this.resolver.unalias(exported.length > 0 ? exported : declared);
    const passedOn = this.throughWildcards(outline.file, name);
    if (passedOn.length > 0 || name === "default") return passedOn;
    // What a CommonJS module assigns to `module.exports` gives the module its members.
    const main = this.resolver.unalias(members.get("default") ?? []);
    return this.resolver.member(main, name, outline).flatMap((found) => this.resolver.behind(found));
  }

  private declarationsCalled(name: string, namespace: string, from: Outline): Declaration[] {
    const { language } = from;
    const homes = (language.homes?.(namespace, name, from.path, this.snapshot) ?? []).filter(
      (path) =>
        this.snapshot.isUnchanged(path) &&
        syntaxOf(path)?.language === language &&
        this.snapshot.text(path)?.includes(name),
    );
    const outlines = [from, ...homes.map((path) => this.snapshot.outline(path))];
    return unique([
      ...outlines.flatMap((outline) => outline?.byName.get(name) ?? []),
      ...this.inChangedFiles(name, language),
    ]);
  }

  private throughWildcards(scope: Declaration, name: string): Target[] {
    const sources = scope.wildcards.filter(({ facts }) => facts.place !== "local");
    const opened = sources.flatMap((wildcard) => this.resolver.typeOf(wildcard));
    const found = this.resolver.member(opened, name, scope.outline);
    return isFound(found) ? found.filter((target) => isFound([target])) : found.filter((target) => target === FOREIGN);
  }

  /** Null when the scope does not know the name. */
  private inScope(scope: Declaration, { name, only }: Name, offset: number): Target[] | null {
    const { outline, kind } = scope;
    const { language } = outline;
    const seesMembers = kind !== "type" && (kind !== "block" || !scope.owner);
    const declared = (scope.members.get(name) ?? []).filter(
      (declaration) =>
        fits(declaration, only) &&
        (declaration.facts.place === "local" ||
          (seesMembers && (declaration.facts.place !== "export" || declaration.facts.name?.startIndex === offset))),
    );
    if (kind === "function" || kind === "block") {
      // A function may declare one name in several blocks: the last one before the use counts.
      const isAround = (local: Declaration): boolean =>
        local.kind === "variable" && (local.facts.body?.startIndex ?? Infinity) <= offset && offset < local.end;
      const usable = declared.filter((local) => !isAround(local));
      const latest =
        usable.findLast(({ start }) => start <= offset) ??
        usable.find((local) => local.kind !== "variable" || !language.homes);
      if (latest) return this.resolver.unalias([latest]);
    } else if (declared.some((declaration) => !language.homes || !isShared(declaration))) {
      return this.resolver.unalias(declared);
    }

    let found: Target[] = [];
    if (kind === "namespace" && language.homes) {
      const around = language.nestedNamespaces ? withOuterNamespaces(scope.fullName) : [scope.fullName];
      for (const namespace of around) {
        found = this.inNamespace(namespace, name, outline).filter((target) => fits(target, only));
        if (found.length > 0) break;
      }
    } else if (language.implicitSelf && (kind === "type" || scope.isOutsideOwner)) {
      const types = kind === "type" ? [scope] : this.resolver.ownersOf(scope);
      found = declarationsIn(this.resolver.member(types, name, outline)).filter((target) => fits(target, only));
    }
    return found.length > 0 ? found : null;
  }
}

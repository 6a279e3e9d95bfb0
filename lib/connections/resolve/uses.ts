import { isTest } from "../../diff/file-kinds.js";
import { unique } from "../../support/collections.js";
import { ANY_KEY, FOREIGN, type Expr } from "../parse/expr.js";
import type { Node } from "../parse/language.js";
import type { CodeDeclaration, ParsedFile } from "../parse/parsed-file.js";
import { accessParts, calleeOf, referenceAt, type Reference } from "../parse/syntax.js";
import { partsOfName, wordOf, type Occurrence } from "../parse/words.js";
import { declarationsIn, isFound, type Referent } from "./name-lookup.js";
import { overloadsFor, rivalsOf, sameParameters } from "./overloads.js";
import type { Resolver } from "./resolver.js";

type UseRole =
  "implements" | "extends" | "overrides" | "registers" | "calls" | "type" | "uses" | "re-exports" | "imports";

export interface Use {
  role: UseRole;
  referent: CodeDeclaration;
  /** The other overloads that it may mean just as well. */
  rivals?: CodeDeclaration[];
}

/** Whether something holds for what a use refers to, whichever overload that is. */
export function holdsForEach({ referent, rivals = [] }: Use, holds: (one: CodeDeclaration) => boolean): boolean {
  return holds(referent) && rivals.every(holds);
}

/** Calls that hand something to a container, a router or a command tree. */
const REGISTRATION =
  /^(register\w*|(try)?add_?(keyed)?(scoped|singleton|transient|hostedservice|dbcontext|httpclient|command|route|url_rule|handler|middleware|filter)|use(middleware)?|mount|provide|singleton|include_router|handle(func)?)$/i;

/** False for an index signature, which gives a member its type but does not declare it. */
function isNamed(referent: Referent): boolean {
  return !("name" in referent) || referent.name !== ANY_KEY;
}

/** The declarations that a word refers to, and how it uses them. */
export function usesAt(resolver: Resolver, occurrence: Occurrence): Use[] {
  return resolver.side.cache.get(occurrence.file, occurrence.offset, () => findUses(resolver, occurrence));
}

function findUses(resolver: Resolver, { file, offset, word }: Occurrence): Use[] {
  const leaf = file.nodeAt(offset, offset + word.length);
  if (!leaf) return [];
  const declared = file.byName.get(file.textOf(leaf))?.find(({ facts }) => facts.name?.id === leaf.id);
  if (declared?.kind === "import") {
    const role = /export|public/.test(declared.facts.place ?? "") ? "re-exports" : "imports";
    const referents = [
      ...declarationsIn(resolver.typeOf(declared)),
      ...reExportsOf(resolver, declared.facts.type, file),
    ];
    return referents.map((referent) => ({ role, referent }));
  }
  if (file.imports.some(({ start, end }) => start <= offset && offset < end)) return [];

  const implemented = declared ? implementedBy(resolver, declared) : [];
  const reference = referenceAt(file.language, leaf, declared !== undefined && declared.facts.place !== "field");
  if (!reference) return implemented;
  const referents = resolver.evaluate(reference.expr, file).filter(isNamed);
  const found = isFound(referents) ? declarationsIn(referents) : guessMember(resolver, reference, referents, file);
  const used = [
    ...overloadsFor(resolver, ofFittingKind(found, reference), reference.call, file),
    ...reExportsOf(resolver, reference.expr, file),
  ];
  return [
    ...implemented,
    ...used.map((referent) => ({
      role: roleOf(reference, referent, file),
      referent,
      rivals: rivalsOf(referent, used),
    })),
  ];
}

/** For `package.Name`: the import that makes `Name` a member of the package. */
function reExportsOf(resolver: Resolver, expr: Expr, file: ParsedFile): CodeDeclaration[] {
  if (!file.language.importsDeclare || !expr || !("op" in expr) || expr.op !== "member") return [];
  return resolver.evaluate(expr.of, file).flatMap((module) => resolver.names.reExports(module, expr.name));
}

/** What a declaration implements or overrides: a member of a base type, a prototype, or a key of the expected type. */
function implementedBy(resolver: Resolver, declaration: CodeDeclaration): Use[] {
  const { name, scope, file, owner, kind, facts } = declaration;
  if (!scope || facts.place === "local" || facts.isConstructor) return [];
  if (kind === "function" && !facts.prototype && file.language.prototypes) {
    const sameName = owner
      ? declarationsIn(resolver.member(resolver.ownersOf(declaration), name, file))
      : resolver.names.declaredIn(scope.fullName, name, file);
    const prototypes = sameName.filter((other) => other.facts.prototype && other.file !== file);
    if (prototypes.length > 0)
      return sameParameters(resolver, prototypes, declaration).map((referent, _, all) => ({
        role: "implements",
        referent,
        rivals: rivalsOf(referent, all),
      }));
  }
  if (kind !== "function" && kind !== "variable") return [];
  if (file.language.structural)
    return structurallyImplemented(resolver, declaration).map((referent) => ({ role: "implements", referent }));
  const inherited = declarationsIn(resolver.member(resolver.basesOf(scope), name, file).filter(isNamed));
  return sameParameters(resolver, inherited, declaration).map((referent, _, all) => {
    if (kind === "variable" && (!scope.name || facts.place === "field")) return { role: "uses", referent };
    return { role: referent.facts.body ? "overrides" : "implements", referent, rivals: rivalsOf(referent, all) };
  });
}

/** For languages like Go: the same-named methods of changed interfaces that the method's type fully implements. */
function structurallyImplemented(resolver: Resolver, method: CodeDeclaration): CodeDeclaration[] {
  const { name, file, parameters } = method;
  return resolver.names.inChangedFiles(name, file.language).filter(({ scope, parameters: expected }) => {
    if (!scope?.facts.isInterface || expected.length !== parameters.length) return false;
    // One method with a common name is not enough evidence.
    if (scope.members.size === 1 && file.language.builtIns.has(name)) return false;
    const owners = resolver.ownersOf(method);
    return [...scope.members.keys()].every((member) => isFound(resolver.member(owners, member, file)));
  });
}

/** Where a method and a field share a name, a call refers to the method and any other use to the field. */
function ofFittingKind(referents: CodeDeclaration[], { call }: Reference): CodeDeclaration[] {
  const fitting = referents.filter(({ kind }) => (kind === "function") === (call !== null));
  return fitting.length > 0 && referents.every(isMember) ? fitting : referents;
}

/**
 * Finds a member by its name alone, when the type of its receiver is unknown. That is safe only if exactly one changed
 * file declares the name, the standard library does not, and either the name has several parts or the code suggests the
 * owner.
 */
function guessMember(
  resolver: Resolver,
  { expr, whole }: Reference,
  referents: readonly Referent[],
  file: ParsedFile,
): CodeDeclaration[] {
  const { language } = file;
  if (!expr || !("op" in expr) || !(expr.op === "member" || (expr.op === "name" && expr.only && expr.only !== "type")))
    return [];
  if (language.builtIns.has(expr.name) || file.byName.get(expr.name)?.some(isMember)) return [];
  const isOnForeign =
    expr.op === "member" && referents.some((referent) => referent === FOREIGN || "namespace" in referent);
  const candidates = resolver.names.inChangedFiles(expr.name, language).filter((candidate) => {
    if (!isMember(candidate) || (isTest(candidate.file.path) && !isTest(file.path))) return false;
    // Only an extension can add a member to a library's type.
    return !isOnForeign || (candidate.owner && !isFound(resolver.ownersOf(candidate)));
  });
  if (unique(candidates.map((candidate) => candidate.file)).length !== 1) return [];
  const isDistinct = partsOfName(expr.name).length > 1 || expr.name.startsWith("$");
  const receiver = accessParts(language, whole)?.[0]?.text ?? "";
  return candidates.filter(
    ({ qualifiedName }) => isDistinct || suggestsOwner(file, receiver, qualifiedName.split(".").at(-2) ?? ""),
  );
}

function isMember({ scope, owner, kind, isReachable }: CodeDeclaration): boolean {
  if (!isReachable || (kind !== "function" && kind !== "variable")) return false;
  return Boolean(owner) || (scope?.kind === "type" && (scope.name !== "" || scope.container?.kind === "type"));
}

/** Whether the file mentions the owner and the receiver is named after it, like `pool` for a `ThreadPool`. */
function suggestsOwner(file: ParsedFile, receiver: string, owner: string): boolean {
  const last = partsOfName(receiver.slice(-40)).at(-1) ?? "";
  return last.length >= 3 && partsOfName(owner).some((part) => part.startsWith(last)) && file.text.includes(owner);
}

function roleOf({ whole, call }: Reference, referent: CodeDeclaration, file: ParsedFile): UseRole {
  const { bases = [] } = file.scopeAt(whole.startIndex).facts;
  const isBase = bases.some(
    (base) => base && "id" in base && base.startIndex === whole.startIndex && whole.endIndex <= base.endIndex,
  );
  if (isBase && !call) return referent.facts.isInterface ? "implements" : "extends";
  if (referent.scope?.kind !== "type" && isRegistered(call ?? whole, file)) return "registers";
  if (call) return "calls";
  return referent.kind === "type" ? "type" : "uses";
}

/** Whether `node` is an argument or a type argument of a registering call, with no function in between. */
function isRegistered(node: Node, file: ParsedFile): boolean {
  const { language } = file;
  const { start } = file.scopeAt(node.startIndex);
  let around = node.parent;
  for (let steps = 0; around && around.startIndex >= start && steps < 5; steps++, around = around.parent) {
    const callee = calleeOf(language, around);
    if (!callee) continue;
    const name = accessParts(language, callee)?.[1] ?? callee;
    return name.startIndex < node.startIndex && REGISTRATION.test(wordOf(file.textOf(name)));
  }
  return false;
}

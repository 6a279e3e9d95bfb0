import { unique } from "../support/collections.js";
import { ANY_KEY, FOREIGN } from "./expr.js";
import type { Node } from "./language.js";
import type { Declaration, Outline } from "./outline.js";
import { isTest } from "../diff/file-kinds.js";
import { declarationsIn, isFound, type Resolver, type Target } from "./resolver.js";
import { accessParts, calleeOf, children, field, referenceAt, type Reference } from "./syntax.js";
import { partsOfName, wordOf, type Occurrence } from "./words.js";

export type Role =
  "implements" | "extends" | "overrides" | "registers" | "calls" | "type" | "uses" | "re-exports" | "imports";

export interface Use {
  role: Role;
  target: Declaration;
}

/** Calls that hand something to a container, a router or a command tree. */
const REGISTRATION =
  /^(register\w*|(try)?add_?(keyed)?(scoped|singleton|transient|hostedservice|dbcontext|httpclient|command|route|url_rule|handler|middleware|filter)|use(middleware)?|mount|provide|singleton|include_router|handle(func)?)$/i;

/** An index signature gives a member its type, but does not declare it. */
function isNamed(target: Target): boolean {
  return !("name" in target) || target.name !== ANY_KEY;
}

/** The declarations that a word stands for, and how it uses them. */
export function usesAt(resolver: Resolver, { file, offset, word }: Occurrence): Use[] {
  const leaf = file.file.node.namedDescendantForIndex(offset, offset + word.length);
  if (!leaf) return [];
  const declared = file.byName.get(file.textOf(leaf))?.find(({ facts }) => facts.name?.id === leaf.id);
  if (declared?.kind === "import") {
    const role = /export|public/.test(declared.facts.place ?? "") ? "re-exports" : "imports";
    return declarationsIn(resolver.typeOf(declared)).map((target) => ({ role, target }));
  }
  if (file.imports.some(({ start, end }) => start <= offset && offset < end)) return [];

  const fulfilled = declared ? fulfilledBy(resolver, declared) : [];
  const reference = referenceAt(file.language, leaf, declared !== undefined && declared.facts.place !== "field");
  if (!reference) return fulfilled;
  const targets = resolver.evaluate(reference.expr, file).filter(isNamed);
  const found = isFound(targets) ? declarationsIn(targets) : guess(resolver, reference, targets, file);
  const used = withArity(resolver, ofFittingKind(found, reference), reference, file).map((target) => ({
    role: roleOf(reference, target, file),
    target,
  }));
  return [...fulfilled, ...used];
}

/** What a declaration promises to be: a member of a base type, a prototype, a key of the expected object. */
function fulfilledBy(resolver: Resolver, declaration: Declaration): Use[] {
  const { name, scope, outline, owner, kind, facts } = declaration;
  if (!scope || facts.place === "local" || facts.constructs) return [];
  if (kind === "function" && !facts.prototype && outline.language.homes) {
    const namesakes = owner
      ? declarationsIn(resolver.member(resolver.ownersOf(declaration), name, outline))
      : resolver.names.declaredIn(scope.fullName, name, outline);
    const prototypes = namesakes.filter((other) => other.facts.prototype && other.outline !== outline);
    if (prototypes.length > 0)
      return sameArity(prototypes, declaration).map((target) => ({ role: "implements", target }));
  }
  if (kind !== "function" && kind !== "variable") return [];
  if (outline.language.structural)
    return promisedByShape(resolver, declaration).map((target) => ({ role: "implements", target }));
  const inherited = declarationsIn(resolver.member(resolver.basesOf(scope), name, outline).filter(isNamed));
  return sameArity(inherited, declaration).map((target) => {
    if (kind === "variable" && (!scope.name || facts.place === "field")) return { role: "uses", target };
    return { role: target.facts.body ? "overrides" : "implements", target };
  });
}

/** The methods of this name in changed interfaces whose every method the owner has. */
function promisedByShape(resolver: Resolver, method: Declaration): Declaration[] {
  const { name, outline, parameters } = method;
  const owners = resolver.ownersOf(method);
  return resolver.names.inChangedFiles(name, outline.language).filter(({ scope, parameters: promised }) => {
    if (!scope?.facts.contract || promised.length !== parameters.length) return false;
    // One method with a common name is too little to go by.
    if (scope.members.size === 1 && outline.language.builtIns.has(name)) return false;
    return [...scope.members.keys()].every((member) => isFound(resolver.member(owners, member, outline)));
  });
}

function sameArity(targets: Declaration[], { outline, parameters, kind }: Declaration): Declaration[] {
  if (!outline.language.overloads) return targets;
  return targets.filter((target) => target.kind === kind && target.parameters.length === parameters.length);
}

/** A call means a method rather than a field of the same name, and anything else means the field. */
function ofFittingKind(targets: Declaration[], { call }: Reference): Declaration[] {
  const fitting = targets.filter(({ kind }) => (kind === "function") === (call !== null));
  return fitting.length > 0 && targets.every(isMember) ? fitting : targets;
}

/** The overloads that take as many arguments as the call has, inherited ones too. Failing that, all of them. */
function withArity(resolver: Resolver, targets: Declaration[], { call }: Reference, file: Outline): Declaration[] {
  if (!call || !file.language.overloads) return targets;
  const given = children(field(call, "arguments")).length;
  const seen = new Set(targets);
  for (const overload of seen) {
    const fitting = [...seen].filter(({ kind, parameters }) => kind === "function" && parameters.length === given);
    if (fitting.length > 0) return fitting;
    const bases = overload.scope ? resolver.basesOf(overload.scope) : [];
    for (const inherited of declarationsIn(resolver.member(bases, overload.name, file))) seen.add(inherited);
  }
  return targets;
}

/**
 * A member whose receiver's type is not known goes by its name alone. That is safe only when one changed file declares
 * the name, the standard library does not, and either the code suggests the owner or the name is no plain word.
 */
function guess(
  resolver: Resolver,
  { expr, whole }: Reference,
  targets: readonly Target[],
  file: Outline,
): Declaration[] {
  const { language } = file;
  if (!expr || !("op" in expr) || !(expr.op === "member" || (expr.op === "name" && expr.only && expr.only !== "type")))
    return [];
  if (language.builtIns.has(expr.name) || file.byName.get(expr.name)?.some(isMember)) return [];
  const isOnForeign = expr.op === "member" && targets.some((target) => target === FOREIGN || "namespace" in target);
  const candidates = resolver.names.inChangedFiles(expr.name, language).filter((candidate) => {
    if (!isMember(candidate) || (isTest(candidate.outline.path) && !isTest(file.path))) return false;
    // Only an extension can add a member to a library's type.
    return !isOnForeign || (candidate.owner && !isFound(resolver.ownersOf(candidate)));
  });
  if (unique(candidates.map(({ outline }) => outline)).length !== 1) return [];
  const isDistinct = partsOfName(expr.name).length > 1 || expr.name.startsWith("$");
  const receiver = accessParts(language, whole)?.[0]?.text ?? "";
  return candidates.filter(({ title }) => isDistinct || suggestsOwner(file, receiver, title.split(".").at(-2) ?? ""));
}

function isMember({ scope, owner, kind, isReachable }: Declaration): boolean {
  if (!isReachable || (kind !== "function" && kind !== "variable")) return false;
  return Boolean(owner) || (scope?.kind === "type" && (scope.name !== "" || scope.container?.kind === "type"));
}

/** The file names the owner, and the receiver is called after it, like `pool` for a `ThreadPool`. */
function suggestsOwner(file: Outline, receiver: string, owner: string): boolean {
  const last = partsOfName(receiver.slice(-40)).at(-1) ?? "";
  return last.length >= 3 && partsOfName(owner).some((part) => part.startsWith(last)) && file.text.includes(owner);
}

function roleOf(reference: Reference, target: Declaration, file: Outline): Role {
  const { whole, call } = reference;
  const { bases = [] } = file.scopeAt(whole.startIndex).facts;
  const isBase = bases.some(
    (base) => base && "id" in base && base.startIndex === whole.startIndex && whole.endIndex <= base.endIndex,
  );
  if (isBase && !call) return target.facts.contract ? "implements" : "extends";
  if (target.scope?.kind !== "type" && isRegistered(call ?? whole, file)) return "registers";
  if (call) return "calls";
  return target.kind === "type" ? "type" : "uses";
}

/** Whether `node` is an argument or a type argument of a registering call, with no function in between. */
function isRegistered(node: Node, file: Outline): boolean {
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

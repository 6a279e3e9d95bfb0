// Chooses among the functions of one name: by the number of a call's arguments, then by the names of their types.

import { sum } from "../../support/collections.js";
import type { Node } from "../parse/language.js";
import { CodeDeclaration, type ParsedFile } from "../parse/parsed-file.js";
import { children, field } from "../parse/syntax.js";
import { declarationsIn, type Referent } from "./name-lookup.js";
import type { Resolver } from "./resolver.js";

/** The names of the types of `referents`, in lower case. With `withBases`, those of their base types follow. */
function typeNames(resolver: Resolver, referents: readonly Referent[], withBases: boolean): string[] {
  const types = new Set(referents);
  const names: string[] = [];
  for (const type of types) {
    // A library's type resolves to a name in a namespace.
    if ("namespace" in type) names.push(type.namespace.slice(type.namespace.lastIndexOf(".") + 1));
    if (!(type instanceof CodeDeclaration)) continue;
    if (type.kind === "type") names.push(type.name);
    if (type.kind === "variable" || withBases) for (const next of resolver.typeOf(type)) types.add(next);
  }
  return names.map((name) => name.toLowerCase());
}

/** Of rival overloads, keeps those that the most of the `given` types fit. A type fits better than its base type. */
function withFittingTypes(
  resolver: Resolver,
  overloads: CodeDeclaration[],
  given: () => string[][],
): CodeDeclaration[] {
  if (overloads.every((overload) => rivalsOf(overload, overloads).length === 0)) return overloads;
  const types = given();
  const scoreOf = ({ parameters }: CodeDeclaration): number =>
    sum(parameters.entries(), ([index, parameter]) => {
      const expected = typeNames(resolver, [parameter], false);
      const distance = types[index]?.findIndex((name) => expected.includes(name)) ?? -1;
      return distance === -1 ? 0 : 1 + 1 / (distance + 1);
    });
  return overloads.filter((one) => rivalsOf(one, overloads).every((rival) => scoreOf(rival) <= scoreOf(one)));
}

/** The overloads among `found` that `declaration` may override or define. */
export function sameParameters(
  resolver: Resolver,
  found: CodeDeclaration[],
  { file, parameters, kind }: CodeDeclaration,
): CodeDeclaration[] {
  if (!file.language.overloads) return found;
  const fitting = found.filter((other) => other.kind === kind && other.parameters.length === parameters.length);
  return withFittingTypes(resolver, fitting, () => parameters.map((one) => typeNames(resolver, [one], false)));
}

/** The overloads that `call` may mean, inherited ones too. If none takes as many arguments, it is all of them. */
export function overloadsFor(
  resolver: Resolver,
  found: CodeDeclaration[],
  call: Node | null,
  file: ParsedFile,
): CodeDeclaration[] {
  if (!call || !file.language.overloads) return found;
  const given = children(field(call, "arguments"));
  const typesOf = (argument: Node): string[] =>
    argument.type === "string_literal" ? ["string"] : typeNames(resolver, resolver.evaluate(argument, file), true);
  const seen = new Set(found);
  for (const overload of seen) {
    const fitting = [...seen].filter(
      ({ kind, parameters }) => kind === "function" && parameters.length === given.length,
    );
    if (fitting.length > 0) return withFittingTypes(resolver, fitting, () => given.map(typesOf));
    const bases = overload.scope ? resolver.basesOf(overload.scope) : [];
    for (const inherited of declarationsIn(resolver.member(bases, overload.name, file))) seen.add(inherited);
  }
  return found;
}

function writtenTypes({ parameters, file }: CodeDeclaration): string {
  return parameters.map(({ facts: { type } }) => (type && "id" in type ? file.textOf(type) : "")).join();
}

/** The other overloads of `declaration` among `found`. Its prototype is not one, nor its copy for another platform. */
export function rivalsOf(declaration: CodeDeclaration, found: readonly CodeDeclaration[]): CodeDeclaration[] {
  const { file, kind, scope, facts } = declaration;
  if (!file.language.overloads || kind !== "function") return [];
  return found.filter(
    (other) =>
      other.kind === kind &&
      other.scope === scope &&
      other.facts.prototype === facts.prototype &&
      writtenTypes(other) !== writtenTypes(declaration),
  );
}

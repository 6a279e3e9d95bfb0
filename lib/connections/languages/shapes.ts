import type { Expr } from "../expr.js";
import type { Facts, Node } from "../language.js";
import { field } from "../syntax.js";

// Many grammars give a declaration the fields `name`, `type` and `body`.

export function typeNamed(node: Node, bases: readonly Expr[] = [], contract = false): Facts {
  return { kind: "type", name: field(node, "name"), bases, contract };
}

export function typeParameter(name: Node | null, bound?: Expr): Facts {
  return { kind: "type", name, place: "local", type: bound };
}

export function functionNamed(node: Node, resultField: string): Facts {
  return { kind: "function", name: field(node, "name"), body: field(node, "body"), result: field(node, resultField) };
}

export function constructorNamed(node: Node): Facts {
  return { ...functionNamed(node, "type"), constructs: true };
}

export function variableNamed(node: Node): Facts {
  return { kind: "variable", name: field(node, "name"), type: field(node, "type"), body: field(node, "value") };
}

export function parameterNamed(node: Node): Facts {
  return { ...variableNamed(node), place: "parameter" };
}

/** Variables of no known type. They are declared so that they hide the names outside. */
export function untyped(names: readonly Node[]): Facts[] {
  return names.map((name) => ({ kind: "variable", name }));
}

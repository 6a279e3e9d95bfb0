import type { Expr } from "../parse/expr.js";
import type { Facts, Node } from "../parse/language.js";
import { field } from "../parse/syntax.js";

// Many grammars give a declaration the fields `name`, `type` and `body`.

export function typeNamed(node: Node, bases: readonly Expr[] = [], isInterface = false): Facts {
  return { kind: "type", name: field(node, "name"), bases, isInterface };
}

export function typeParameter(name: Node | null, bound?: Expr): Facts {
  return { kind: "type", name, place: "local", type: bound };
}

export function functionNamed(node: Node, resultField: string): Facts {
  return { kind: "function", name: field(node, "name"), body: field(node, "body"), result: field(node, resultField) };
}

export function variable(
  name: Node | null | undefined,
  type?: Expr,
  body?: Node | null,
  place?: Facts["place"],
): Facts {
  return { kind: "variable", name, type, body, place };
}

export function variableNamed(node: Node): Facts {
  return variable(field(node, "name"), field(node, "type"), field(node, "value"));
}

export function parameterNamed(node: Node): Facts {
  return { ...variableNamed(node), place: "parameter" };
}

/** Variables of unknown type. They are declared so that they shadow outer names. */
export function untyped(names: readonly Node[]): Facts[] {
  return names.map((name) => variable(name));
}

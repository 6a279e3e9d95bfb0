import { call, containerOf, member, named, type Expr } from "./expr.js";
import type { Language, Node } from "./language.js";

export function field(node: Node | null | undefined, name: string): Node | null {
  return node?.childForFieldName(name) ?? null;
}

export function fields(node: Node, name: string): Node[] {
  return node.childrenForFieldName(name).filter((child): child is Node => child?.isNamed === true);
}

/** The named children, without comments; with `types`, only those of these types. */
export function children(node: Node | null | undefined, ...types: string[]): Node[] {
  return (node?.namedChildren ?? []).filter(
    (child): child is Node =>
      child !== null && (types.length > 0 ? types.includes(child.type) : !child.type.endsWith("comment")),
  );
}

export function child(node: Node | null | undefined, ...types: string[]): Node | null {
  return children(node, ...types)[0] ?? null;
}

export function descendants(node: Node | null | undefined, ...types: string[]): Node[] {
  return (node?.descendantsOfType(types) ?? []).filter((found) => found !== null);
}

export function isField(parent: Node | null, name: string, node: Node): boolean {
  return field(parent, name)?.id === node.id;
}

/** The place of `node` among the named children of `parent`. */
export function position(parent: Node | null, node: Node): number {
  return children(parent).findIndex((sibling) => sibling.id === node.id);
}

/** The nearest node around `node` that has one of `types`. */
export function enclosing(node: Node, ...types: string[]): Node | null {
  let around = node.parent;
  while (around && !types.includes(around.type)) around = around.parent;
  return around;
}

export function unquoted(node: Node): string {
  return node.text.slice(1, -1);
}

export function words(list: string): Set<string> {
  return new Set(list.trim().split(/\s+/));
}

/** A table that gives the same value for each of the node types in `types`. */
export function each<T>(types: string, value: T): Record<string, T> {
  return Object.fromEntries([...words(types)].map((type) => [type, value]));
}

function withoutTypeArguments(language: Language, node: Node): Node {
  return language.generics?.has(node.type) ? (node.firstNamedChild ?? node) : node;
}

/** The receiver and the name of a node that `language.members` lists. */
export function accessParts(language: Language, node: Node | null): [Node | null, Node | null] | null {
  const [receiver, name] = (node && language.members[node.type]) ?? [];
  if (!node || receiver === undefined || name === undefined) return null;
  return name ? [field(node, receiver), field(node, name)] : [node.firstNamedChild, node.lastNamedChild];
}

/** The callee of a call node. Where one node is both a member access and a call, it is its own callee. */
export function calleeOf(language: Language, node: Node | null): Node | null {
  const name = node ? language.calls[node.type] : undefined;
  if (!node || name === undefined) return null;
  if (language.members[node.type]) return node;
  return name ? field(node, name) : node.firstNamedChild;
}

function nameOf(language: Language, node: Node): Expr {
  return named(node.text, node, node.type === "type_identifier" ? "type" : language.only?.(node));
}

/** The member that a node of `language.members` names. Some grammars use such a node with no receiver as well. */
function accessOf(language: Language, node: Node, [receiver, written]: readonly [Node | null, Node | null]): Expr {
  if (!written) return call(receiver);
  const name = withoutTypeArguments(language, written);
  if (receiver) return member(receiver, name.text);
  return named(name.text, name, language.calls[node.type] ? "function" : undefined);
}

/** Translates one syntax node to an expression. Its operands may still be nodes. */
export function expressionOf(language: Language, node: Node): Expr {
  const { type } = node;
  const special = language.expressions[type];
  if (special) return special(node);
  if (language.identifiers.has(type)) return nameOf(language, node);
  const [access, callee] = [accessParts(language, node), calleeOf(language, node)];
  if (access) return callee ? call(accessOf(language, node, access)) : accessOf(language, node, access);
  if (callee) return call(callee);
  if (language.generics?.has(type)) return [node.firstNamedChild, containerOf(children(node.lastNamedChild))];
  return language.transparent.has(type) ? children(node) : null;
}

export interface Reference {
  expr: Expr;
  /** The name with its receiver and its type arguments. */
  whole: Node;
  /** The call that it is the callee of. */
  call: Node | null;
}

/** What the name at `leaf` refers to. Null for a word in a comment or a string, and mostly for a name being declared. */
export function referenceAt(language: Language, leaf: Node, isDeclared: boolean): Reference | null {
  let [whole, parent] = [leaf, leaf.parent];
  const special = parent ? language.references?.[parent.type]?.(leaf, parent) : undefined;
  if (special !== undefined) return special && { expr: special, whole, call: null };
  if (isDeclared || !language.identifiers.has(leaf.type)) return null;

  const passTypeArguments = (): void => {
    if (parent && withoutTypeArguments(language, parent).id === whole.id) [whole, parent] = [parent, parent.parent];
  };
  passTypeArguments();
  let expr = nameOf(language, leaf);
  const access = accessParts(language, parent);
  if (parent && access?.[1]?.id === whole.id) {
    expr = accessOf(language, parent, access);
    if (language.calls[parent.type]) return { expr, whole: parent, call: parent };
    [whole, parent] = [parent, parent.parent];
    passTypeArguments();
  }
  return { expr, whole, call: calleeOf(language, parent)?.id === whole.id ? parent : null };
}

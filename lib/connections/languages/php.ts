import { FOREIGN, item, member, memberPath, named, qualified, self, superOf, type Expr } from "../expr.js";
import type { Facts, Language, Node } from "../language.js";
import { child, children, descendants, each, field, isField, words } from "../syntax.js";
import { functionNamed, parameterNamed, typeNamed, untyped } from "./shapes.js";

const NAMES = ["name", "qualified_name"];

function namespaceOf(node: Node): Facts {
  const called = field(node, "name")?.text.replaceAll("\\", ".") ?? "";
  return { kind: "namespace", called, place: field(node, "body") ? undefined : "file" };
}

function usesOf(node: Node): Facts[] {
  const prefix = child(node, "namespace_name")?.text ?? "";
  return descendants(node, "namespace_use_clause").map((clause) => {
    const path = child(clause, ...NAMES);
    const last = descendants(path, "name").at(-1);
    return {
      kind: "import",
      name: field(clause, "alias") ?? last,
      original: last?.text,
      type: qualified(`${prefix}\\${path?.text}`),
    };
  });
}

function typeOf(node: Node): Facts {
  const clauses = [
    ...children(node, "base_clause", "class_interface_clause"),
    ...children(field(node, "body"), "use_declaration"),
  ];
  return typeNamed(
    node,
    clauses.flatMap((clause) => children(clause, ...NAMES)),
    node.type === "interface_declaration",
  );
}

function methodOf(node: Node): Facts {
  return { ...functionNamed(node, "return_type"), constructs: field(node, "name")?.text === "__construct" };
}

/** A property is declared with a `$` and used without it. */
function property(name: Node | null, type: Expr, body?: Node | null): Facts {
  return { kind: "variable", name, called: name?.text.slice(1), type, body };
}

/** The first class in a `@var` or `@return` tag, since older code has its types there. */
function documented(node: Node | null, tag: string): Expr {
  const comment = node?.previousNamedSibling;
  const name =
    comment?.type === "comment"
      ? new RegExp(`@${tag}\\s+(?:null\\||\\?)?([A-Z]\\w*)(?![\\w\\\\[<])`).exec(comment.text)?.[1]
      : undefined;
  return comment && name ? named(name, comment, "type") : null;
}

function assignmentOf(node: Node): Facts | null {
  const [left, value] = [field(node, "left"), field(node, "right")];
  return left?.type === "variable_name"
    ? { kind: "variable", name: left, type: value, body: value, place: "local" }
    : null;
}

function qualifiedName(node: Node): Expr {
  const [first = "", ...rest] = node.text.split("\\");
  return first ? memberPath(named(first, node, "type"), rest) : qualified(node.text);
}

function bareName(node: Node): Expr {
  return /^(self|static)$/.test(node.text)
    ? self(node)
    : named(node.text, node, node.parent?.type === "function_call_expression" ? "function" : "type");
}

export const php: Language = {
  grammars: { ".php": "php" },
  declarations: {
    namespace_definition: namespaceOf,
    namespace_use_declaration: usesOf,
    ...each("class_declaration interface_declaration trait_declaration enum_declaration anonymous_class", typeOf),
    ...each("function_definition method_declaration anonymous_function arrow_function", (node: Node): Facts => {
      const facts = methodOf(node);
      return { ...facts, result: facts.result ?? (() => documented(node, "return")) };
    }),
    ...each("simple_parameter variadic_parameter catch_clause", parameterNamed),
    property_promotion_parameter: (node) => [
      parameterNamed(node),
      { ...property(field(node, "name"), field(node, "type")), place: "field" },
    ],
    property_element: (node) =>
      property(
        field(node, "name"),
        field(node.parent, "type") ?? (() => documented(node.parent, "var")),
        field(node, "default_value"),
      ),
    ...each("const_element enum_case", (node: Node): Facts => ({
      kind: "variable",
      name: child(node, "name"),
      body: children(node)[1],
    })),
    assignment_expression: assignmentOf,
    foreach_statement: (node) => [{ kind: "block" }, ...untyped(descendants(children(node)[1], "variable_name"))],
  },
  identifiers: ["name"],
  members: {
    ...each(
      "member_access_expression member_call_expression nullsafe_member_access_expression nullsafe_member_call_expression",
      ["object", "name"] as const,
    ),
    scoped_call_expression: ["scope", "name"],
    class_constant_access_expression: ["", ""],
  },
  calls: {
    ...each("member_call_expression nullsafe_member_call_expression scoped_call_expression", "name"),
    function_call_expression: "function",
    object_creation_expression: "",
  },
  transparent: words(
    "named_type optional_type union_type intersection_type type_list parenthesized_expression clone_expression",
  ),
  expressions: {
    name: bareName,
    qualified_name: qualifiedName,
    variable_name: (node) => (node.text === "$this" ? self(node) : named(node.text, node, "value")),
    relative_scope: (node) => (node.text === "parent" ? superOf(node) : self(node)),
    scoped_property_access_expression: (node) => member(field(node, "scope"), field(node, "name")?.text.slice(1) ?? ""),
    subscript_expression: (node) => item(node.firstNamedChild),
    primitive_type: (node) => (/^(mixed|object|array|iterable)$/.test(node.text) ? null : FOREIGN),
  },
  references: {
    qualified_name: (_, parent) => qualifiedName(parent),
    ...each("namespace_name variable_name", () => null),
    argument: (leaf, parent) => (isField(parent, "name", leaf) ? null : undefined),
  },
  builtIns: new Set(
    words("count current format get getCode getIterator getMessage getName has key next offsetGet set __toString"),
  ),
  homes: (_namespace, name, _from, files) => files.named(`${name}.php`),
  ambient: () => [""],
};

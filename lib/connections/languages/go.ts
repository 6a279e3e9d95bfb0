import { posix } from "node:path";
import { groupBy, unique } from "../../support/collections.js";
import { foldersAbove } from "../../support/file-paths.js";
import { call, containerOf, FOREIGN, item, member, moduleAt, tupleOf, type Expr } from "../parse/expr.js";
import type { Facts, Language, Module, Node, SideFiles } from "../parse/language.js";
import { child, children, each, field, fields, isField, unquoted, words } from "../parse/syntax.js";
import { wordsIn } from "../parse/words.js";
import { functionNamed, typeNamed, typeParameter, variable } from "./common.js";

/** A package is a folder. The slash keeps the root's name from being empty. */
function packageAt(folder: string): string {
  return `/${folder}`;
}

/** The tests in `package a_test` are a package of their own, beside `a`. */
const EXTERNAL_TESTS = " tests";

function packageOf(node: Node, path: string): Facts | null {
  if (!path.endsWith("_test.go") || !node.text.endsWith("_test")) return null;
  return { kind: "namespace", called: packageAt(posix.dirname(path)) + EXTERNAL_TESTS, place: "file" };
}

const isVisibleFrom = (from: string, path: string): boolean => !path.endsWith("_test.go") || from.endsWith("_test.go");

function importOf(node: Node): Facts | null {
  const [path, alias] = [field(node, "path"), field(node, "name")];
  if (!path) return null;
  const type = moduleAt(unquoted(path), path);
  if (alias?.type === "dot") return { kind: "wildcard", place: "local", type };
  const usualName = posix.basename(unquoted(path).replace(/[/.]v\d+$/, "")).replace(/^go-|-/g, "");
  return { kind: "import", called: alias?.text ?? usualName, type };
}

function embeddedIn(type: Node | null): Node[] {
  const members = children(child(type, "field_declaration_list") ?? type, "field_declaration", "type_elem");
  return members
    .filter((entry) => !field(entry, "name"))
    .flatMap((entry) => field(entry, "type") ?? entry.firstNamedChild ?? []);
}

function typeOf(node: Node): Facts {
  const type = field(node, "type");
  const hasMembers = type?.type === "struct_type" || type?.type === "interface_type";
  return hasMembers ? typeNamed(node, embeddedIn(type), type.type === "interface_type") : { ...typeNamed(node), type };
}

function functionOf(node: Node): Facts {
  const receiver = field(child(field(node, "receiver"), "parameter_declaration"), "type");
  return { ...functionNamed(node, "result"), owner: receiver ?? undefined };
}

/** The value of one of `count` variables. A single call gives them its results. */
function valueAt(values: readonly Node[], index: number, count: number): Expr {
  return count > values.length && values[0]?.type === "call_expression" ? item(values[0], index) : values[index];
}

function resultsOf(list: Node): Expr {
  const types = children(list).flatMap((result) => {
    const [type, names] = [field(result, "type"), fields(result, "name")];
    return names.length > 0 ? names.map(() => type) : [type];
  });
  return types.length > 1 ? tupleOf(types) : types;
}

/** An embedded type is also a field of its own name. */
function embeddedField(node: Node): Facts {
  const type = field(node, "type");
  return { kind: "variable", called: type?.text.replace(/\[.*/s, "").split(".").at(-1), type };
}

/** The `v` of `switch v := x.(type)`, which has another type in each case. */
function switchVariable(statement: Node | null, type: Expr): Facts[] {
  return children(field(statement, "alias")).map((name) => variable(name, type));
}

function variablesOf(node: Node): Facts[] {
  const values = children(field(node, "value"));
  const names = fields(node, "name");
  return names.map((name, index) => {
    const type = field(node, "type") ?? valueAt(values, index, names.length);
    // The blank identifier declares nothing.
    return variable(name.text === "_" ? null : name, type, values[0]);
  });
}

function parametersOf(node: Node): Facts[] {
  const place = node.parent && isField(node.parent.parent, "parameters", node.parent) ? "parameter" : undefined;
  const declared = variablesOf(node);
  return (declared.length > 0 ? declared : [{ kind: "variable" } as const]).map((facts) => ({ ...facts, place }));
}

function shortVariables(node: Node): Facts[] {
  const body = field(node, "right");
  const values = children(body);
  return children(field(node, "left")).map((name, index, { length }) =>
    variable(name, valueAt(values, index, length), body),
  );
}

/** The type of `T{…}`, and of the `{…}` inside a list of T. */
function literalType(value: Node | null | undefined): Expr {
  const around = value?.parent;
  if (around?.type === "composite_literal") return field(around, "type");
  const list = around?.parent?.type === "keyed_element" ? around.parent.parent : around?.parent;
  return list ? item(literalType(list)) : null;
}

/** The key in `T{Key: 1}` is a field, but that of a map is a value. */
function keyOf(leaf: Node, element: Node): Expr {
  const pair = element.parent;
  if (pair?.type !== "keyed_element" || pair.firstNamedChild?.id !== element.id) return undefined;
  const isMap = field(pair.parent?.parent, "type")?.type === "map_type";
  return isMap ? undefined : member(literalType(pair.parent), leaf.text);
}

function resolve(specifier: string, from: string, files: SideFiles): Module | null {
  const inside = (goMod: string): Module | null => {
    const name = /^module\s+"?([^\s"]+)/m.exec(files.text(goMod) ?? "")?.[1];
    if (!name || !`${specifier}/`.startsWith(`${name}/`)) return null;
    return { namespace: packageAt(posix.join(goMod, "..", specifier.slice(name.length))) };
  };
  const own = foldersAbove(from).map((folder) => posix.join(folder, "go.mod"));
  const goMods = [...own.filter((path) => files.named("go.mod").includes(path)), ...files.named("go.mod")];
  return goMods.map(inside).find((module) => module !== null) ?? null;
}

/** The start of a top-level declaration, up to its names, or a whole group like `const (…)`. */
const TOP_LEVEL = /^(?:func (?:\([^)]*\) )?|type |var |const )(?:\(\s[^]*?\n\)|[^\s([]+(?:, [^\s,]+)*)/gm;

/** A few more words than the names that a file declares at its top level, methods included. */
function declaredWords(text: string): string[] {
  return (text.match(TOP_LEVEL) ?? []).flatMap((found) => wordsIn(found.replace(/^func \([^)]*\)|(=|\/\/).*/g, "")));
}

/** The package's files that seem to declare `name`. Most files only use a name, and parsing them all would be slow. */
function candidateFiles(namespace: string, name: string, from: string, files: SideFiles): string[] {
  const folder = namespace.slice(1).replace(EXTERNAL_TESTS, "");
  const withTests = from.endsWith("_test.go");
  const byWord = files.cached(`package ${withTests} ${folder}`, () => {
    const paths = files.inFolder(folder).filter((path) => path.endsWith(".go") && isVisibleFrom(from, path));
    const declared = paths.flatMap((path) =>
      files.cached(`words ${path}`, () =>
        unique(declaredWords(files.text(path) ?? "")).map((word) => ({ word, path })),
      ),
    );
    return groupBy(declared, ({ word }) => word);
  });
  return byWord.get(name)?.map(({ path }) => path) ?? [];
}

export const go: Language = {
  grammars: { ".go": "go" },
  bodyOpeners: /^func .*[^\n(] \{$/gm,
  declarations: {
    package_clause: packageOf,
    import_spec: importOf,
    ...each("type_spec type_alias", typeOf),
    struct_type: (node) => (node.parent?.type === "type_spec" ? null : { kind: "type" }),
    type_parameter_declaration: (node) => typeParameter(field(node, "name")),
    ...each("function_declaration method_declaration method_elem func_literal function_type", functionOf),
    ...each("parameter_declaration variadic_parameter_declaration", parametersOf),
    ...each("var_spec const_spec", variablesOf),
    field_declaration: (node) => (field(node, "name") ? variablesOf(node) : embeddedField(node)),
    default_case: (node) => [{ kind: "block" }, ...switchVariable(node.parent, null)],
    type_case: (node) => [{ kind: "block" }, ...switchVariable(node.parent, fields(node, "type"))],
    short_var_declaration: shortVariables,
    range_clause: (node) =>
      children(field(node, "left")).map((name, index) => variable(name, index ? item(field(node, "right")) : null)),
  },
  identifiers: words("identifier type_identifier field_identifier package_identifier"),
  members: { selector_expression: ["operand", "field"], qualified_type: ["package", "name"] },
  calls: { call_expression: "function" },
  generics: words("generic_type"),
  transparent: words("pointer_type parenthesized_expression unary_expression type_elem"),
  expressions: {
    ...each("composite_literal type_assertion_expression type_conversion_expression", (node: Node) =>
      field(node, "type"),
    ),
    parameter_list: resultsOf,
    expression_list: (node) => node.firstNamedChild,
    ...each("slice_type array_type map_type channel_type", (node: Node) => [FOREIGN, containerOf(node.lastNamedChild)]),
    index_expression: (node) => item(field(node, "operand")),
    call_expression: (node) => {
      const callee = field(node, "function");
      return /^(new|make|append)$/.test(callee?.text ?? "") ? field(node, "arguments")?.firstNamedChild : call(callee);
    },
  },
  references: { literal_element: keyOf, package_clause: () => null },
  builtIns: words("Add Close Done Err Error Get Len Lock Name Read Reset Run ServeHTTP Set String Unlock Wait Write"),
  testNames: /^(Test(?!Main$)|Benchmark|Fuzz|Example)(?![a-z])/,
  testCalls: /\b\w+\.Run\(["`]|\b(?:Describe|Context|It)\(/g,
  structural: true,
  resolve,
  namespaceOf: (path) => packageAt(posix.dirname(path)),
  candidateFiles,
  visible: (from, declaring) => declaring.filter((path) => isVisibleFrom(from, path)),
};

import { posix } from "node:path";
import { foldersAbove } from "../../support/file-paths.js";
import { call, containerOf, FOREIGN, item, member, moduleAt, named, self, superOf, type Expr } from "../parse/expr.js";
import type { Facts, Language, Module, Node, SideFiles } from "../parse/language.js";
import { child, children, descendants, each, field, fields, isField, unquoted, words } from "../parse/syntax.js";
import { nearest } from "../resolve/nearest-paths.js";
import { functionNamed, typeNamed, variable } from "./common.js";

const INIT = "__init__.py";

/** These generic types are the same as their arguments. Any other generic type is a container of them. */
const SAME_AS_ARGUMENTS = /(^|\.)(Optional|Union|Annotated|ClassVar|Final|Type|type)$/;

function parametersOf(node: Node): Facts[] {
  const around = node.parent?.type === "decorated_definition" ? node.parent.parent : node.parent;
  const isMethod = around?.parent?.type === "class_definition";
  return children(field(node, "parameters")).map((parameter, index): Facts => {
    const name = descendants(parameter, "identifier")[0];
    if (isMethod && index === 0 && /^(self|cls)$/.test(name?.text ?? "")) return variable(name, self(node));
    return variable(name, field(parameter, "type"), null, "parameter");
  });
}

function functionOf(node: Node): Facts[] {
  const isConstructor = field(node, "name")?.text === "__init__";
  return [{ ...functionNamed(node, "return_type"), isConstructor }, ...parametersOf(node)];
}

function assigned(target: Node | null, type: Expr, body?: Node | null): Facts[] {
  if (target?.type === "identifier") return [variable(target, type, body)];
  if (target?.type === "attribute") {
    const isOwn = field(target, "object")?.text === "self";
    return isOwn ? [variable(field(target, "attribute"), type, body, "field")] : [];
  }
  return target?.type === "subscript" ? [] : children(target).flatMap((part) => assigned(part, null, body));
}

/** `import a.b` binds `a`; `import a.b as c` binds `c` to `a.b`. */
function plainImports(node: Node): Facts[] {
  return fields(node, "name").map((imported) => {
    const [path, alias] = [field(imported, "name") ?? imported, field(imported, "alias")];
    const [source, first] = [moduleAt(path.text, path), path.firstNamedChild];
    return { kind: "import", name: alias ?? first, source, type: alias ? source : moduleAt(first?.text ?? "", path) };
  });
}

function fromImports(node: Node, path: string): Facts[] {
  const module = field(node, "module_name") ?? node;
  const source = moduleAt(module.text, module);
  if (child(node, "wildcard_import")) return [{ kind: "wildcard", source, type: source }];
  const place = path.endsWith(INIT) ? "public" : undefined;
  return fields(node, "name").map((imported) => {
    const written = (field(imported, "name") ?? imported).firstNamedChild;
    const original = written?.text ?? "";
    const name = field(imported, "alias") ?? written;
    return { kind: "import", name, original, source, place, type: member(source, original) };
  });
}

function subscripted(base: Node | null, given: Node[]): Expr {
  return SAME_AS_ARGUMENTS.test(base?.text ?? "") ? given : [item(base), containerOf(given)];
}

/** A package may have no `__init__.py`, and is still known by that path. */
function moduleIn(base: string, files: SideFiles): Module | null {
  const siblings = files.inFolder(posix.dirname(base));
  const path = [`${base}.py`, `${base}.pyi`].find((candidate) => siblings.includes(candidate));
  if (path) return { path };
  return files.inFolder(base).some((inner) => inner.endsWith(".py")) ? { path: posix.join(base, INIT) } : null;
}

/** An absolute import starts at a folder that is not a package: one above the importer, or another project's root. */
function resolve(specifier: string, from: string, files: SideFiles): Module | null {
  const [, dots = "", dotted = ""] = /^(\.*)(.*)$/s.exec(specifier) ?? [];
  const relative = dotted.replaceAll(".", "/");
  if (dots) return moduleIn(posix.join(from, "../".repeat(dots.length), relative).replace(/\/$/, ""), files);

  const isPackage = (folder: string): boolean => files.inFolder(folder).includes(posix.join(folder, INIT));
  const top = `/${relative.split("/")[0]}/${INIT}`;
  const packages = files.named(INIT).filter((path) => path.endsWith(top));
  const others = packages.map((path) => path.slice(0, -top.length)).filter((root) => !isPackage(root));
  const above = foldersAbove(from).filter((folder) => folder === "." || !isPackage(folder));
  const roots = [...above, "src", ...nearest(from, others)];
  return roots.map((root) => moduleIn(posix.join(root, relative), files)).find((module) => module !== null) ?? null;
}

export const python: Language = {
  grammars: each(".py .pyi", "python"),
  declarations: {
    import_statement: plainImports,
    import_from_statement: fromImports,
    class_definition: (node) => {
      const bases = children(field(node, "superclasses")).filter(({ type }) => type !== "keyword_argument");
      return typeNamed(node, bases);
    },
    ...each("function_definition lambda", functionOf),
    assignment: (node) =>
      assigned(field(node, "left"), field(node, "type") ?? field(node, "right"), field(node, "right")),
    ...each("for_statement for_in_clause", (node: Node) => assigned(field(node, "left"), item(field(node, "right")))),
    as_pattern: (node) => assigned(field(node, "alias")?.firstNamedChild ?? null, node.firstNamedChild),
  },
  identifiers: words("identifier"),
  members: { attribute: ["object", "attribute"], member_type: ["", ""] },
  calls: { call: "function" },
  transparent: words("type parenthesized_expression boolean_operator binary_operator union_type"),
  expressions: {
    call: (node) => (field(node, "function")?.text === "super" ? superOf(node) : call(field(node, "function"))),
    await: (node) => node.firstNamedChild,
    conditional_expression: (node) => [node.firstNamedChild, node.lastNamedChild],
    subscript: (node) => subscripted(field(node, "value"), fields(node, "subscript")),
    generic_type: (node) => subscripted(node.firstNamedChild, children(node.lastNamedChild)),
    // A type may be written as a string.
    string: (node) => (node.parent?.type === "type" ? named(unquoted(node), node) : FOREIGN),
    ...each("list set list_comprehension", (node: Node) => [FOREIGN, containerOf(node.firstNamedChild)]),
    ...each("dictionary integer float", () => FOREIGN),
  },
  references: { keyword_argument: (leaf, parent) => (isField(parent, "name", leaf) ? null : undefined) },
  builtIns:
    words(`add append clear close copy count decode encode endswith extend find format get index insert items join keys
    lower name open pop read remove replace setdefault sort split startswith strip update upper values write
    __call__ __enter__ __eq__ __exit__ __getitem__ __init__ __iter__ __len__ __name__ __repr__ __str__ add_argument`),
  resolve,
  submodule: (path, name, files) => (path.endsWith(INIT) ? moduleIn(posix.join(path, "..", name), files) : null),
  mayRename: (text, name) => text.includes(` as ${name}`),
};

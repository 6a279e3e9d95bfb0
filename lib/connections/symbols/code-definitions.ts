// Picks the declarations of a file that a reader would name: functions, types, their members, top-level variables and
// tests. What is declared inside a function or a test is part of it.

import { isTest } from "../../diff/file-kinds.js";
import { groupBy } from "../../support/collections.js";
import { oneLine } from "../../support/text.js";
import type { TextSpan } from "../parse/lines.js";
import type { CodeDeclaration, ParsedFile } from "../parse/parsed-file.js";
import { field } from "../parse/syntax.js";
import { wordOf } from "../parse/words.js";
import type { SymbolKind } from "../types.js";
import { CodeExtents, type Extent } from "./code-extents.js";
import { familyOf, isTestKind, type Definition, type NewDefinition, type SymbolSource } from "./definition.js";
import { findTestCalls, type TestCall } from "./test-calls.js";

/** The nodes that declare a type parameter, or the variable of a loop or a handler. */
const INCIDENTAL = /type_parameter|^(mapped_type_clause|conditional_type|for_|catch_|as_pattern|declaration_)/;
/** The nodes in which a type with no name gives its members to the named type around it. */
const NAMES_ITS_TYPE = /^(type_alias_declaration|intersection_type|type_definition)$/;

const TYPE_KEYWORD = /\b(class|interface|struct|enum|trait|module)\b/;
const TEST_DECORATOR = /(@|\[)([\w:.]*(Test|::test)|test|rstest|Fact|Theory|TestMethod|TestCase)\b|^\w*TEST\w*\(/;

function isFunction({ kind, value }: CodeDeclaration): boolean {
  return kind === "function" || value?.kind === "function";
}

function isSymbol(declaration: CodeDeclaration, parent: Definition | undefined): boolean {
  const { kind, facts, scope, node, file, name } = declaration;
  if (!scope || (kind !== "function" && kind !== "type" && kind !== "variable")) return false;
  if (parent && (familyOf(parent) === "function" || isTestKind(parent.kind))) return false;
  if (/parameter|rest|field/.test(facts.place ?? "") || INCIDENTAL.test(node.type)) return false;
  if (facts.prototype && file.byName.get(name)?.some((other) => other.scope === scope && !other.facts.prototype))
    return false;
  if (!parent)
    return kind !== "variable" || isFunction(declaration) || scope.kind === "namespace" || declaration.isOutsideOwner;

  if (parent.signatures.some(({ end }) => declaration.start < end) || scope.kind === "function") return false;
  const [around] = parent.declarations;
  if (around?.kind === "variable") return scope === around.value && isFunction(declaration);
  if (scope.kind !== "type") return kind === "function" || around?.facts.flat === true;
  return scope.name !== "" || NAMES_ITS_TYPE.test(scope.node.parent?.type ?? "");
}

/** Where the signature ends and the body or the value starts. */
function bodyStart(declaration: CodeDeclaration, code: string): number {
  const { kind, facts, value, node, end } = declaration;
  if (kind !== "type") return (value?.kind === "function" ? value.facts.body : facts.body)?.startIndex ?? end;
  const body = field(node, "body");
  if (body) return body.startIndex;
  const from = (field(node, "value") ?? field(node, "type") ?? node).startIndex;
  const brace = code.slice(from, end).indexOf("{");
  return brace === -1 ? end : from + brace;
}

function kindOf(declaration: CodeDeclaration, isMember: boolean, signature: string): SymbolKind {
  const { kind, facts, name, node } = declaration;
  if (kind === "type") return (TYPE_KEYWORD.exec(signature.split(/["'=]/)[0] ?? "")?.[0] ?? "type") as SymbolKind;
  if (isFunction(declaration)) return facts.isConstructor ? "constructor" : isMember ? "method" : "function";
  if (/^(const_|preproc_|enum)/.test(node.type) || /^[A-Z][A-Z\d]*(_[A-Z\d]+)+$|^[A-Z]{4,}$/.test(name))
    return "constant";
  return isMember ? "field" : "variable";
}

class DefinitionReader {
  private readonly extents: CodeExtents;
  private readonly source: SymbolSource;
  private readonly isTestFile: boolean;
  /** Rust keeps its tests in a module of the file that they test. */
  private readonly testModules: CodeDeclaration[];
  /** The definitions around the current place, outermost first. */
  private readonly open: Definition[] = [];
  private lastAtTop: Definition | undefined;

  constructor(
    private readonly file: ParsedFile,
    text: string,
  ) {
    this.extents = new CodeExtents(file, text);
    this.source = this.extents.source;
    this.isTestFile = isTest(file.path);
    this.testModules = file.declarations.filter(
      (found) =>
        found.kind === "namespace" &&
        text.slice(this.extents.around(found, 0).start, found.start).includes("cfg(test)"),
    );
  }

  read(): SymbolSource {
    const { declarations } = this.file;
    const mayHaveTests = this.isTestFile || this.testModules.length > 0;
    const testCalls = mayHaveTests ? findTestCalls(this.file).filter((call) => this.isInTests(call)) : [];
    const variables = groupBy(
      declarations.filter(({ kind }) => kind === "variable"),
      ({ node }) => node.id,
    );
    const sharesNode = ({ kind, node }: CodeDeclaration): boolean =>
      kind === "variable" && (node.type === "enum_body" || (variables.get(node.id)?.length ?? 0) > 1);
    for (const found of [...testCalls, ...declarations].sort((a, b) => a.start - b.start)) {
      while ((this.open.at(-1)?.end ?? Infinity) <= found.start) this.open.pop();
      if ("title" in found) this.addTestCall(found);
      else this.addDeclaration(found, sharesNode(found));
    }
    return this.source;
  }

  private addTestCall(call: TestCall): void {
    const parent = this.open.at(-1) ?? null;
    const { kind, title, titleSpan } = call;
    this.push({ ...this.extentOf(call), kind, ownName: oneLine(title), nameSpan: titleSpan, parent, isTest: true });
  }

  /** `sharesNode` is true for one of several variables in a statement, like `a` in `var a, b int`. */
  private addDeclaration(declaration: CodeDeclaration, sharesNode: boolean): void {
    const parent = this.open.at(-1);
    const { facts, node, kind, name } = declaration;
    if (!(name ? wordOf(name) : kind === "function") || !isSymbol(declaration, parent)) return;
    const ownName = name || this.file.language.labelOf?.(node);
    if (!ownName) return;

    const { code } = this.source;
    const nameSpan = {
      start: facts.name?.startIndex ?? declaration.start,
      end: facts.name?.endIndex ?? declaration.start,
    };
    const written = sharesNode
      ? { start: nameSpan.start, end: Math.max(nameSpan.end, facts.body?.endIndex ?? 0) }
      : declaration;
    const extent = this.extentOf(written);
    const signature = {
      start: this.extents.afterDecorators(extent.start),
      end: Math.min(bodyStart(declaration, code), extent.end),
    };
    if (this.joinsPrevious(declaration, extent, signature)) return;

    // `io::Error` and `std::io::Error` are one owner.
    const outerName = declaration.qualifiedName.slice(0, -name.length - 1).replace(/^([a-z_]\w*\.)+(?=[A-Z])/, "");
    const owner = parent?.name ?? (declaration.owner && name && outerName ? outerName : null);
    const plainKind = kindOf(declaration, owner !== null, code.slice(signature.start, signature.end));
    const isTestCase =
      (plainKind === "function" || plainKind === "method") &&
      ((this.isTestFile && this.file.language.testNames?.test(ownName) === true) ||
        TEST_DECORATOR.test(code.slice(extent.start, name ? nameSpan.start : signature.end)));
    this.push(
      {
        start: extent.start,
        end: extent.end,
        commentStart: extent.commentStart,
        kind: isTestCase ? "test" : plainKind,
        ownName,
        owner,
        nameSpan,
        parent: parent ?? null,
        signatures: [signature],
        declarations: [declaration],
        isTest: this.isInTests(extent) || isTestCase,
      },
      !sharesNode,
    );
  }

  /** Neighbours of one name are one symbol, like a getter and a setter, unless the language has true overloads. */
  private joinsPrevious(declaration: CodeDeclaration, extent: TextSpan, signature: TextSpan): boolean {
    const previous = this.previous();
    const [first] = previous?.declarations ?? [];
    if (!previous || !first?.name || this.file.language.overloads) return false;
    if (first.scope !== declaration.scope || first.qualifiedName !== declaration.qualifiedName) return false;
    if (first.kind !== declaration.kind || /\w/.test(this.source.code.slice(previous.end, extent.start))) return false;
    previous.end = extent.end;
    previous.signatures.push(signature);
    previous.declarations.push(declaration);
    this.open.push(previous);
    return true;
  }

  private isInTests(span: TextSpan): boolean {
    return this.isTestFile || this.testModules.some(({ start, end }) => start < span.end && span.start < end);
  }

  /** The last definition at the current depth. */
  private previous(): Definition | undefined {
    const parent = this.open.at(-1);
    return parent ? parent.children.at(-1) : this.lastAtTop;
  }

  private extentOf(span: TextSpan): Extent {
    const parent = this.open.at(-1);
    const parentHead = parent && Math.min(parent.nameSpan.end, parent.signatures[0]?.end ?? Infinity);
    return this.extents.around(span, this.previous()?.end ?? parentHead ?? 0);
  }

  private push(given: NewDefinition, mayHaveMembers = true): void {
    const definition = this.source.add(given);
    if (!definition.parent) this.lastAtTop = definition;
    if (mayHaveMembers) this.open.push(definition);
  }
}

/** `text` is the file as it is written. `file.text` may have parts blanked out. */
export function codeDefinitions(file: ParsedFile, text: string): SymbolSource {
  return new DefinitionReader(file, text).read();
}

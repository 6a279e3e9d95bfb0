import { range } from "../../support/collections.js";
import type { Scope } from "../types.js";
import { CONSTRUCTOR, type Expr } from "./expr.js";
import type { DeclarationKind, Facts, Language, Node } from "./language.js";
import type { TextSpan } from "./lines.js";
import type { ParsedText } from "./parser.js";
import { descendants, words } from "./syntax.js";

const SCOPES: readonly DeclarationKind[] = ["namespace", "type", "function", "block"];

/** Most declarations are no scope, and so hold nothing. They share these, to save memory. */
const NO_MEMBERS = new Map<string, CodeDeclaration[]>();
const NOTHING: CodeDeclaration[] = [];

export class CodeDeclaration {
  readonly kind: DeclarationKind;
  /** Empty for a lambda, an object literal or a file. */
  readonly name: string;
  readonly start: number;
  readonly end: number;
  readonly owner: Expr;
  readonly isInFunction: boolean;
  /** What is declared directly inside: the members of a type, the variables of a function. */
  readonly members: Map<string, CodeDeclaration[]>;
  readonly parameters: CodeDeclaration[];
  readonly wildcards: CodeDeclaration[];
  readonly innerScopes: CodeDeclaration[];
  /** The lambda or object literal that is a variable's value. */
  value: CodeDeclaration | null = null;

  constructor(
    readonly file: ParsedFile,
    readonly node: Node,
    readonly facts: Facts,
    /** The scope that it belongs to. Null for the file itself. */
    readonly scope: CodeDeclaration | null,
    /** The nearest declaration around it, which unlike its scope may be a variable. */
    readonly container: CodeDeclaration | null,
  ) {
    this.kind = facts.kind;
    this.name = facts.called ?? (facts.name ? file.textOf(facts.name) : "");
    this.start = scope ? node.startIndex : 0;
    this.end = scope ? node.endIndex : Infinity;
    this.isInFunction = scope !== null && (scope.kind === "function" || scope.isInFunction);
    const isScope = SCOPES.includes(this.kind);
    this.members = isScope ? new Map<string, CodeDeclaration[]>() : NO_MEMBERS;
    this.parameters = isScope ? [] : NOTHING;
    this.wildcards = isScope ? [] : NOTHING;
    this.innerScopes = isScope ? [] : NOTHING;
    this.owner = facts.owner ?? (scope?.kind === "block" && facts.place !== "local" ? scope.owner : undefined);
  }

  /** The line of its name. */
  get line(): number {
    return this.file.syntax.lines.lineAt((this.facts.name ?? this.node).startIndex);
  }

  get firstLine(): number {
    return this.file.syntax.lines.lineAt((this.facts.decorated ?? this.node).startIndex);
  }

  get lastLine(): number {
    return this.file.syntax.lines.lineAt(Math.max(this.end - 1, this.start));
  }

  /** Its name, qualified by the declarations around it, as in "Router.add". */
  get qualifiedName(): string {
    const around = this.container?.kind === "namespace" ? "" : this.container?.qualifiedName;
    return dotted(around, this.ownerName, this.name);
  }

  /** Its name with its namespace. */
  get fullName(): string {
    return this.scope ? dotted(this.scope.fullName, this.ownerName, this.name) : this.file.namespace;
  }

  /** For a member that is written outside its type: the type's name as it is written there. */
  private get ownerName(): string {
    const { owner } = this.facts;
    if (!owner || !("text" in owner) || this.scope?.kind === "type") return "";
    return owner.text.replace(/[<[].*|[*&\s]/gs, "").replaceAll("::", ".");
  }

  /** Whether it is a named function, method or type. A type parameter is not. */
  get isFunctionOrType(): boolean {
    const { kind, name, value, facts } = this;
    if (!name || (facts.place === "local" && !facts.body)) return false;
    return kind === "function" || kind === "type" || value?.kind === "function";
  }

  toScope(): Scope {
    return { name: this.qualifiedName, start: this.firstLine, end: this.lastLine };
  }

  get isAlias(): boolean {
    return this.kind === "alias" || this.kind === "import";
  }

  /** An import that others know as a declaration of this file, like one in Python's `__init__.py`. */
  get isDeclaringImport(): boolean {
    return this.facts.place === "public" && this.file.language.importsDeclare === true;
  }

  /** A method, or a block of methods, that is written outside its type. */
  get isOutsideOwner(): boolean {
    return Boolean(this.owner) && this.scope?.kind !== "type";
  }

  /** Whether code in another file could name it. */
  get isReachable(): boolean {
    const { scope, name, facts } = this;
    if (!scope || !name || facts.place === "local" || scope.kind === "function") return false;
    return (scope.kind !== "block" || this.isOutsideOwner) && !this.isInCallback;
  }

  /** Whether it is inside an anonymous top-level function, such as a test's callback. No other file can name it. */
  private get isInCallback(): boolean {
    const { container, name, owner } = this;
    if (!container) return false;
    return container.kind === "namespace" ? !name && !owner && this.kind !== "namespace" : container.isInCallback;
  }
}

export function dotted(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(".");
}

function append<T>(lists: Map<string, T[]>, key: string, value: T): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** Declarations nested deeper than this are data, and could overflow the stack. */
const MAX_NESTING = 40;

const ATTACHMENTS = words(
  "comment line_comment block_comment decorator attribute_item attribute_list annotation marker_annotation template_parameter_list",
);

export interface Attachment extends TextSpan {
  isComment: boolean;
}

/** What one version of a file declares and imports. */
export class ParsedFile {
  readonly text: string;
  /** The declaration of the file itself, which holds all others. */
  readonly root: CodeDeclaration;
  /** Comments and decorators. */
  readonly attachments: Attachment[] = [];
  /** In the order of the text, but those of a skipped body are added when it is parsed. */
  readonly declarations: CodeDeclaration[] = [];
  readonly byName = new Map<string, CodeDeclaration[]>();
  /** Imports and wildcards. */
  readonly imports: CodeDeclaration[] = [];
  namespace: string;
  private importLines: Set<number> | undefined;
  private readonly byNode = new Map<number, CodeDeclaration>();

  /** The bodies that the first parse skipped, in the order of the text. Each has a `root` once it is parsed. */
  private readonly skipped: (TextSpan & { owner: CodeDeclaration; root?: Node | null })[] = [];

  constructor(
    readonly path: string,
    readonly syntax: ParsedText,
    readonly language: Language,
    root: Node,
  ) {
    this.text = syntax.text;
    this.namespace = language.namespaceOf?.(path) ?? "";
    this.root = new CodeDeclaration(this, root, { kind: "namespace" }, null, null);
    this.declareAll(root, this.root);
  }

  /** Notes a body whose inside the tree lacks. False if it is no function's body after all. */
  putOff(body: TextSpan): boolean {
    const owner = this.scopeAt(body.start);
    this.skipped.push({ ...body, owner });
    return owner.kind === "function" && owner.facts.body?.startIndex === body.start && owner.end === body.end;
  }

  /** The smallest named node that holds a span. If that lies in a skipped body, the body is parsed now. */
  nodeAt(start: number, end: number): Node | null {
    const body = this.skipped.find((span) => start < span.end);
    if (!body || start <= body.start) return this.root.node.namedDescendantForIndex(start, end);
    if (body.root === undefined) {
      body.root = this.syntax.parse([body])?.rootNode ?? null;
      if (body.root) this.declareAll(body.root, body.owner);
    }
    return body.root?.namedDescendantForIndex(start, end) ?? null;
  }

  textOf(node: Node): string {
    return this.text.slice(node.startIndex, node.endIndex);
  }

  /** The scope that `node` opens. */
  openedBy(node: Node): CodeDeclaration | undefined {
    return this.byNode.get(node.id);
  }

  isImportLine(line: number): boolean {
    this.importLines ??= new Set(this.imports.flatMap(({ firstLine, lastLine }) => range(firstLine, lastLine + 1)));
    return this.importLines.has(line);
  }

  /** The innermost scope around an offset. */
  scopeAt(offset: number): CodeDeclaration {
    for (let scope = this.root; ;) {
      const inner = scope.innerScopes.findLast(({ start }) => start <= offset);
      if (!inner || inner.end <= offset) return scope;
      scope = inner;
    }
  }

  /** Declares what `root` holds, as part of `outer`. */
  private declareAll(root: Node, outer: CodeDeclaration): void {
    const { declarations } = this.language;
    const open = [outer];
    while (open[0]?.container) open.unshift(open[0].container);
    const fields: CodeDeclaration[] = [];
    for (const node of descendants(root, ...Object.keys(declarations), ...ATTACHMENTS)) {
      const { type } = node;
      if (ATTACHMENTS.has(type))
        this.attachments.push({ start: node.startIndex, end: node.endIndex, isComment: type.endsWith("comment") });
      const factsOf = declarations[type];
      const found = factsOf && node.isNamed ? factsOf(node, this.path) : null;
      if (!found) continue;
      while ((open.at(-1)?.end ?? Infinity) <= node.startIndex) open.pop();
      if (open.length > MAX_NESTING) continue;
      const declared = Array.isArray(found) ? found : [found];
      for (const facts of declared) {
        const declaration = this.declare(node, facts, open);
        if (facts.place === "field") fields.push(declaration);
        else this.register(declaration);
        const isContainer = SCOPES.includes(facts.kind) || (facts.kind === "variable" && declared.length === 1);
        if (isContainer && !facts.flat && facts.place !== "file") open.push(declaration);
      }
    }
    for (const field of fields)
      if (field.scope?.kind === "type" && !field.scope.members.has(field.name)) this.register(field);
  }

  private declare(node: Node, facts: Facts, open: readonly CodeDeclaration[]): CodeDeclaration {
    if (facts.place === "field") {
      const type = open.findLast(({ kind }) => kind === "type") ?? this.root;
      return new CodeDeclaration(this, node, facts, type, type);
    }
    const scope = open.findLast(({ kind }) => SCOPES.includes(kind)) ?? this.root;
    return new CodeDeclaration(this, node, facts, scope, open.at(-1) ?? null);
  }

  private register(declaration: CodeDeclaration): void {
    const { kind, name, facts, node, container } = declaration;
    const scope = declaration.scope ?? this.root;
    if (facts.place === "file") {
      this.namespace = name;
      return;
    }
    this.declarations.push(declaration);
    if (kind === "import" || kind === "wildcard") this.imports.push(declaration);
    if (kind === "wildcard") scope.wildcards.push(declaration);
    if (facts.place === "parameter" || facts.place === "rest") scope.parameters.push(declaration);
    if (SCOPES.includes(kind) && !facts.flat) {
      scope.innerScopes.push(declaration);
      this.byNode.set(node.id, declaration);
      if (container?.kind === "variable" && container.facts.body?.id === node.id) container.value = declaration;
    }
    if (!name) return;
    append(this.byName, name, declaration);
    // A member that is written outside its type does not belong to the scope that it is written in.
    if (!facts.owner || scope.kind === "type")
      append(scope.members, facts.isConstructor ? CONSTRUCTOR : name, declaration);
  }
}

import { LineIndex, type TextSpan } from "../parse/lines.js";
import type { CodeDeclaration, ParsedFile } from "../parse/parsed-file.js";
import type { LineRange, SymbolKind } from "../types.js";

/** One symbol in one version of a file. Its span takes in its modifiers and decorators. */
export interface Definition extends TextSpan {
  source: SymbolSource;
  kind: SymbolKind;
  /** As in "Router.add". */
  name: string;
  /** As in "add". */
  ownName: string;
  /** As in "Router". A method that is written outside its type has an owner, but no parent. */
  owner: string | null;
  /** The definition that it is written inside. */
  parent: Definition | null;
  children: Definition[];
  /** Where its own name is written. */
  nameSpan: TextSpan;
  /** Where the comment above it starts, or else `start`. */
  commentStart: number;
  /** It has several if it has several declarations, like a getter and a setter. */
  signatures: TextSpan[];
  declarations: CodeDeclaration[];
  isTest: boolean;
}

export type NewDefinition = Pick<Definition, "kind" | "ownName" | "parent" | "nameSpan" | "start" | "end"> &
  Partial<Omit<Definition, "source" | "name" | "children">>;

export const isTestKind = (kind: SymbolKind | undefined): boolean => kind === "test" || kind === "suite";

const FAMILIES: Partial<Record<SymbolKind, SymbolKind>> = {
  method: "function",
  constructor: "function",
  class: "type",
  interface: "type",
  struct: "type",
  enum: "type",
  trait: "type",
  module: "type",
  constant: "variable",
  field: "variable",
} as const;

/** A symbol can change its kind within a family, as when a function becomes a method. */
export const familyOf = ({ kind }: Definition): SymbolKind => FAMILIES[kind] ?? kind;

/** One version of a file, and the symbols that it defines. */
export class SymbolSource {
  /** In the order of the text. */
  readonly definitions: Definition[] = [];
  readonly lines: LineIndex;

  constructor(
    readonly text: string,
    /** The text with spaces in place of its comments. */
    readonly code = text,
    /** Null for a file that is not code. */
    readonly parsed: ParsedFile | null = null,
  ) {
    this.lines = parsed?.syntax.lines ?? new LineIndex(text);
  }

  add(given: NewDefinition): Definition {
    const { kind, ownName, parent, nameSpan, start, end, owner = parent?.name ?? null } = given;
    const { commentStart = start, signatures = [], declarations = [], isTest = false } = given;
    const name =
      owner === null ? ownName : `${owner}${isTestKind(kind) && !given.declarations ? " > " : "."}${ownName}`;
    const definition: Definition = {
      source: this,
      kind,
      name,
      ownName,
      owner,
      parent,
      children: [],
      nameSpan,
      start,
      end,
      commentStart,
      signatures,
      declarations,
      isTest,
    };
    this.definitions.push(definition);
    parent?.children.push(definition);
    return definition;
  }
}

/** The line of its name. */
export function lineOf({ source, nameSpan }: Definition): number {
  return source.lines.lineAt(nameSpan.start);
}

/** Its lines, with the comment above it. */
export function linesOf({ source, commentStart, end }: Definition): LineRange {
  return { start: source.lines.lineAt(commentStart), end: source.lines.lineAt(end - 1) };
}

/** The parts of its span that belong to none of its children. */
export function ownSpans({ start, end, children }: Definition): TextSpan[] {
  const starts = [start, ...children.map((child) => child.end)];
  return starts.map((from, index) => ({ start: from, end: Math.max(from, children[index]?.commentStart ?? end) }));
}

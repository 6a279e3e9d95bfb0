// A declaration's node leaves out much that a reader counts as part of it: `export const`, decorators, the comment above.

import type { TextSpan } from "../parse/lines.js";
import type { Attachment, ParsedFile } from "../parse/parsed-file.js";
import { SymbolSource, type Definition } from "./definition.js";

export type Extent = Pick<Definition, "start" | "end" | "commentStart">;

/** The offset after the last character before `offset` that is not white space. */
function skipSpaceBack(text: string, offset: number): number {
  while (offset > 0 && text.charCodeAt(offset - 1) <= 32) offset--;
  return offset;
}

function skipSpace(text: string, offset: number): number {
  while (text.charCodeAt(offset) <= 32) offset++;
  return offset;
}

/** Finds where the declarations of one file start and end. */
export class CodeExtents {
  readonly source: SymbolSource;
  private readonly byStart = new Map<number, Attachment>();
  private readonly byEnd = new Map<number, Attachment>();

  constructor(file: ParsedFile, text: string) {
    let code = "";
    for (const { start, end, isComment } of file.attachments) {
      const attachment = { start, end: skipSpaceBack(text, end), isComment };
      this.byStart.set(start, attachment);
      this.byEnd.set(attachment.end, attachment);
      if (attachment.isComment && start >= code.length)
        code += text.slice(code.length, start) + " ".repeat(attachment.end - start);
    }
    this.source = new SymbolSource(text, code + text.slice(code.length), file);
  }

  /** Widens the span of a node. It takes in nothing before `limit`, where its parent's name or its neighbour ends. */
  around(node: TextSpan, limit: number): Extent {
    const { text, code } = this.source;
    let start = this.withModifiers(node.start, limit);
    let commentStart = start;
    for (;;) {
      const above = this.byEnd.get(skipSpaceBack(text, commentStart));
      if (!above || above.start < limit) break;
      if (above.isComment) {
        const startsLine = skipSpaceBack(text, above.start) <= this.source.lines.startOfLineAt(above.start);
        if (!startsLine || /\n\s*\n/.test(text.slice(above.end, commentStart))) break;
        commentStart = above.start;
      } else commentStart = start = this.withModifiers(above.start, limit);
    }
    return { start, commentStart, end: Math.max(skipSpaceBack(code, node.end), node.start + 1) };
  }

  /** Where a declaration that starts at `offset` goes on after its decorators. */
  afterDecorators(offset: number): number {
    const decorator = this.byStart.get(offset);
    return decorator ? this.afterDecorators(skipSpace(this.source.code, decorator.end)) : offset;
  }

  /** Goes back to the start of the line. On a line with other declarations it stops at the separator after them. */
  private withModifiers(offset: number, limit: number): number {
    const { code } = this.source;
    const lineStart = this.source.lines.startOfLineAt(offset);
    if (limit <= lineStart) return Math.min(skipSpace(code, lineStart), offset);
    const separated = /^.*[{(;,:]/.exec(code.slice(limit, offset));
    return separated ? Math.min(skipSpace(code, limit + separated[0].length), offset) : offset;
  }
}

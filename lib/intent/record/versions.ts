import type { FileEdit, PatchHunk } from "../../agents/events.js";
import { diffLines } from "../../diff/blocks.js";
import { contentOfText, type FileContent } from "../../diff/content.js";
import { Hasher } from "../../support/hash.js";
import { fingerprintOf, unpack } from "../match/fingerprint.js";
import { spanAt } from "../match/spans.js";
import { EMPTY_FILE, type EditBody, type Span } from "../store/entry.js";

/** A text file as it is remembered between ingests: for each line, its fingerprint and a hash of its exact text. */
interface HashedText {
  kind: "marks";
  marks: string;
}

/** A state of a file. Null is no file. */
export type FileVersion = FileContent | HashedText | null;

const LINE_HASH_LENGTH = 12;

function lineHash(line: string): string {
  return fingerprintOf(line) + new Hasher().addText(line).short().slice(2);
}

/** The same version with none of the file's text. */
export function withoutText(version: FileVersion): FileVersion {
  return version?.kind === "text" ? { kind: "marks", marks: version.lines.map(lineHash).join("") } : version;
}

/** The fingerprints of its lines; for a file without lines, its digest. */
export function fingerprintsOf(version: NonNullable<FileVersion>): string[] {
  if (version.kind === "text") return version.lines.map(fingerprintOf);
  return version.kind === "marks"
    ? unpack(version.marks, LINE_HASH_LENGTH).map((mark) => mark.slice(0, 8))
    : [version.digest];
}

/** What turned one version into the other. Null when nothing did. */
export function bodyBetween(before: FileVersion, after: FileContent | null): EditBody | null {
  if (after === null) return before && { spans: [], deleted: true };
  if (after.kind !== "text")
    return before && "digest" in before && before.digest === after.digest ? null : { spans: [], digest: after.digest };
  if (before === null && after.lines.length === 0) return { spans: [], digest: EMPTY_FILE };

  const isHashed = before?.kind === "marks";
  const old = isHashed ? unpack(before.marks, LINE_HASH_LENGTH) : before?.kind === "text" ? before.lines : [];
  const spans = diffLines(old, isHashed ? after.lines.map(lineHash) : after.lines).map((block) => {
    const removed = old
      .slice(block.oldStart, block.oldEnd)
      .map((line) => (isHashed ? line.slice(0, 8) : fingerprintOf(line)));
    return spanAt(after.lines, block.newStart, block.newEnd, removed);
  });
  return spans.length > 0 ? { spans } : null;
}

/** A hunk has lines of context wherever the file has them, so its ends stand for the file's. */
export function bodyOfPatch(hunks: readonly PatchHunk[]): EditBody | null {
  const spans = hunks.flatMap(({ lines, newStart }): Span[] => {
    const side = (sign: string): FileContent => ({
      kind: "text",
      lines: lines.filter((line) => line.startsWith(sign) || line.startsWith(" ")).map((line) => line.slice(1)),
    });
    const offset = Math.max(newStart - 1, 0);
    return bodyBetween(side("-"), side("+"))?.spans.map((span) => ({ ...span, line: span.line + offset })) ?? [];
  });
  return spans.length > 0 ? { spans } : null;
}

/** What an editing tool did, with both versions of the file where the agent gave them. */
export function describeEdit(edit: FileEdit): { body: EditBody | null; before?: FileVersion; after?: FileContent } {
  if ("hunks" in edit) return { body: bodyOfPatch(edit.hunks) };
  const [before, after] = [edit.before === null ? null : contentOfText(edit.before), contentOfText(edit.after)];
  return { body: bodyBetween(before, after), before, after };
}

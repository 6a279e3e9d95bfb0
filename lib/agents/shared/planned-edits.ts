// Works out what an editing tool will do to a file, from the tool's input.
import { resolve } from "node:path";
import { splitLines } from "../../support/text.js";
import type { PatchHunk, PlannedEdit } from "../events.js";

/** One `@@` part of a patch. It has no line numbers: it goes where its old lines are next found, after `anchors`. */
interface Chunk {
  anchors: string[];
  lines: string[];
  atEnd: boolean;
}

/** The clients look for a line as it is, and then with less and less regard for its spaces. */
const LINE_FORMS: ((line: string) => string)[] = [(line) => line, (line) => line.trimEnd(), (line) => line.trim()];

const sideOf = (lines: readonly string[], otherSign: string): string[] =>
  lines.filter((line) => !line.startsWith(otherSign)).map((line) => line.slice(1));
const signed = (sign: string, text: string): string[] => splitLines(text).map((line) => sign + line);
const asHunk = (lines: string[]): PatchHunk => ({ oldStart: 1, newStart: 1, lines });

/** It tells the lines, but not where they are. */
export function hunkOfReplacement(old: string, replacement: string): PatchHunk {
  return asHunk([...signed("-", old), ...signed("+", replacement)]);
}

function findLines(lines: readonly string[], wanted: readonly string[], from: number): number {
  for (const form of LINE_FORMS) {
    for (let at = from; at + wanted.length <= lines.length; at++)
      if (wanted.every((line, index) => form(line) === form(lines[at + index] ?? ""))) return at;
  }
  return -1;
}

function applyChunks(lines: readonly string[], chunks: readonly Chunk[]): string[] | undefined {
  const [result, appended]: [string[], string[]] = [[], []];
  let [copied, from] = [0, 0];
  for (const chunk of chunks) {
    for (const anchor of chunk.anchors) if ((from = findLines(lines, [anchor], from) + 1) === 0) return undefined;
    const old = sideOf(chunk.lines, "+");
    if (old.length === 0) {
      for (const line of chunk.lines) appended.push(line.slice(1));
      continue;
    }
    const start = findLines(lines, old, chunk.atEnd ? Math.max(lines.length - old.length, from) : from);
    if (start < 0) return undefined;
    while (copied < start) result.push(lines[copied++] ?? "");
    for (const line of chunk.lines) {
      if (line.startsWith("+")) result.push(line.slice(1));
      else if (line.startsWith("-")) copied++;
      else result.push(lines[copied++] ?? "");
    }
    from = copied;
  }
  return result.concat(lines.slice(copied), appended);
}

function chunksOf(body: readonly string[]): Chunk[] {
  const chunks: Chunk[] = [];
  for (const line of body) {
    let chunk = chunks.at(-1);
    if (!chunk || (line.startsWith("@@") && chunk.lines.length > 0))
      chunks.push((chunk = { anchors: [], lines: [], atEnd: false }));
    if (/^@@ +\S/.test(line)) chunk.anchors.push(line.slice(3));
    else if (line.startsWith("*** End of File")) chunk.atEnd = true;
    else if (/^[-+ ]|^$/.test(line)) chunk.lines.push(line || " ");
  }
  // A blank line at a chunk's end may only part it from the next.
  for (const { lines } of chunks) if (lines.at(-1) === " " && sideOf(lines, "+").length > 1) lines.pop();
  return chunks;
}

export function plannedWrite(path: string, text: string): PlannedEdit {
  return { path, apply: () => splitLines(text), hunks: [asHunk(signed("+", text))] };
}

/** Replaces the first `old`, which may start and end within a line. */
export function plannedReplacement(path: string, old: string, replacement: string): PlannedEdit {
  const wanted = old.replaceAll("\r\n", "\n");
  const apply = (lines: readonly string[]): string[] | undefined => {
    const text = lines.map((line) => `${line}\n`).join("");
    return text.includes(wanted) ? splitLines(text.replace(wanted, () => replacement)) : undefined;
  };
  return { path, apply, hunks: [hunkOfReplacement(old, replacement)] };
}

/** Reads the patch format of apply_patch, in which each file has a header such as `*** Update File: a.ts`. */
export function plannedPatch(patch: string, cwd: string): PlannedEdit[] {
  const sections: { action: string; path: string; movedTo?: string; body: string[] }[] = [];
  for (const line of splitLines(patch)) {
    const [, action, name = ""] = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/.exec(line) ?? [];
    const section = sections.at(-1);
    if (line.startsWith("*** End Patch")) break;
    if (!action) section?.body.push(line);
    else if (action !== "Move to") sections.push({ action, path: resolve(cwd, name.trim()), body: [] });
    else if (section) section.movedTo = resolve(cwd, name.trim());
  }
  return sections.map(({ action, path, movedTo, body }): PlannedEdit => {
    if (action === "Delete File") return { path, apply: () => null, hunks: [] };
    if (action === "Add File") {
      const added = body.filter((line) => line.startsWith("+"));
      return plannedWrite(path, added.map((line) => `${line.slice(1)}\n`).join(""));
    }
    const chunks = chunksOf(body);
    const hunks = chunks.map(({ lines }) => asHunk(lines));
    return { path, movedTo, apply: (lines) => applyChunks(lines, chunks), hunks };
  });
}

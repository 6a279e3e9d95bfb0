import * as z from "zod/mini";
import { splitLines } from "../../support/text.js";
import type { FileEdit, PatchedFile, PatchHunk } from "../events.js";
import { hunkOfReplacement } from "../shared/planned-edits.js";

/** In a hunk, the client turns each leading tab into two spaces. */
const Hunks = z.array(z.object({ oldStart: z.number(), newStart: z.number(), lines: z.array(z.string()) }));
const Patch = z.catch(z.prefault(Hunks, []), []);
const FILE_FIELDS = { file_path: z.string(), originalFile: z.nullish(z.string()), structuredPatch: Patch };
const Replacement = z.object({ old_string: z.string(), new_string: z.string(), replace_all: z.optional(z.boolean()) });
/** An Edit, or the MultiEdit of older clients. */
const Edit = z.object({ ...FILE_FIELDS, edits: z.array(Replacement) });
const Write = z.object({ ...FILE_FIELDS, content: z.string() });
const NotebookEdit = z.object({ notebook_path: z.string(), original_file: z.string(), updated_file: z.string() });
const BashEditDiff = z.object({ files: z.array(z.object({ filePath: z.string(), hunks: Hunks })) });

function applyHunks(before: string, hunks: readonly PatchHunk[]): string {
  const old = splitLines(before);
  const lines: string[] = [];
  let at = 0;
  for (const hunk of hunks) {
    while (at < Math.min(hunk.oldStart - 1, old.length)) lines.push(old[at++] ?? "");
    for (const line of hunk.lines) {
      if (line.startsWith("+")) lines.push(line.slice(1));
      else if (line.startsWith("-")) at++;
      else if (line.startsWith(" ")) lines.push(old[at++] ?? "");
    }
  }
  return lines.concat(old.slice(at), "").join("\n");
}

function applyReplacements(before: string, edits: readonly z.output<typeof Replacement>[]): string {
  return edits.reduce(
    (text, { old_string, new_string, replace_all }) =>
      text[replace_all && old_string !== "" ? "replaceAll" : "replace"](old_string, () => new_string),
    before,
  );
}

/**
 * The patch is what the client really did: it corrects quotes in `old_string`, takes a newline along with a deletion, and
 * lets the user amend the edit. Plain replacing keeps tabs, though, so it is used where the two agree.
 */
function afterEdit(edit: z.output<typeof Edit>, before: string): string {
  const replaced = applyReplacements(before, edit.edits);
  if (edit.structuredPatch.length === 0) return replaced;
  const patched = applyHunks(before, edit.structuredPatch);
  const unindented = (content: string): string => content.replace(/^[ \t]+|\r/gm, "").trimEnd();
  return unindented(patched) === unindented(replaced) ? replaced : patched;
}

/** Null for a tool that edits no file. */
export function editOf(tool: string, input: object, response: object): FileEdit | null {
  const fields: Record<string, unknown> = { ...input, ...response };
  if (tool === "Edit" || tool === "MultiEdit") {
    const own =
      tool === "Edit" ? { edits: [fields] } : { originalFile: fields.originalFileContents ?? fields.originalFile };
    const edit = Edit.safeParse({ ...fields, ...own }).data;
    if (!edit) return null;
    // An empty `old_string` creates the file.
    if (edit.edits[0]?.old_string === "")
      return { path: edit.file_path, before: null, after: applyReplacements("", edit.edits) };
    if (!edit.originalFile) {
      // A subagent's transcript may have only the call's input.
      const spelledOut = edit.edits.map(({ old_string, new_string }) => hunkOfReplacement(old_string, new_string));
      return { path: edit.file_path, hunks: edit.structuredPatch.length > 0 ? edit.structuredPatch : spelledOut };
    }
    return { path: edit.file_path, before: edit.originalFile, after: afterEdit(edit, edit.originalFile) };
  }
  if (tool === "Write") {
    const write = Write.safeParse(fields).data;
    if (!write) return null;
    const before = write.originalFile ?? null;
    if (before === null && write.structuredPatch.length > 0)
      return { path: write.file_path, hunks: write.structuredPatch };
    return { path: write.file_path, before, after: write.content };
  }
  const notebook = tool === "NotebookEdit" ? NotebookEdit.safeParse(fields).data : undefined;
  if (!notebook) return null;
  return { path: notebook.notebook_path, before: notebook.original_file, after: notebook.updated_file };
}

/** What the client saw change during a shell command. Null when it did not look, as by default. */
export function patchedFilesOf(response: Record<string, unknown>): PatchedFile[] | null {
  const diff = response.bashEditDiff ? BashEditDiff.safeParse(response.bashEditDiff).data : undefined;
  return diff ? diff.files.map(({ filePath, hunks }) => ({ path: filePath, hunks })) : null;
}

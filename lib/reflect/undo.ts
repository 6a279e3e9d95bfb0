import { dirname } from "node:path";
import type { Project } from "../git/project.js";
import { CcrError } from "../support/errors.js";
import { folderAndParents } from "../support/file-paths.js";
import { remove, removeIfEmpty } from "../support/files.js";
import { hashId } from "../support/hash.js";
import { openJournal, type AcceptedOffer, type JournalWrite } from "./journal.js";
import { removeBlock, spliceToReplaceBlock, textBlocksOf } from "./memory/markdown.js";
import { applySplice, invertSplice } from "./memory/splice.js";
import { checkWritable, readTextFile, writeTextFile, type TextFile } from "./memory/text-file.js";
import { Queue } from "./queue/queue.js";
import { updateReminder } from "./reminder.js";
import { projectKey, withReflectLock } from "./state.js";

/** `restored`: the file has its earlier bytes. `removed`: it was edited since, so only the rule was removed. */
export type UndoOutcome = "restored" | "deleted" | "removed" | "left";

/** Returns null when the file no longer has the rule as ccr wrote it. */
function withoutRule(text: string, { splice, created }: JournalWrite, rule: string | null): string | null {
  const block = textBlocksOf(text).findLast((one) => one.text === rule);
  if (!block) return null;
  if (splice.removed !== "") return applySplice(text, spliceToReplaceBlock(text, block, splice.removed));
  // If nothing was added below the rule, the heading that ccr added with it is removed too.
  const isStillLast = !created && text.endsWith(splice.inserted) && splice.inserted.endsWith("\n");
  return isStillLast ? text.slice(0, -splice.inserted.length) : removeBlock(text, block);
}

function undoWrite(file: TextFile, written: JournalWrite, rule: string | null): UndoOutcome {
  const { path, splice, after, created, folder } = written;
  const isUntouched = file.exists && hashId(file.text) === after;
  if (isUntouched && created) {
    remove(path);
    const folders = folderAndParents(dirname(path));
    folders.slice(0, folders.indexOf(folder ?? "") + 1).forEach(removeIfEmpty);
    return "deleted";
  }
  const text = isUntouched ? applySplice(file.text, invertSplice(splice)) : withoutRule(file.text, written, rule);
  if (text === null) return "left";
  checkWritable(file);
  writeTextFile(file, text);
  return isUntouched ? "restored" : "removed";
}

export interface UndoResult extends Pick<AcceptedOffer, "id" | "rule"> {
  files: { path: string; outcome: UndoOutcome }[];
}

/** Undoes the project's latest accepted change, or the one with this id. Its items return to the queue. */
export function undo(project: Project, id?: string): Promise<UndoResult> {
  return withReflectLock(project, () => {
    const journal = openJournal(project);
    const { accepted } = journal.data;
    const inProject = accepted.filter((one) => one.project === projectKey(project));
    const last = inProject.findLast((one) => !id || one.id === id.toLowerCase());
    if (!last)
      throw new CcrError("NOT_FOUND", `There is nothing to undo in this project${id ? " under that id" : ""}.`);
    // All files are read first, so that an unreadable one stops the undo before it changes any.
    const files = last.written
      .map((written) => ({ written, file: readTextFile(written.path) }))
      .map(({ written, file }) => ({ path: file.path, outcome: undoWrite(file, written, last.rule) }));
    const queue = new Queue();
    queue.restore(last.items);
    queue.save();
    journal.data.accepted = accepted.filter((one) => one !== last);
    journal.save();
    updateReminder(project, queue, false);
    return { id: last.id, rule: last.rule, files };
  });
}

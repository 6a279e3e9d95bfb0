import { structuredPatch } from "diff";
import { claudeFolder } from "../../agents/claude/folders.js";
import type { Project } from "../../git/project.js";
import { CcrError } from "../../support/errors.js";
import { pathBelow } from "../../support/file-paths.js";
import { redact } from "../../support/redact.js";
import { withoutBom } from "../../support/text.js";
import { addition, passagesOf, replacement } from "./markdown.js";
import { shownPath } from "./places.js";
import { isSameRule } from "./rule.js";
import { spliced, type Splice } from "./splice.js";
import type { TargetFile } from "./target.js";
import { checkWritable, destinationOf, readTextFile, type TextFile } from "./text-file.js";

/** A change to a file as it is at this moment. `splice` is null when the file says so already. */
export interface Edit {
  file: TextFile;
  splice: Splice | null;
}

const MARKDOWN = /\.(md|mdc|markdown|txt)$|\.\w+rules$/i;

/** A link that came with the repository may lead only to another of its documents. The user's own lead anywhere. */
export function openMemoryFile({ root, rules }: Project, path: string): TextFile {
  const real = destinationOf(path);
  const isUsers = pathBelow(root, path) === null || pathBelow(claudeFolder(), path) !== null;
  const file = pathBelow(root, real);
  if (isUsers || (file && MARKDOWN.test(file) && !rules.isSensitive(file) && !rules.isLeftOut(file))) {
    return readTextFile(real);
  }
  throw new CcrError("UNWRITABLE", `${path} leads to ${real}, which is not a document of this project.`);
}

/** Adds `rule` to a file, in the place of the rule `old` if that is still there. */
export function ruleEdit(project: Project, { path, opening }: TargetFile, rule: string, old?: string): Edit {
  const file = openMemoryFile(project, path);
  const holdsRule = (text: string): boolean => passagesOf(text).some((passage) => isSameRule(passage.text, rule));
  if (holdsRule(file.text)) return { file, splice: null };
  const replaced = passagesOf(file.text).find(({ text }) => text === old);
  const splice = replaced ? replacement(file.text, replaced, rule) : addition(file.text, rule, opening);
  const after = spliced(file.text, splice);
  if (!holdsRule(after)) {
    throw new CcrError("BAD_FILE", `${path} ends inside a code block or a comment, where no rule counts. Close it.`);
  }
  checkWritable(file, after);
  return { file, splice };
}

export function newFileEdit(project: Project, path: string, text: string): Edit {
  const file = openMemoryFile(project, path);
  if (file.text === text) return { file, splice: null };
  if (file.exists) throw new CcrError("CONFLICT", `${path} is there already. Choose another name with --name.`);
  checkWritable(file, text);
  return { file, splice: { at: 0, removed: "", inserted: text } };
}

/** A unified diff, without carriage returns. Empty when nothing changes. */
export function diffOf(project: Project, { file, splice }: Edit): string {
  if (!splice) return "";
  const name = shownPath(project, file.path);
  const [before = "", after = ""] = [file.text, spliced(file.text, splice)].map(withoutBom);
  const hunks = structuredPatch(name, name, before, after, "", "", { context: 2 }).hunks.flatMap((hunk) => [
    `@@ -${hunk.oldLines > 0 ? hunk.oldStart : hunk.oldStart - 1},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines.map((line) => redact(line.replace(/\r$/, ""))),
  ]);
  return [`--- ${file.exists ? name : "/dev/null"}`, `+++ ${name}`, ...hunks].join("\n");
}

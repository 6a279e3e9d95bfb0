import { structuredPatch } from "diff";
import { claudeFolder } from "../../agents/claude/folders.js";
import type { Project } from "../../git/project.js";
import { CcrError } from "../../support/errors.js";
import { relativePathInside } from "../../support/file-paths.js";
import { redact } from "../../support/redact.js";
import { withoutBom } from "../../support/text.js";
import { spliceToAddRule, spliceToReplaceBlock, textBlocksOf } from "./markdown.js";
import { displayPath } from "./paths.js";
import { isSameRule } from "./rule.js";
import { applySplice, type Splice } from "./splice.js";
import type { MemoryTargetFile } from "./target.js";
import { checkWritable, readTextFile, resolveLinks, type TextFile } from "./text-file.js";

/** A planned change to a file's current text. `splice` is null when the file already has the content. */
export interface MemoryEdit {
  file: TextFile;
  splice: Splice | null;
}

const MARKDOWN = /\.(md|mdc|markdown|txt)$|\.\w+rules$/i;

/** Follows links. A repository's link must point to one of its documents; the user's own may point anywhere. */
export function resolveMemoryPath({ root, rules }: Project, path: string): string {
  const real = resolveLinks(path);
  const isUserFile = relativePathInside(root, path) === null || relativePathInside(claudeFolder(), path) !== null;
  const file = relativePathInside(root, real);
  if (isUserFile || (file && MARKDOWN.test(file) && !rules.isSensitive(file) && !rules.isLeftOut(file))) return real;
  throw new CcrError("UNWRITABLE", `${path} leads to ${real}, which is not a document of this project.`);
}

/** Plans to add `rule` to a file, replacing the rule `old` if the file still has it. */
export function planRuleEdit(project: Project, target: MemoryTargetFile, rule: string, old?: string): MemoryEdit {
  const { path, frontMatter } = target;
  const file = readTextFile(resolveMemoryPath(project, path));
  const containsRule = (text: string): boolean => textBlocksOf(text).some((block) => isSameRule(block.text, rule));
  if (containsRule(file.text)) return { file, splice: null };
  const replaced = textBlocksOf(file.text).find(({ text }) => text === old);
  const splice = replaced
    ? spliceToReplaceBlock(file.text, replaced, rule)
    : spliceToAddRule(file.text, rule, frontMatter);
  if (!containsRule(applySplice(file.text, splice))) {
    throw new CcrError("BAD_FILE", `${path} ends inside a code block or a comment, where no rule counts. Close it.`);
  }
  checkWritable(file);
  return { file, splice };
}

export function planNewFile(project: Project, path: string, text: string): MemoryEdit {
  const file = readTextFile(resolveMemoryPath(project, path));
  if (file.text === text) return { file, splice: null };
  if (file.exists) throw new CcrError("CONFLICT", `${path} is there already. Choose another name with --name.`);
  checkWritable(file);
  return { file, splice: { at: 0, removed: "", inserted: text } };
}

/** Returns a redacted unified diff without carriage returns, or "" when nothing changes. */
export function diffOf(project: Project, { file, splice }: MemoryEdit): string {
  if (!splice) return "";
  const name = displayPath(project, file.path);
  const [before = "", after = ""] = [file.text, applySplice(file.text, splice)].map(withoutBom);
  const hunks = structuredPatch(name, name, before, after, "", "", { context: 2 }).hunks.flatMap((hunk) => [
    `@@ -${hunk.oldLines > 0 ? hunk.oldStart : hunk.oldStart - 1},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines.map((line) => redact(line.replace(/\r$/, ""))),
  ]);
  return [`--- ${file.exists ? name : "/dev/null"}`, `+++ ${name}`, ...hunks].join("\n");
}

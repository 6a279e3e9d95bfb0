import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Change } from "../../change/change.js";
import { treeAt } from "../../diff/tree.js";
import type { Project } from "../../git/project.js";
import { chunks, unique } from "../../support/collections.js";
import { atExit } from "../../support/exit.js";
import { realPath } from "../../support/file-paths.js";
import { readText, remove } from "../../support/files.js";
import { lineRedactor, redact } from "../../support/redact.js";
import { splitLines } from "../../support/text.js";
import { REVIEW_LIMITS } from "../limits.js";

/** These files would configure an agent that starts in the copy, or make git treat the copy as a repository. */
const CONFIG_FILES = /(^|\/)(\.claude\/settings[^/]*\.json|\.mcp\.json)$|^HEAD$|^\.git(\/|$)/i;

/** Redacts secrets line by line, so that every line keeps its number. */
export function redactFile(text: string): string {
  if (redact(text) === text) return text;
  const lines = splitLines(text);
  const redacted = lineRedactor(lines);
  return lines.map((_, index) => `${redacted(index)}\n`).join("");
}

/**
 * A temporary copy of the code under review, as redacted text files. A model can open nothing else, so sensitive and
 * ignored files, links and later edits are out of its reach without a deny list.
 */
export class ProjectCopy {
  readonly folder = realPath(mkdtempSync(join(tmpdir(), "ccr-review-")));
  readonly paths = new Set<string>();
  private readonly cancelCleanUp = atExit(() => remove(this.folder));

  constructor(project: Project, { target, files }: Change) {
    const { rules, warn } = project;
    const tree = treeAt(project, target.head);
    const secret = new Set(files.filter(({ excluded }) => excluded).map(({ path }) => path));
    const mayCopy = (path: string): boolean =>
      !secret.has(path) && !rules.isSensitive(path) && !rules.isLeftOut(path) && !CONFIG_FILES.test(path);
    // The changed files come first, so that a size limit cuts other files.
    const all = unique([...files.map(({ path }) => path), ...tree.list()]);
    rules.preload(all);
    const paths = all.filter(mayCopy);
    if (paths.length > REVIEW_LIMITS.copiedFiles)
      warn(`Reviewers can open only ${REVIEW_LIMITS.copiedFiles} of the project's ${paths.length} files.`);
    for (const batch of chunks(paths.slice(0, REVIEW_LIMITS.copiedFiles), 2000)) {
      for (const [path, { text }] of tree.read(batch)) {
        mkdirSync(dirname(join(this.folder, path)), { recursive: true });
        writeFileSync(join(this.folder, path), redactFile(text));
        this.paths.add(path);
      }
    }
  }

  /** Returns null for any path that was not copied, so that a path from a model cannot lead outside. */
  text(path: string): string | null {
    return this.paths.has(path) ? readText(join(this.folder, path)) : null;
  }

  dispose(): void {
    this.cancelCleanUp();
    remove(this.folder);
  }
}

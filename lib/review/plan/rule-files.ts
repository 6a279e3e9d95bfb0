import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { claudeFolder } from "../../agents/claude/folders.js";
import { commitTree } from "../../diff/tree.js";
import type { Project } from "../../git/project.js";
import { CcrError, messageOf } from "../../support/errors.js";
import { realPath, relativePathInside } from "../../support/file-paths.js";
import { ifPresent, listFolder, readUserText } from "../../support/files.js";
import { REVIEW_LIMITS } from "../limits.js";

/** Where rules and prompt files are read. Paths are from the project's root, which is ".". */
export interface RuleFiles {
  /** Lists a folder, recursively with `deep`. */
  list(folder: string, deep?: boolean): string[];
  /** Returns text with LF line ends, or null for a file that is missing, sensitive or outside the project. */
  read(path: string): string | null;
}

function onDisk({ root, rules }: Project): RuleFiles {
  return {
    list(folder, deep) {
      const place = join(root, folder);
      const names = deep
        ? ifPresent(() => readdirSync(place, { recursive: true, encoding: "utf8" }))
        : listFolder(place);
      return (names ?? []).map((name) => posix.join(folder, name.replaceAll("\\", "/"))).sort();
    },
    read(path) {
      const real = realPath(join(root, path));
      const inside = relativePathInside(root, real);
      // If the project is the home folder, it contains the user's global memory file, which is not a project rule.
      const isGlobal = real === realPath(join(claudeFolder(), "CLAUDE.md"));
      if (inside === null || isGlobal || rules.isSensitive(inside) || rules.isLeftOut(inside)) return null;
      return readUserText(real);
    },
  };
}

function inCommit({ repo }: Project, commit: string): RuleFiles {
  const tree = repo && commitTree(repo, commit);
  const paths = tree?.list() ?? [];
  return {
    list: (folder, deep) =>
      paths.filter((path) => (deep ? path.startsWith(`${folder}/`) : posix.dirname(path) === folder)),
    read: (path) => tree?.read([path]).get(path)?.text ?? null,
  };
}

/** Reads from `commit`, or else from disk. A file that exists but cannot be used gives a warning. */
export function openRuleFiles(project: Project, commit: string | undefined): RuleFiles {
  const files = commit ? inCommit(project, commit) : onDisk(project);
  const read = (path: string): string | null => {
    try {
      const text = project.rules.isSensitive(path) ? null : files.read(path);
      if (text !== null && Buffer.byteLength(text) > REVIEW_LIMITS.ruleFileBytes)
        throw new CcrError("TOO_LARGE", `${path} is larger than ${REVIEW_LIMITS.ruleFileBytes / 1000} kB`);
      return text?.replace(/\r\n?/g, "\n") ?? null;
    } catch (error) {
      project.warn(`${messageOf(error)}, so the review cannot use it.`);
      return null;
    }
  };
  return { ...files, read };
}

import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import type { PastSession } from "../../agents/events.js";
import { pastSessions } from "../../agents/index.js";
import { firstItemOf } from "../../agents/past-items.js";
import type { Project } from "../../git/project.js";
import { listWorkTrees } from "../../git/work-tree-list.js";
import { unique } from "../../support/collections.js";
import { describeFileError } from "../../support/errors.js";
import { realPath, relativePathInside } from "../../support/file-paths.js";

/** Where tools put the work trees that they make inside a project. */
const INNER_WORK_TREE = /^(\.[\w-]+\/worktrees|\.?worktrees|\.trees)\/[^/]+/;

/** The past sessions of a project, in all its work trees, and where their files are today. */
export class ProjectSessions {
  private readonly roots: string[];

  constructor(private readonly project: Project) {
    this.roots = unique([project.root, ...(project.repo ? listWorkTrees(project.repo).roots.map(realPath) : [])]);
  }

  /** The latest first. With `isWanted`, the others' transcripts are not opened. */
  list(isWanted: (session: PastSession) => boolean = () => true): PastSession[] {
    const byFile = new Map(this.roots.flatMap(pastSessions).map((session) => [session.files[0], session]));
    const sessions = [...byFile.values()].filter((session) => isWanted(session) && this.beganHere(session));
    return sessions.sort((a, b) => b.modifiedMs - a.modifiedMs);
  }

  /** The path from the root of its work tree. Null for one that is in none of them. */
  fileOf(path: string): string | null {
    const root = this.rootOf(realPath(path));
    return root === null ? null : relativePathInside(root, realPath(path));
  }

  /** A path in a work tree that has since been removed becomes the same path in this one. */
  relocate(path: string): string {
    const root = this.rootOf(realPath(path));
    return root === null || existsSync(root) ? path : join(this.project.root, relative(root, realPath(path)));
  }

  private rootOf(path: string): string | null {
    const holders = this.roots.filter((root) => root === path || relativePathInside(root, path) !== null);
    const root = holders.sort((a, b) => b.length - a.length)[0];
    const inner = root && INNER_WORK_TREE.exec(relativePathInside(root, path) ?? "")?.[0];
    return root && inner && !existsSync(join(root, inner)) ? join(root, inner) : (root ?? null);
  }

  private beganHere({ agent, files: [main = ""] }: PastSession): boolean {
    try {
      const cwd = firstItemOf(agent, main)?.cwd;
      return !cwd || this.rootOf(realPath(cwd)) !== null;
    } catch (error) {
      this.project.warn(`${main} could not be read: ${describeFileError(error)}`);
      return false;
    }
  }
}

import { fileURLToPath } from "node:url";
import { locateProjectOfFile, type ProjectLocation } from "../git/locate.js";
import { realPath, relativePathInside } from "../support/file-paths.js";
import { isRecord, parseJson } from "../support/schema.js";

/** A file of a project, on disk or as a commit has it. */
export interface ProjectFile {
  location: ProjectLocation;
  file: string;
  revision: string | null;
}

const REVISION = /^(HEAD|[0-9a-f]{7,64})(\^|~\d*)?$/;

/**
 * VS Code's diff editor names a side `git:…?{"path":…,"ref":…}`. A ref of "~" is the old side of an unstaged change.
 * The index, whose ref is "", is treated like an unsaved buffer of the file on disk.
 */
function parseUri(uri: string): { path: string; revision: string | null } | null {
  try {
    const url = new URL(uri);
    if (url.protocol === "file:") return { path: fileURLToPath(url), revision: null };
    const query = url.protocol === "git:" && parseJson(decodeURIComponent(url.search.slice(1)));
    if (!isRecord(query) || typeof query.path !== "string") return null;
    const ref = query.ref === "~" ? "HEAD" : String(query.ref);
    return { path: query.path, revision: REVISION.test(ref) ? ref : null };
  } catch {
    return null;
  }
}

/** Null for a buffer that is no project's file. It starts no git. */
export function locateDocument(uri: string): ProjectFile | null {
  const named = parseUri(uri);
  if (!named) return null;
  const path = realPath(named.path);
  const location = locateProjectOfFile(path);
  const file = location && relativePathInside(location.root, path);
  return location && file !== null ? { location, file, revision: named.revision } : null;
}

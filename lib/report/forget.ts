import { join } from "node:path";
import type { Project } from "../git/project.js";
import { listFolder, readText, remove } from "../support/files.js";
import { reportFolders } from "./folder.js";
import { pruneAndIndex } from "./prune-and-index.js";

/** Only letters and digits, so that text is found however a page has marked it up. */
function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, "");
}

/** Removes each report that shows any of `texts`, and returns their paths. */
export function removeReportsWith(project: Project, texts: readonly string[]): string[] {
  const wanted = texts.map(lettersOf).filter(Boolean);
  const paths = reportFolders(project).flatMap((folder) =>
    listFolder(folder)
      .filter((name) => name.endsWith("-review.html"))
      .map((name) => join(folder, name)),
  );
  const found = paths.filter((path) => {
    const shown = lettersOf((readText(path) ?? "").replace(/<(style|script)\b[^]*?<\/\1>|<[^>]*>|&#?\w+;/g, ""));
    return wanted.some((text) => shown.includes(text));
  });
  found.forEach(remove);
  if (found[0]) pruneAndIndex(project, found[0]);
  return found;
}

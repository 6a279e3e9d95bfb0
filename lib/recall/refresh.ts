import { existsSync } from "node:fs";
import { readCommittedFiles } from "../diff/committed-files.js";
import type { Project } from "../git/project.js";
import type { Repo } from "../git/run.js";
import { range, unique } from "../support/collections.js";
import { lookUpTables } from "./look-up.js";
import { unlessRefreshing } from "./prepare.js";
import { readTable, saveTable, tableFile } from "./table.js";
import { saveSeen, updateWatchList } from "./watch-list.js";

const FILES_PER_ROUND = 200;
/** No round begins later than this. A later run goes on, and meanwhile an edit looks its own lines up. */
const MAX_RUN_MS = 30_000;

async function saveTables(project: Project, repo: Repo, paths: readonly string[]): Promise<void> {
  const files = readCommittedFiles(repo, paths)
    .filter(({ path, lines }) => !readTable(project, path, lines))
    .map((file) => ({ ...file, positions: range(0, file.lines.length).filter((at) => file.lines[at]?.trim()) }));
  const tables = await lookUpTables(project, repo, files);
  for (const [index, table] of tables.entries()) saveTable(project, files[index]?.path ?? "", table);
}

/** The background job that makes the tables of the watched files, starting with `first`. */
export async function refreshRecall(project: Project, repo: Repo, first: readonly string[]): Promise<void> {
  await unlessRefreshing(project, async () => {
    for (let urgent = first; performance.now() < MAX_RUN_MS; urgent = []) {
      // Each round takes in the commits and notes that came during the last.
      const seen = updateWatchList(project, repo);
      const paths = unique([
        ...urgent.filter((path) => existsSync(tableFile(project, path))),
        ...(seen?.pending ?? []),
      ]);
      if (!seen || paths.length === 0) return;
      // Files that cannot be looked up must not be tried for ever.
      saveSeen(project, repo, { ...seen, pending: paths.slice(FILES_PER_ROUND) });
      await saveTables(project, repo, paths.slice(0, FILES_PER_ROUND));
    }
  });
}

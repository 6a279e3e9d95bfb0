// Points one repository's core.hooksPath at ccr's forwarding hooks. git takes that path as it is, and runs no hook at
// all if the folder is missing. So the setting is in a file inside that folder, which the repository's config includes
// only while the repository is where it was. After a move, git goes back to the user's own hooks.
import { readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { readConfig, unsetConfig } from "../git/config.js";
import { git, type Repo } from "../git/run.js";
import { readText, replaceUserFile } from "../support/files.js";

const BLOCK = /# ccr begin\n\[includeIf [^]*?# ccr end\n/;
const OWN_FOLDER = /[\\/]ccr[\\/]git-hooks$/;

/** Latin-1 keeps every byte as it is. */
function editConfigFile({ commonDir }: Repo, edit: (text: string) => string): void {
  const path = join(commonDir, "config");
  const text = readFileSync(path, "latin1");
  if (edit(text) !== text) replaceUserFile(path, Buffer.from(edit(text), "latin1"));
}

export function setHooksPath(repo: Repo, folder: string): void {
  const file = join(folder, "hooks-path.config");
  git(repo, ["config", "--file", file, "core.hooksPath", folder]);
  const withSlashes = (path: string): string => path.split(sep).join("/");
  // In the pattern, ? stands in for each character that has a meaning there or in the config file.
  const gitDir = withSlashes(repo.commonDir).replace(/[*[\]\\"\n]/g, "?");
  const include = (pattern: string): string =>
    `[includeIf "gitdir:${pattern}"]\n\tpath = ${withSlashes(relative(repo.commonDir, file))}\n`;
  const block = `# ccr begin\n${include(gitDir)}${include(`${gitDir}/worktrees/`)}# ccr end\n`;
  // The block goes first, so that a path that the user or a hook manager sets later wins.
  editConfigFile(repo, (text) =>
    text.replace(/^(\xef\xbb\xbf)?/, (bom) => bom + Buffer.from(block).toString("latin1")),
  );
}

/** Release 0.2.0 set the path in the repository's config itself. */
export function hasUnconditionalHooksPath(repo: Repo): boolean {
  const mayHave = /^\s*hooksPath\s*=.*git-hooks/im.test(readText(join(repo.commonDir, "config")) ?? "");
  return mayHave && OWN_FOLDER.test(readConfig(repo, "core.hooksPath", "--local") ?? "");
}

export function unsetHooksPath(repo: Repo): void {
  if (hasUnconditionalHooksPath(repo)) unsetConfig(repo, "core.hooksPath");
  editConfigFile(repo, (text) => text.replace(BLOCK, ""));
}

import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import { unsetConfig, writeConfig } from "../git/config.js";
import { requireRepo } from "../git/locate.js";
import type { Project } from "../git/project.js";
import { userConfigFile } from "../state/layout.js";
import { CcrError } from "../support/errors.js";
import { readJson, readUserText, replaceUserFile } from "../support/files.js";
import { isRecord, normalizeKey } from "../support/schema.js";

const GIT_KEY = "ccr.distillOnCommit";

/** Turns distilling after each commit on or off, in the repository's own git config. */
export function setDistilling(project: Project, on: boolean): void {
  const repo = on ? requireRepo(project, "--distill") : project.repo;
  if (repo) writeConfig(repo, GIT_KEY, String(on));
}

export function clearDistilling({ repo }: Project): void {
  if (repo) unsetConfig(repo, GIT_KEY);
}

/** The same for all projects, in the user's config file. Its other text stays as it is, comments too. */
export function setDistillingGlobally(on: boolean): void {
  const path = userConfigFile();
  const text = readUserText(path) ?? "";
  const values = readJson(path, undefined, "typed") ?? {};
  if (!isRecord(values)) throw new CcrError("BAD_FILE", `${path} must hold a JSON object.`);
  const written = Object.keys(values).findLast((key) => normalizeKey(key) === normalizeKey("distill_on_commit"));
  if (!on && written === undefined) return;
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  mkdirSync(dirname(path), { recursive: true });
  replaceUserFile(path, applyEdits(text, modify(text, [written ?? "distill_on_commit"], on, { formattingOptions })));
}

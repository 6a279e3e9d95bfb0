import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import { pathInProject } from "../git/own-files.js";
import type { Project } from "../git/project.js";
import { configFile } from "../config/config.js";
import { causeOf, CcrError } from "../support/errors.js";
import { pathBelow, realPath } from "../support/file-paths.js";
import { readUserText } from "../support/files.js";
import { checkJson } from "../support/json.js";
import { PROJECT_CONFIG, REVIEW_CONFIG } from "../state/layout.js";
import { isRecord, looseName } from "../support/schema.js";
import { REVIEW } from "../config/settings/review.js";

/** The name that the section goes by in `text`. Throws unless keys can be added to it without harm. */
function sectionIn(text: string): string {
  const { value: values = {}, fault } = checkJson(text, "typed");
  // A Markdown fence can be read past, but not edited within.
  if (fault || !isRecord(values) || /^\s*```/.test(text))
    throw new CcrError("BAD_FILE", `${PROJECT_CONFIG} is not a valid JSON object. Mend it, and run this again.`);
  const name = Object.keys(values).find((key) => looseName(key) === "review") ?? "review";
  if (name in values && !isRecord(values[name]))
    throw new CcrError("BAD_FILE", `"${name}" in ${PROJECT_CONFIG} must be an object. Mend it, and run this again.`);
  return name;
}

/** Writes the default of each review setting that the project's config lacks. All else in it stays, comments too. */
export function initReviewConfig(project: Project): { path: string; added: string[] } {
  const path = pathInProject(project, PROJECT_CONFIG);
  if (pathBelow(project.root, realPath(path)) === null)
    throw new CcrError("UNWRITABLE", `${path} is a link that leads out of the project.`);
  let text = readUserText(path) ?? "";
  const section = sectionIn(text);
  // A default written here would outrank what the other file says.
  const sources = [
    configFile(path, false, () => {}),
    configFile(join(project.root, REVIEW_CONFIG), false, () => {}, "review"),
  ];
  const present = new Set(sources.flatMap(({ values }) => values).map(([key]) => looseName(key)));
  const missing = Object.entries(REVIEW).filter(
    ([key, { userOnly }]) => !userOnly && !present.has(looseName(`review.${key}`)),
  );
  const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: 2, insertFinalNewline: true };
  for (const [key, { fallback }] of missing)
    text = applyEdits(text, modify(text, [section, key], fallback, { formattingOptions }));
  try {
    mkdirSync(dirname(path), { recursive: true });
    if (missing.length > 0) writeFileSync(path, text.endsWith("\n") ? text : `${text}\n`);
  } catch (error) {
    throw new CcrError("UNWRITABLE", `Cannot write ${path}: ${causeOf(error)}.`);
  }
  return { path, added: missing.map(([key]) => key) };
}

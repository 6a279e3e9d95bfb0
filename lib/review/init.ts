import { isUtf8 } from "node:buffer";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseTree, stripComments, type Node } from "jsonc-parser";
import { configFile } from "../config/config.js";
import { REVIEW } from "../config/settings.js";
import { pathInProject } from "../git/file-rules/own-files.js";
import type { Project } from "../git/project.js";
import { PROJECT_CONFIG, REVIEW_CONFIG } from "../state/layout.js";
import { CcrError, describeFileError } from "../support/errors.js";
import { realPath, relativePathInside } from "../support/file-paths.js";
import { ifPresent, readUserText } from "../support/files.js";
import { checkJson } from "../support/json.js";
import { isRecord, normalizeKey } from "../support/schema.js";

/** Returns the key of the review section as `text` spells it. Throws unless keys can be added to it safely. */
function sectionKey(text: string): string {
  const { value: values = {}, fault } = checkJson(text, "typed");
  // ccr reads a config inside a Markdown fence, but does not edit one.
  if (fault || !isRecord(values) || /^\s*```/.test(text))
    throw new CcrError("BAD_FILE", `${PROJECT_CONFIG} is not a valid JSON object. Mend it, and run this again.`);
  const name = Object.keys(values).find((key) => normalizeKey(key) === "review") ?? "review";
  if (name in values && !isRecord(values[name]))
    throw new CcrError("BAD_FILE", `"${name}" in ${PROJECT_CONFIG} must be an object. Mend it, and run this again.`);
  return name;
}

/** Appends settings to a section, and only ever inserts text. jsonc-parser's `modify` would reformat nearby lines. */
function withSettings(text: string, key: string, settings: object): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const root = parseTree(text.replace(/^\ufeff/, " "));
  if (!root) return withSettings(`${text}${/[^\n\ufeff]$/.test(text) ? eol : ""}{}${eol}`, key, settings);
  const section = root.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const newline = section ? eol + indent : eol;
  const lines = JSON.stringify(section ? settings : { [key]: settings }, null, indent).split("\n");

  const endOf = ({ offset, length }: Node): number => offset + length;
  const brace = endOf(section ?? root) - 1;
  const insertAt = text.slice(0, brace).replace(/\r?\n\s*$/, "").length;
  const last = (section ?? root).children?.at(-1);
  const commaAt = last ? endOf(last) : insertAt;
  const comments = text.slice(commaAt, insertAt);
  const comma = last && !stripComments(comments).includes(",") ? "," : "";
  const added = newline + lines.slice(1, -1).join(newline) + (insertAt === brace ? newline : "");
  return text.slice(0, commaAt) + comma + comments + added + text.slice(insertAt);
}

/** Writes the default of each review setting that the project's config lacks. Every existing byte is kept. */
export function initReviewConfig(project: Project): { path: string; added: string[] } {
  const path = pathInProject(project, PROJECT_CONFIG);
  if (relativePathInside(project.root, realPath(path)) === null)
    throw new CcrError("UNWRITABLE", `${path} is a link that leads out of the project.`);
  const section = sectionKey(readUserText(path) ?? "");
  // Settings in the second file count as present, because a default written here would override them.
  const own = configFile(path, false, () => {});
  const second = configFile(join(project.root, REVIEW_CONFIG), false, () => {}, "review");
  const present = new Set([...own.values, ...second.values].map(([key]) => normalizeKey(key)));
  const missing = Object.entries(REVIEW)
    .filter(([key, { userOnly }]) => !userOnly && !present.has(normalizeKey(`review.${key}`)))
    .map(([key, { fallback }]) => [key, fallback] as const);
  if (missing.length === 0) return { path, added: [] };
  const bytes = ifPresent(() => readFileSync(path)) ?? Buffer.alloc(0);
  if (!isUtf8(bytes))
    throw new CcrError("BAD_FILE", `${PROJECT_CONFIG} is not UTF-8. Save it as UTF-8, and run this again.`);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, withSettings(bytes.toString(), section, Object.fromEntries(missing)));
  } catch (error) {
    throw new CcrError("UNWRITABLE", `Cannot write ${path}: ${describeFileError(error)}.`);
  }
  return { path, added: missing.map(([key]) => key) };
}

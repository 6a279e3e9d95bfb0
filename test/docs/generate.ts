// npm run docs: writes the parts of the manual that are made from the code.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { configSchema } from "../../lib/config/json-schema.js";
import * as layout from "../../lib/state/layout.js";

const checkout = join(__dirname, "../..");

const STATE_OPENING = `# State

<!-- npm run docs writes this page from lib/state/layout.ts. Do not edit it. -->

Every file that ccr keeps. A \`*\` stands for an id, and a final \`/\` marks a folder. A cache is safe to delete.
[Formats](formats.md) describes the contents, and [Limits](limits.md#what-ccr-keeps) how much is kept.`;

/** The text above each table that layout.ts exports, in the page's order. */
const SECTIONS = {
  PROJECT_STATE: `## A project

These are in \`<git common dir>/ccr/\`, where \`git clean\` and a removed work tree cannot reach them. For a plain folder
they are in \`~/.local/state/ccr/folders/<path>/_ccr/\`.`,
  GIT_FOLDER_FILES: `## The git folder

Each work tree has its own.`,
  WORK_TREE_FILES: `## The work tree

[Set-up](../guide/setup.md) has the settings and hooks that \`ccr init\` changes.`,
  USER_STATE: `## The user

These are in \`~/.local/state/ccr/\`, or under \`XDG_STATE_HOME\`. A switch here counts for every project. Your own
[config](config.md) is in \`~/.config/ccr/\`.`,
};

function statePage() {
  const tables = Object.keys(layout).filter((name) => typeof layout[name] === "object");
  const unknown = tables.find((name) => !(name in SECTIONS));
  if (unknown)
    throw new Error(`lib/state/layout.ts exports ${unknown}. Add a section for it in test/docs/generate.ts.`);
  const sections = Object.entries(SECTIONS)
    .filter(([name]) => tables.includes(name))
    .map(([name, opening]) => {
      const rows = Object.entries(layout[name]).map(([path, about]) => `| \`${path}\` | ${about} |`);
      return [opening, "", "| Path | Is |", "| --- | --- |", ...rows].join("\n");
    });
  return [STATE_OPENING, ...sections].join("\n\n");
}

/** Each generated file's path and text. */
export function generatedFiles() {
  const texts = {
    "docs/reference/state.md": statePage(),
    "docs/config.schema.json": JSON.stringify(configSchema(), null, 2),
  };
  return Promise.all(
    Object.entries(texts).map(async ([file, text]) => {
      const path = join(checkout, file);
      return { path, text: await format(text, { ...(await resolveConfig(path)), filepath: path }) };
    }),
  );
}

if (require.main === module)
  void generatedFiles().then((files) => files.forEach(({ path, text }) => writeFileSync(path, text)));

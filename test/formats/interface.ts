// What scripts can rely on in a release: its commands and flags, and the fields of its JSON.
import { unique } from "../../lib/support/collections.js";
import { commandsIn, optionsIn } from "../support/help.js";

/** By command, each flag that `--help` lists: `--json`, `--out VALUE`, and `--level expert` for one with choices. */
export function flagsBelow(folder, words = []) {
  const help = folder.ccr(...words, "--help");
  const flags = optionsIn(help).flatMap((row) => {
    const [term] = row.trim().split(/\s{2,}/);
    const choices = /\(choices:([^]*?)(,\s+default|\))/.exec(row)?.[1].match(/[\w-]+/g);
    const values = choices ?? [term.includes("<") ? "VALUE" : ""];
    return term.match(/(?<!\S)--?[\w-]+/g).flatMap((flag) => values.map((value) => `${flag} ${value}`.trim()));
  });
  const below = commandsIn(help).map((name) => flagsBelow(folder, [...words, name]));
  return Object.assign({ [["ccr", ...words].join(" ")]: flags }, ...below);
}

/** The path of each field in a document, such as `files[].hunks[].scope`. */
function fieldPaths(value, path = "") {
  if (Array.isArray(value)) return unique(value.flatMap((item) => fieldPaths(item, `${path}[]`)));
  if (value === null || typeof value !== "object") return [];
  return Object.entries(value).flatMap(([key, field]) => {
    const below = path ? `${path}.${key}` : key;
    return [below, ...fieldPaths(field, below)];
  });
}

/** Runs a line of shell that ends in a ccr command, with `--json`. */
export function outputOf(repo, line) {
  const { status, stdout, output } = repo.run("sh", ["-c", `${line} --json`]);
  if (stdout === "") throw new Error(`${line} --json printed no JSON and exited ${status}\n${output}`);
  return { status, fields: fieldPaths(JSON.parse(stdout)) };
}

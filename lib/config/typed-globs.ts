// Reads the globs of the `sensitive` and `not_sensitive` settings as people type them. A glob that silently matched
// nothing would expose the files that it was meant to hide.
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { Warn } from "../support/errors.js";
import { relativePathInside } from "../support/file-paths.js";
import { truncate } from "../support/text.js";

/** Anchors, `.*` before an escape, and character classes that no glob has. */
const REGULAR_EXPRESSION = /^\^|\$\/?$|\.[*+]\\\.|\\\.\w+$(?<!\\\.\w{5,})|\\[dw][+*{]|\(\?|^\.[*+]\/|\/\.\+/;

/** `a, b`, `a; b`, `a | b` and `["a", "b"]` are lists. A separator inside braces or parentheses belongs to its glob. */
function splitList(text: string): string[] {
  const list = text.replace(/(^|\s)#\s.*/g, "").trim();
  const items = /^\[.*\]$/s.test(list) && /["',*]/.test(list) ? list.slice(1, -1) : list;
  return (items.match(/(?:\{(?:[^{}]|\{[^{}]*\})*\}|\([^()]*\)|[^,;|\n])+/g) ?? [])
    .map((item) =>
      item
        .trim()
        .replace(/^- /, "")
        .replace(/\s*,\s*/g, ","),
    )
    .flatMap((item) => {
      // `*.db *.csv` is two globs, and `My Documents/` is one.
      const words = item.split(/\s+/);
      return words.length > 1 && words.every((word) => /[*.]|\/$/.test(word)) ? [item, ...words] : [item];
    })
    .map((item) => item.replace(/^(["'`“‘])(.*)["'`”’]$/, "$2"))
    .filter((item) => item !== "");
}

function faultIn(glob: string): string | null {
  if (glob.startsWith("!")) return 'a glob cannot be negated. Exempt files with "not_sensitive" in your own config';
  if (REGULAR_EXPRESSION.test(glob)) return "it looks like a regular expression. Write a glob, such as *.csv";
  if (/(^|[/\\])\.\.([/\\]|$)/.test(glob)) return "it has .. in it. Write it from the project's root";
  if (glob.split("{").length !== glob.split("}").length) return "its braces do not match";
  return null;
}

/** The other globs that a person may mean by this one. */
function otherMeanings(glob: string, root: string): string[] {
  const path = glob.startsWith("~/") ? join(homedir(), glob.slice(2)) : glob;
  const inProject = isAbsolute(path) ? relativePathInside(root, path) : null;
  return [
    ...(inProject ? [`/${inProject}`] : []),
    // Braces around one word, and the parentheses of a folder such as `(admin)`, are not read as typed otherwise.
    glob.replace(/\{([^{},]*)\}/g, "$1"),
    glob.replace(/(?<![?*+@!])\(([^()|]*)\)/g, "[(]$1[)]"),
    // In a glob, `**.csv` stops at a slash, and `data//x` matches nothing.
    glob.replace(/\*\*(?=[^/*])/g, "**/*").replace(/\/{2,}/g, "/"),
  ];
}

/** Returns the globs that `texts` mean. Each that cannot be read is left out, with a warning. */
export function readGlobs(
  setting: "sensitive" | "not_sensitive",
  texts: readonly string[],
  root: string,
  warn: Warn,
): string[] {
  const globs = texts.flatMap(splitList).flatMap((glob) => {
    const fault = faultIn(glob);
    if (fault) warn(`"${truncate(glob, 100)}" in "${setting}" is ignored: ${fault}.`);
    if (fault) return [];
    // `.csv` may be a file's name or its ending. An exemption gets the narrower meaning.
    const asEnding = setting === "sensitive" && /^\.\w+$/.test(glob) ? [`*${glob}`] : [];
    return [glob, ...asEnding, ...otherMeanings(glob, root)];
  });
  return [...new Set(globs)];
}

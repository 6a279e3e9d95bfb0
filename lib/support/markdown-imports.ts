import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { withoutBom } from "./text.js";

/** Claude Code follows a chain of imports for this many hops. */
export const MAX_IMPORT_DEPTH = 4;

/** A block that is never closed runs to the end of the file. */
const CODE_BLOCK = /^[ \t]*(`{3,}(?!.*`)|~{3,})[^]*?(?:^[ \t]*\1|(?![^]))/gm;
const CODE_SPAN_OR_COMMENT = /(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|<!--[^]*?-->/g;
const IMPORT = /(?<!\S)@((?:\\ |\S)+)/g;

/**
 * The paths that a memory file such as CLAUDE.md imports with `@path`, outside code and comments. A relative import is
 * joined to the folder of `file`, and `~/` is the home folder. The paths need not exist: `@alice` is listed too.
 */
export function importedPaths(file: string, text: string): string[] {
  const prose = withoutBom(text).replace(CODE_BLOCK, "").replace(CODE_SPAN_OR_COMMENT, " ");
  return [...prose.matchAll(IMPORT)]
    .map(([, name = ""]) => name.replaceAll("\\ ", " ").replace(/#.*|[.,;:!?)]+$/, ""))
    .filter(Boolean)
    .map((name) => name.replace(/^~(?=\/)/, () => homedir()))
    .map((name) => (isAbsolute(name) ? name : join(dirname(file), name)));
}

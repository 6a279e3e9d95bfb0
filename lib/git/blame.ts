import { git, type Repo } from "./run.js";

/** git detects a move only from a run of lines, so the blamed range is widened by this much on each side. */
const MOVE_CONTEXT_LINES = 20;

/** Where a line came from. `line` counts from 1, in `path` as that commit has it. */
export interface LineOrigin {
  commit: string;
  path: string;
  line: number;
}

/** git writes a name with unusual characters as a C string. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  const escapes: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (escapes[code] ?? code),
    );
}

export interface BlameRange {
  first: number;
  last: number;
  /**
   * Goes back only to the commit's parents, and finds there the lines that it moved, within a file or from another
   * that it changed.
   */
  followsMoves: boolean;
}

/** The origins of the lines `first` to `last` of `path` in `commit`, by line number. */
export function blame(repo: Repo, commit: string, path: string, range: BlameRange): Map<number, LineOrigin> {
  const { first, last, followsMoves } = range;
  const lineOptions = followsMoves
    ? ["-w", "-M", "-C", `-L${Math.max(first - MOVE_CONTEXT_LINES, 1)},${last + MOVE_CONTEXT_LINES}`]
    : [`-L${first},${last}`];
  // The user's blame.ignoreRevsFile may name a missing file.
  const options = ["--incremental", "--no-textconv", "--no-ignore-revs-file", ...lineOptions];
  const output = git(repo, ["blame", ...options, followsMoves ? `${commit}^!` : commit, "--", path]);
  const origins = new Map<number, LineOrigin>();
  // <commit> <line there> <line here> <count> LF … filename <path> LF
  const groups = output.matchAll(/^([0-9a-f]{40,}) (\d+) (\d+) (\d+)\n(?:[^\n]*\n)*?filename ([^\n]+)$/gm);
  for (const [, id = "", originalLine, finalLine, count, name = ""] of groups) {
    for (let offset = 0; offset < Number(count); offset++) {
      origins.set(Number(finalLine) + offset, { commit: id, path: unquote(name), line: Number(originalLine) + offset });
    }
  }
  return origins;
}

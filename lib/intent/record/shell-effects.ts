import { basename, resolve } from "node:path";
import micromatch from "micromatch";
import { fromShellPath, realPath, relativePathInside } from "../../support/file-paths.js";
import { LIMITS } from "../../support/limits.js";
import { redact } from "../../support/redact.js";
import { parseDeclaration, UNREADABLE, type Declaration } from "./declaration.js";
import { parseShell, type ShellWord, type SimpleCommand } from "./parse-shell.js";
import { COMMAND_NAMES } from "../../agents/command-name.js";
import { linkPath } from "../../events/snapshot.js";
import { unique } from "../../support/collections.js";

/** A path, or a glob, that a command may write to. */
export interface WriteTarget {
  path: string;
  /** The files below this path count as named too. */
  deep: boolean;
  /** How many of the command's declarations come before it. */
  declarations: number;
  /** Which of the simple commands names it. */
  step: number;
  /** The command surely writes to it, as with a redirection. A mere argument may be only read. */
  certain?: boolean;
}

/** What a shell command can do to files, as far as its text tells. */
export interface ShellEffects {
  declarations: Declaration[];
  targets: WriteTarget[];
  /** What it may write to: only its targets; also what tests and linters leave behind; or anything. */
  reach: "targets" | "checks" | "anything";
  /** The steps that may write to anything. */
  openSteps?: number[];
  /** It has git replace files with other versions, as checkout, merge and stash do. */
  bringsIn: boolean;
}

const wordSet = (words: string): ReadonlySet<string> => new Set(words.split(" "));

const READERS = wordSet(
  ": [ [[ awk basename cat ccr cd claude-code-reviewer cmp column cut date df diff dirname done du echo esac exit export false fi file find for grep head jq less ls " +
    "mkdir nl od popd printf ps pushd pwd read readlink realpath rg sed seq set sleep sort stat tail test tr tree true type uniq wait wc which }",
);
const WRAPPERS = wordSet("! { bunx command do elif else env exec if nice nohup npx sudo then time timeout until while");
const INTERPRETERS = /^(node|tsx|ts-node|deno|bun|python[\d.]*|ruby|php|sh|bash|zsh)$/;
const MOVERS = wordSet("cp mv rm rsync");
const CHECKERS =
  /^(--)?(test|tests|lint|check|typecheck|vet|clippy|pytest|jest|vitest|mocha|uvu|tsc|eslint|mypy|rspec|playwright)(:.*)?$/;
const MAKES_IT_WRITE = /^(-[a-zA-Z]*i[a-zA-Z.]*|--in-place.*|inplace|-delete|-exec(dir)?)$/;
const MAKES_IT_FIX = /^(--fix.*|--write|--update.*|-u|.*:fix)$/;
const GIT_REPLACES_FILES = wordSet(
  "am bisect checkout cherry-pick clean clone merge pull read-tree rebase reset restore revert sparse-checkout stash submodule switch worktree",
);
/** PowerShell's commands in lower case, with their short names. */
const CMDLET_READS =
  /^((get|select|where|foreach|sort|group|measure|format|compare|convertto|convertfrom|test|resolve|join|split|write)-\w+|out-(string|null|host)|(set|push|pop)-location|start-sleep|dir|gc|gci|sls|select|where|foreach|[%?])$/;
const CMDLET_MOVES = /^((move|copy|remove|rename)-item|cp|copy|del|erase|move|mv|ren|rm)$/;
const CMDLET_WRITES = /^((set|add|clear)-content|out-file|new-item|tee-object|export-csv|ac|ni)$/;
export const MAX_TARGETS = 300;

/** The words from the program's name on. */
function withoutWrappers(words: readonly ShellWord[]): ShellWord[] {
  const start = words.findIndex(({ text }) => !WRAPPERS.has(text) && !/^(\w+=|-|\d+[smh]?$)/.test(text));
  return start < 0 ? [] : words.slice(start);
}

/** The words from git's subcommand on. */
function gitSubcommand(args: readonly string[]): string[] {
  const start = args.findIndex((arg, index) => !arg.startsWith("-") && !/^-[Cc]$/.test(args[index - 1] ?? ""));
  return start < 0 ? [] : args.slice(start);
}

function replacesFiles(program: string, args: readonly string[]): boolean {
  if (program !== "git") return /^(jj|gt)$/.test(program) || (program === "gh" && args.includes("checkout"));
  const words = gitSubcommand(args).filter((word) => word !== "-q");
  const harmless = /^((checkout -b|switch -c) \S+|(stash|worktree) (list|show).*)$/.test(words.join(" "));
  return GIT_REPLACES_FILES.has(words[0] ?? "") && !harmless;
}

/** What one simple command may write to, and the text in which it may name those files. */
function classify(
  program: string,
  args: readonly string[],
  input: string,
): Pick<ShellEffects, "reach"> & { text: string[] } {
  if (program === "git") {
    const [subcommand = "", ...rest] = gitSubcommand(args);
    return /^(mv|rm|apply)$/.test(subcommand) ? { reach: "anything", text: rest } : { reach: "targets", text: [] };
  }
  const writesAfterAll = /^(sed|awk|find)$/.test(program) && args.some((arg) => MAKES_IT_WRITE.test(arg));
  if (READERS.has(program) && !writesAfterAll) return { reach: "targets", text: [] };
  const checks = !MOVERS.has(program) && [program, ...args.slice(0, 2)].some((word) => CHECKERS.test(word));
  if (checks && !args.some((arg) => MAKES_IT_FIX.test(arg))) return { reach: "checks", text: [] };
  // The script that an interpreter runs is read, not written.
  const script = INTERPRETERS.test(program) ? args.findIndex((arg) => /^[\w./-]+\.\w+$/.test(arg)) : -1;
  return { reach: "anything", text: [...args.filter((_, index) => index !== script), input] };
}

/** An argument may be a path, or hold some: `--out=a.ts`, an inline script. */
function pathsIn(text: string): string[] {
  const parts = text.split(/[\s"'`=,;:()<>]+/);
  const paths = parts.length === 1 ? parts : [text, ...parts.filter((part) => /\w\.\w|\//.test(part))];
  return paths.filter((path) => /^[^-\n][^\n]{0,250}$/.test(path) && redact(path) === path);
}

/** A write to a link changes the link or the file that it points to, depending on the program. */
export function pathsWrittenBy(path: string, cwd: string): string[] {
  if (path.length > LIMITS.pathChars || path.includes("\0")) return [];
  const absolute = resolve(cwd, fromShellPath(path));
  return unique([linkPath(absolute), realPath(absolute)]);
}

export function shellEffectsOf(command: string, startFolder: string, dialect?: "powershell"): ShellEffects {
  const effects: ShellEffects = { declarations: [], targets: [], reach: "targets", bringsIn: false };
  const withSlashes = (path: string): string => (dialect ? path.replaceAll("\\", "/") : path);
  let cwd = startFolder;
  const open = (step: number): void => {
    effects.reach = "anything";
    (effects.openSteps ??= []).push(step);
  };
  const add = (text: string, how: Pick<WriteTarget, "deep" | "certain" | "step">): void => {
    if (effects.targets.length >= MAX_TARGETS) return;
    for (const path of pathsWrittenBy(withSlashes(text), cwd))
      effects.targets.push({ path, ...how, declarations: effects.declarations.length });
  };
  const visit = ({ words: allWords, outputs, input }: SimpleCommand, step: number): void => {
    for (const { text, literal } of outputs) {
      if (dialect && text.toLowerCase() === "null") continue;
      if (!literal) open(step);
      else if (!/^\/dev\/(?!shm\/)/.test(text)) add(text, { deep: false, certain: true, step });
    }
    const words = withoutWrappers(allWords);
    const [path, ...args] = words.map(({ text }) => text);
    if (path === undefined) return;
    const program = dialect ? basename(withSlashes(path).toLowerCase()).replace(/\.(exe|cmd)$/, "") : basename(path);
    const folder = /^(cd|set-location)$/.test(program) ? args.find((arg) => !/^-\w/.test(arg)) : undefined;
    if (folder !== undefined && cwd.length < LIMITS.pathChars) cwd = resolve(cwd, fromShellPath(withSlashes(folder)));
    if (COMMAND_NAMES.includes(program) && args[0] === "intent") {
      const declaration = words.every(({ literal }) => literal) ? parseDeclaration(args.slice(1), cwd) : UNREADABLE;
      if (declaration) effects.declarations.push(declaration);
    }
    effects.bringsIn ||= replacesFiles(program, args);
    if (dialect && CMDLET_READS.test(program)) return;
    const { reach, text } = classify(program, args, input);
    if (reach === "anything") open(step);
    else if (reach === "checks" && effects.reach === "targets") effects.reach = reach;
    const deep = dialect ? CMDLET_MOVES.test(program) || program === "git" : MOVERS.has(program) || program === "git";
    const writes = dialect !== undefined && (CMDLET_MOVES.test(program) || CMDLET_WRITES.test(program));
    // In `[IO.File]::WriteAllText('a.ts', $text)`, the path comes where a program's name would.
    if (dialect && path.endsWith(",")) text.push(path.slice(0, -1));
    const file = words.slice(1).find(({ text }) => /\.\w+$/.test(text));
    for (const target of text.flatMap(pathsIn))
      add(target, { deep, step, ...(writes && file?.literal && target === file.text && { certain: true }) });
  };
  parseShell(command, dialect).forEach(visit);
  return effects;
}

export function targetsNaming({ targets }: Pick<ShellEffects, "targets">, path: string): WriteTarget[] {
  return targets.filter(
    (target) =>
      target.path === path ||
      (target.deep && relativePathInside(target.path, path) !== null) ||
      (/[*?{]/.test(target.path) && micromatch.isMatch(path, target.path, { dot: true })),
  );
}

import { basename, resolve } from "node:path";
import { fromShellPath, realPath } from "../../support/file-paths.js";
import { LIMITS } from "../../support/limits.js";
import { redact } from "../../support/redact.js";
import { parseDeclaration, UNREADABLE, type Declaration } from "./declaration.js";
import { parseShell, type ShellWord, type SimpleCommand } from "./parse-shell.js";
import { COMMAND_NAMES } from "../../agents/command-name.js";

/** A path, or a glob, that a command may write to. */
export interface WriteTarget {
  path: string;
  /** The files below this path count as named too. */
  deep: boolean;
  /** How many of the command's declarations come before it. */
  declarations: number;
  /** Which of the simple commands names it. */
  step: number;
}

/** What a shell command can do to files, as far as its text tells. */
export interface ShellEffects {
  declarations: Declaration[];
  targets: WriteTarget[];
  /** What it may write to: only its targets; also what tests and linters leave behind; or anything. */
  reach: "targets" | "checks" | "anything";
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
const MAX_TARGETS = 300;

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

export function shellEffectsOf(command: string, startFolder: string): ShellEffects {
  const effects: ShellEffects = { declarations: [], targets: [], reach: "targets", bringsIn: false };
  let cwd = startFolder;
  const add = (path: string, deep: boolean, step: number): void => {
    if (effects.targets.length >= MAX_TARGETS || path.length > LIMITS.pathChars || path.includes("\0")) return;
    effects.targets.push({
      path: realPath(resolve(cwd, fromShellPath(path))),
      deep,
      step,
      declarations: effects.declarations.length,
    });
  };
  const visit = ({ words: allWords, outputs, input }: SimpleCommand, step: number): void => {
    for (const { text, literal } of outputs) {
      if (!literal) effects.reach = "anything";
      else if (!text.startsWith("/dev/")) add(text, false, step);
    }
    const words = withoutWrappers(allWords);
    const [path, ...args] = words.map(({ text }) => text);
    if (path === undefined) return;
    const program = basename(path);
    if (program === "cd" && args[0] !== undefined && cwd.length < LIMITS.pathChars)
      cwd = resolve(cwd, fromShellPath(args[0]));
    if (COMMAND_NAMES.includes(program) && args[0] === "intent") {
      const declaration = words.every(({ literal }) => literal) ? parseDeclaration(args.slice(1), cwd) : UNREADABLE;
      if (declaration) effects.declarations.push(declaration);
    }
    effects.bringsIn ||= replacesFiles(program, args);
    const { reach, text } = classify(program, args, input);
    if (reach !== "targets" && effects.reach !== "anything") effects.reach = reach;
    for (const target of text.flatMap(pathsIn)) add(target, MOVERS.has(program) || program === "git", step);
  };
  parseShell(command).forEach(visit);
  return effects;
}

// Finds the test, lint, type and build commands in a shell call, and what the call's exit status says about each.
import { basename, resolve } from "node:path";
import { fromShellPath } from "../../support/file-paths.js";
import { LIMITS } from "../../support/limits.js";
import { redact } from "../../support/redact.js";
import type { Run } from "../store/run.js";
import { wordSet } from "../text/prose.js";
import { parseShell, type SimpleCommand } from "./parse-shell.js";

/** A check in a call that is running. */
export interface StartedCheck {
  /** As in `Run`. */
  command: string;
  folder: string;
  /** Its outcome if the call succeeds, and if it fails. */
  onSuccess: Run["outcome"];
  onFailure: Run["outcome"];
  /** Its outcome once the call has reached a `git commit`. Null if no commit comes after it. */
  onCommit: Run["outcome"] | null;
}

/** Programs that only check or build. */
const CHECKERS = wordSet(
  `ava bats ctest eslint flake8 jest mocha mypy ninja nox oxlint phpstan phpunit pylint pyright pytest rspec rubocop shellcheck
  staticcheck stylelint svelte-check tox tsc tsgo unittest uvu vitest vue-tsc webpack xcodebuild`,
);
/** Programs whose subcommand, script or target says what they do. */
const RUNNERS = wordSet(
  `astro bazel biome bun cabal cargo composer dart deno dotnet flutter go golangci-lint gradle gradlew just make mise mix mvn mvnw next ng
  npm nx playwright pnpm rails rake ruff sbt stack swift task turbo vite yarn zig`,
);
const WRAPPER =
  /^(?:\w+=.*|-.*|\d+[smh]?|[!{]|bunx|command|do|elif|else|env|if|nice|npx|pnpx|rtk|sudo|then|time|timeout|until|uvx|while|xvfb-run)$/s;
const TWO_WORD_WRAPPER =
  /^(?:(?:uv|poetry|pipenv|pdm|hatch) run|(?:bundle|npm|pnpm|yarn|mise) exec|(?:pnpm|yarn) dlx|bun x|python[\d.]* -m)$/;
const OPTION_WITH_VALUE =
  /^(?:-[CFfpw]|--(?:filter|prefix|cwd|dir|directory|workspace|manifest-path|project)|workspace)$/;
const CHECK_NAME =
  /(?:^|[:_./-])(?:tests?|spec|e2e|lint|check|typecheck|types|tsc|vet|clippy|nextest|build|compile|verify|analy[sz]e|assemble)(?:$|[:_./A-Z-])/;
const PLAIN_NAME = /^[\w:.-]{1,40}$/;
const ONLY_ASKS = /^(?:--help|-h|--version|--init|--list\w*|--collect-only|--dry-run)$/;
/** Commands that are taken never to be why a call failed. */
const SETUP = wordSet(". cd echo export pushd set source");

/** The words from the program's name on. A word that the shell would expand is "$". */
function programWords({ words }: SimpleCommand): string[] {
  let rest = words.map(({ text, literal }) => (literal || /^\w+=/.test(text) ? text : "$"));
  for (;;) {
    if (TWO_WORD_WRAPPER.test(rest.slice(0, 2).join(" "))) rest = rest.slice(2);
    else if (rest[0] !== undefined && WRAPPER.test(rest[0])) rest = rest.slice(1);
    else return rest;
  }
}

const isCheckName = (name: string): boolean => PLAIN_NAME.test(name) && CHECK_NAME.test(name) && redact(name) === name;

/** The program, its subcommand and a script's name, never an argument. Null for a command that is no check. */
function checkName([path = "", ...args]: readonly string[]): string | null {
  const program = basename(path);
  if (args.some((arg) => ONLY_ASKS.test(arg))) return null;
  if (CHECKERS.has(program)) return program;
  if (program === "node") return args.includes("--test") ? "node --test" : null;
  const [first, second = ""] = args.filter(
    (arg, index) => !/^[-+]|=/.test(arg) && !OPTION_WITH_VALUE.test(args[index - 1] ?? "") && arg !== "workspace",
  );
  if (/^(?:ba|z)?sh$/.test(program)) return isCheckName(basename(first ?? "")) ? basename(first ?? "") : null;
  if (!RUNNERS.has(program)) return path.includes("/") && isCheckName(program) ? program : null;
  if (first === undefined) return program === "make" ? program : null;
  if (isCheckName(first) || CHECKERS.has(first) || `${program} ${first}` === "golangci-lint run")
    return `${program} ${first}`;
  // `go run` and `cargo run` take a program, and `bun run` a file too.
  const runsScript = /^run(?:-script)?$/.test(first) && !/^(?:go|cargo|dotnet|deno|swift|dart)$/.test(program);
  return runsScript && (isCheckName(second) || CHECKERS.has(second)) && !/\.\w+$/.test(second)
    ? `${program} run ${second}`
    : null;
}

/** "&&", "||", "|", "&", or ";" for whatever else ends a command. */
function operatorAfter({ next }: SimpleCommand): string {
  return /&&|\|\||[|&]/.exec(next)?.[0] ?? ";";
}

export function checksIn(script: string, startFolder: string, dialect?: "powershell"): StartedCheck[] {
  const commands = parseShell(script, dialect).filter(({ nested }) => !nested);
  const words = commands.map(programWords);
  const names = words.map(checkName);
  if (!names.some(Boolean)) return [];
  const operators = commands.map(operatorAfter);
  const last = commands.length - 1;
  const commit = words.findIndex(([program, ...args]) => program === "git" && args.slice(0, 5).includes("commit"));
  let folder = startFolder;
  return commands.flatMap((command, index): StartedCheck[] => {
    const [program, target] = words[index] ?? [];
    if (program === "cd" && target && target !== "$" && folder.length < LIMITS.pathChars)
      folder = resolve(folder, fromShellPath(target));
    const name = names[index];
    if (!name) return [];
    const start = operators.slice(0, index).lastIndexOf(";") + 1;
    // After `||` it may not have run, and `!` or `if` changes what its status means.
    const isPlain =
      !operators.slice(start, index).includes("||") &&
      !/^(?:!|if|elif|while|until|then|else|do)$/.test(command.words[0]?.text ?? "");
    const leadsTo = (end: number): boolean =>
      isPlain && operators.slice(index, end).every((operator) => operator === "&&");
    const decidesStatus = leadsTo(last) && operators[last] !== "&";
    const isOnlySuspect = words.every(([other = ""], at) => at < start || at === index || SETUP.has(other));
    return [
      {
        command: name,
        folder,
        onSuccess: decidesStatus ? "passed" : "unknown",
        onFailure: decidesStatus && isOnlySuspect ? "failed" : "unknown",
        onCommit: commit > index ? (leadsTo(commit) ? "passed" : "unknown") : null,
      },
    ];
  });
}

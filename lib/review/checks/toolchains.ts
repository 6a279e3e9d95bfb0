import { devNull } from "node:os";
import { posix } from "node:path";
import { unique } from "../../support/collections.js";
import { isRecord, parseJson } from "../../support/schema.js";
import { changedSources, type CheckCommands, type PackageFolder } from "./folder.js";
import { python, pythonEnv } from "./python.js";

export interface Toolchain {
  /** The name of a file that marks a project of this kind. */
  marker: RegExp;
  /** Its commands share a build folder, so they run one at a time. */
  serial?: boolean;
  commands: (folder: PackageFolder) => CheckCommands;
  env?: () => NodeJS.ProcessEnv;
}

const LOCK_FILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };

function npm(folder: PackageFolder): CheckCommands {
  const manifest = parseJson(folder.text("package.json"));
  const scripts = isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts : {};
  const manager = Object.entries(LOCK_FILES).find(([file]) => folder.has(file))?.[1] ?? "npm";
  // A script that fixes files or starts a watcher is not run.
  const isCheck = (script: unknown): boolean =>
    typeof script === "string" && !/--(fix|write|watch(All)?)(?![\w=-])|no test specified/.test(script);
  const run = (...names: string[]): string[] | false => {
    const name = names.find((one) => isCheck(scripts[one]));
    return name !== undefined && [manager, "run", name];
  };
  const installed = (name: string, ...args: string[]): string[] | false =>
    folder.has(`node_modules/.bin/${name}`) && [`node_modules/.bin/${name}`, ...args];
  const sources = changedSources(folder, /(?<!\.config)\.([cm]?[jt]sx?|vue|svelte)$/);
  const runner = /^(jest|vitest)( run)?$/.exec(String(scripts.test))?.[1];
  const related = runner === "jest" ? ["--findRelatedTests"] : ["related", "--run"];
  return {
    typecheck:
      run("typecheck", "type-check", "check-types", "check:types", "tsc") ||
      (folder.has("tsconfig.json") && installed("tsc", "--noEmit")),
    lint: run("lint:check", "lint"),
    test: (runner && sources && installed(runner, ...related, ...sources, "--passWithNoTests")) || run("test"),
  };
}

function go(folder: PackageFolder): CheckCommands {
  const packages = unique(changedSources(folder, /\.go$/)?.map((path) => posix.dirname(path)) ?? ["./..."]);
  return {
    typecheck: ["go", "build", "-o", devNull, "./..."],
    lint: ["go", "vet", "./..."],
    test: ["go", "test", ...packages],
  };
}

function maven({ has }: PackageFolder): CheckCommands {
  const mvn = [has("mvnw") ? "./mvnw" : "mvn", "--batch-mode", "--quiet"];
  return { typecheck: [...mvn, "compile"], test: [...mvn, "test"] };
}

function gradle({ has }: PackageFolder): CheckCommands {
  const run = [has("gradlew") ? "./gradlew" : "gradle", "--quiet", "--no-daemon"];
  return { typecheck: [...run, "classes"], test: [...run, "test"] };
}

function make({ text }: PackageFolder): CheckCommands {
  const rules = ["GNUmakefile", "makefile", "Makefile"].map(text).join("\n");
  const target = (...names: string[]): string[] | false => {
    const name = names.find((one) => new RegExp(`^${one} *:(?!=)`, "m").test(rules));
    return name !== undefined && ["make", name];
  };
  return { typecheck: target("typecheck", "type-check"), lint: target("lint"), test: target("test", "check") };
}

const RUST: CheckCommands = { typecheck: ["cargo", "check"], lint: ["cargo", "clippy"], test: ["cargo", "test"] };
const DOTNET: CheckCommands = { typecheck: ["dotnet", "build", "--nologo"], test: ["dotnet", "test", "--nologo"] };

export const TOOLCHAINS: Toolchain[] = [
  { marker: /^package\.json$/, commands: npm },
  {
    marker: /^(pyproject\.toml|setup\.(py|cfg)|(pytest|tox)\.ini|requirements\.txt|Pipfile)$/,
    commands: python,
    env: pythonEnv,
  },
  { marker: /^go\.mod$/, commands: go },
  { marker: /^Cargo\.toml$/, commands: () => RUST, serial: true },
  { marker: /^pom\.xml$/, commands: maven, serial: true },
  { marker: /^(build|settings)\.gradle(\.kts)?$/, commands: gradle, serial: true },
  { marker: /\.(slnx?|csproj|fsproj)$/, commands: () => DOTNET, serial: true },
];

/** Make targets mostly call the tools above, so make supplies only the checks that those lack or cannot run. */
export const MAKE: Toolchain = { marker: /^(GNUmakefile|[Mm]akefile)$/, commands: make, serial: true };

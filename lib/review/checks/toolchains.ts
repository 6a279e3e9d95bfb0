import { devNull } from "node:os";
import { delimiter, posix } from "node:path";
import { unique } from "../../support/collections.js";
import { isRecord, parseJson } from "../../support/schema.js";
import type { CheckResult } from "../review.js";

/** A folder that holds a package, such as one with a package.json. Paths are relative to it. */
export interface PackageFolder {
  has: (path: string) => boolean;
  /** Returns "" for a file that cannot be read. */
  text: (path: string) => string;
  files: () => string[];
  /** Whether a program, by its name or its path, can be run here. */
  canRun: (program: string) => boolean;
  /** Its changed files, apart from prose. Null if a file was deleted or moved, which can break any test. */
  changed: string[] | null;
}

type CheckCommands = Partial<Record<CheckResult["kind"], string[] | false>>;

/** Returns the changed files as arguments, or null if one is no source file: a config may affect every test. */
function changedSources({ changed }: PackageFolder, sources: RegExp): string[] | null {
  const isScoped = changed && changed.length <= 100 && changed.every((path) => sources.test(path));
  return isScoped ? changed.map((path) => `./${path}`) : null;
}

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

const PYTHON_TEST_FILE = /(^|\/)test_[^/]*\.py$|_test\.py$/;

/** Finds the test files named after the changed modules. Returns none unless every module has one. */
function relatedPythonTests(folder: PackageFolder, tests: readonly string[]): string[] {
  const own = (changedSources(folder, /(?<!conftest|__init__)\.py$/) ?? []).map((path) => {
    const names = [posix.basename(path), `test_${posix.basename(path)}`, `${posix.basename(path, ".py")}_test.py`];
    return tests.filter((test) => names.includes(posix.basename(test))).map((test) => `./${test}`);
  });
  return own.every((found) => found.length > 0) ? unique(own.flat()) : [];
}

function pythonTool(folder: PackageFolder, name: string): string {
  return [`.venv/bin/${name}`, `venv/bin/${name}`].find(folder.has) ?? name;
}

function pythonTestCommand(folder: PackageFolder): string[] | false {
  const tests = folder.files().filter((path) => PYTHON_TEST_FILE.test(path));
  if (tests.length === 0) return false;
  const [pytest, scope] = [pythonTool(folder, "pytest"), relatedPythonTests(folder, tests)];
  const isUnittest = (path: string): boolean => /^class \w+\((unittest\.)?TestCase\)/m.test(folder.text(path));
  if (folder.canRun(pytest) || !tests.every(isUnittest)) return [pytest, "-q", ...scope];
  // The files are listed, because unittest's discovery skips a folder with no __init__.py.
  const named = scope.length > 0 ? scope : tests.map((test) => `./${test}`);
  return [pythonTool(folder, "python3"), "-m", "unittest", ...named];
}

export function python(folder: PackageFolder): CheckCommands {
  const settings = ["pyproject.toml", "setup.cfg", "tox.ini"].map(folder.text).join("\n");
  const uses = (name: string, ...files: string[]): boolean =>
    new RegExp(String.raw`^\[(tool[.:])?${name}\b`, "m").test(settings) || files.some(folder.has);
  const tool = (name: string, ...args: string[]): string[] => [pythonTool(folder, name), ...args];
  return {
    typecheck: uses("mypy", "mypy.ini", ".mypy.ini")
      ? tool("mypy", ".")
      : uses("pyright", "pyrightconfig.json") && tool("pyright"),
    lint: uses("ruff", "ruff.toml", ".ruff.toml")
      ? tool("ruff", "check", "--no-fix", ".")
      : uses("flake8", ".flake8") && tool("flake8"),
    test: pythonTestCommand(folder),
  };
}

/** Tests import from the project's folder, as under `python -m pytest`, and leave no `__pycache__` in it. */
function pythonEnv(): NodeJS.ProcessEnv {
  return { PYTHONPATH: [".", process.env.PYTHONPATH].filter(Boolean).join(delimiter), PYTHONDONTWRITEBYTECODE: "1" };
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

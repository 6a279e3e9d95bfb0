import { delimiter, posix } from "node:path";
import { unique } from "../../support/collections.js";
import { changedSources, type CheckCommands, type PackageFolder } from "./folder.js";

const TEST_FILE = /(^|\/)test_[^/]*\.py$|_test\.py$/;

/** Finds the test files named after the changed modules. Returns none unless every module has one. */
function relatedTests(folder: PackageFolder, tests: readonly string[]): string[] {
  const own = (changedSources(folder, /(?<!conftest|__init__)\.py$/) ?? []).map((path) => {
    const names = [posix.basename(path), `test_${posix.basename(path)}`, `${posix.basename(path, ".py")}_test.py`];
    return tests.filter((test) => names.includes(posix.basename(test))).map((test) => `./${test}`);
  });
  return own.every((found) => found.length > 0) ? unique(own.flat()) : [];
}

function toolPath(folder: PackageFolder, name: string): string {
  return [`.venv/bin/${name}`, `venv/bin/${name}`].find(folder.has) ?? name;
}

function testCommand(folder: PackageFolder): string[] | false {
  const tests = folder.files().filter((path) => TEST_FILE.test(path));
  if (tests.length === 0) return false;
  const [pytest, scope] = [toolPath(folder, "pytest"), relatedTests(folder, tests)];
  const isUnittest = (path: string): boolean => /^class \w+\((unittest\.)?TestCase\)/m.test(folder.text(path));
  if (folder.canRun(pytest) || !tests.every(isUnittest)) return [pytest, "-q", ...scope];
  // The files are listed, because unittest's discovery skips a folder with no __init__.py.
  const named = scope.length > 0 ? scope : tests.map((test) => `./${test}`);
  return [toolPath(folder, "python3"), "-m", "unittest", ...named];
}

export function python(folder: PackageFolder): CheckCommands {
  const settings = ["pyproject.toml", "setup.cfg", "tox.ini"].map(folder.text).join("\n");
  const uses = (name: string, ...files: string[]): boolean =>
    new RegExp(String.raw`^\[(tool[.:])?${name}\b`, "m").test(settings) || files.some(folder.has);
  const tool = (name: string, ...args: string[]): string[] => [toolPath(folder, name), ...args];
  return {
    typecheck: uses("mypy", "mypy.ini", ".mypy.ini")
      ? tool("mypy", ".")
      : uses("pyright", "pyrightconfig.json") && tool("pyright"),
    lint: uses("ruff", "ruff.toml", ".ruff.toml")
      ? tool("ruff", "check", "--no-fix", ".")
      : uses("flake8", ".flake8") && tool("flake8"),
    test: testCommand(folder),
  };
}

/** Tests import from the project's folder, as under `python -m pytest`, and leave no `__pycache__` in it. */
export function pythonEnv(): NodeJS.ProcessEnv {
  return { PYTHONPATH: [".", process.env.PYTHONPATH].filter(Boolean).join(delimiter), PYTHONDONTWRITEBYTECODE: "1" };
}

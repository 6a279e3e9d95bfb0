import { existsSync } from "node:fs";
import { delimiter, join, posix } from "node:path";
import type { TargetInfo } from "../../change/change.js";
import type { ChangedFile } from "../../change/changed-file.js";
import { isProse } from "../../diff/file-kinds.js";
import { readDiff } from "../../diff/files.js";
import { treeAt } from "../../diff/tree.js";
import { resolveCommit } from "../../git/commits.js";
import type { Project } from "../../git/project.js";
import { groupBy } from "../../support/collections.js";
import { foldersAbove } from "../../support/file-paths.js";
import { canAccess, listFolder } from "../../support/files.js";
import { shellQuote } from "../../support/text.js";
import type { CheckResult } from "../review.js";
import { MAKE, TOOLCHAINS, type PackageFolder, type Toolchain } from "./toolchains.js";

export interface PlannedCheck extends Pick<CheckResult, "kind" | "command" | "folder"> {
  argv: string[];
  env?: NodeJS.ProcessEnv;
  /** The path of the file that identified its toolchain, such as package.json. */
  marker: string;
  /** Checks with the same queue run one at a time. */
  queue: string;
  /** Why it will not run. */
  skip: string | null;
}

function canRun({ root }: Project, folder: string, program: string): boolean {
  const places = program.includes("/") ? [join(root, folder)] : (process.env.PATH ?? "").split(delimiter);
  return places.some((place) => canAccess(join(place, program), "run"));
}

function folderAt(project: Project, folder: string, files: readonly ChangedFile[]): PackageFolder {
  const tree = treeAt(project, null);
  const prefix = folder === "." ? "" : `${folder}/`;
  const within = (paths: string[]): string[] =>
    paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  const isScoped = files.every(({ status }) => status === "added" || status === "modified");
  return {
    has: (path) => existsSync(join(project.root, folder, path)),
    text: (path) => tree.read([prefix + path]).get(prefix + path)?.text ?? "",
    files: () => within(tree.list()),
    canRun: (program) => canRun(project, folder, program),
    changed: isScoped ? within(files.map(({ path }) => path)) : null,
  };
}

/** Finds the checks of the outermost folder above each file that has any, as a workspace's cover its packages. */
function findChecks(project: Project, toolchain: Toolchain, files: readonly ChangedFile[], depth = 0): PlannedCheck[] {
  return [...groupBy(files, ({ path }) => foldersAbove(path).at(-1 - depth))].flatMap(([folder, below]) => {
    if (folder === undefined) return [];
    const name = listFolder(join(project.root, folder)).find((file) => toolchain.marker.test(file));
    const commands = name ? toolchain.commands(folderAt(project, folder, below)) : {};
    const checks = (["typecheck", "lint", "test"] as const).flatMap((kind): PlannedCheck[] => {
      const argv = commands[kind];
      if (!argv) return [];
      const command = argv.map((word) => (/^[\w./:=@-]+$/.test(word) ? word : shellQuote(word))).join(" ");
      const marker = posix.join(folder, name ?? "");
      const queue = toolchain.serial ? marker : `${marker} ${kind}`;
      return [{ kind, command, folder, argv, env: toolchain.env?.(), marker, queue, skip: null }];
    });
    return checks.length > 0 ? checks : findChecks(project, toolchain, below, depth + 1);
  });
}

/** Checks run in the work tree, so they say nothing of a commit that is not checked out. */
function isInWorkTree({ repo, rules }: Project, { head, commits }: TargetInfo, files: readonly ChangedFile[]): boolean {
  if (!repo || head === null) return true;
  if (commits.some(({ sha }) => sha === head) && head !== resolveCommit(repo, "HEAD")) return false;
  const paths = files.map(({ path }) => path);
  return readDiff(repo, { base: head, head: null }, rules, paths).every(({ path }) => !paths.includes(path));
}

function hasEquivalent(checks: readonly PlannedCheck[], { kind, folder }: PlannedCheck): boolean {
  return checks.some((one) => one.kind === kind && one.folder === folder);
}

/** Finds the project's type check, lint and test commands that cover the changed files. */
export function planChecks(project: Project, target: TargetInfo, files: readonly ChangedFile[]): PlannedCheck[] {
  const code = files.filter(({ path }) => !isProse(path));
  const relevant = code.length > 0 ? code : files;
  const native = TOOLCHAINS.flatMap((toolchain) => findChecks(project, toolchain, relevant));
  const installed = native.filter(({ folder, argv: [program = ""] }) => canRun(project, folder, program));
  const fromMake = findChecks(project, MAKE, relevant).filter((check) => !hasEquivalent(installed, check));
  const checks = [
    ...native.filter((check) => installed.includes(check) || !hasEquivalent(fromMake, check)),
    ...fromMake,
  ];
  if (checks.length === 0) return [];
  if (!isInWorkTree(project, target, files))
    return checks.map((check) => ({ ...check, skip: "the work tree does not hold the code under review" }));
  if (code.length > 0) return checks;
  return checks.map((check) => (check.kind === "lint" ? check : { ...check, skip: "only prose changed" }));
}

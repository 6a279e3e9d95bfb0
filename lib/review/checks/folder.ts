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

export type CheckCommands = Partial<Record<CheckResult["kind"], string[] | false>>;

/** Returns the changed files as arguments, or null if one is no source file: a config may affect every test. */
export function changedSources({ changed }: PackageFolder, sources: RegExp): string[] | null {
  const isScoped = changed && changed.length <= 100 && changed.every((path) => sources.test(path));
  return isScoped ? changed.map((path) => `./${path}`) : null;
}

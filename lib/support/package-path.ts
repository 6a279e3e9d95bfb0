import { join, resolve } from "node:path";

declare global {
  /** Set by bin/ccr, since the bundles may live outside the package. */
  var ccrPackageRoot: string | undefined;
}

/** A file that ships with ccr. */
export function packagePath(...parts: string[]): string {
  return join(globalThis.ccrPackageRoot ?? resolve(__dirname, "../.."), ...parts);
}

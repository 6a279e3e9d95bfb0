/** How many leading parts two paths share. */
export function sharedDepth(a: string, b: string): number {
  const [first, second] = [a.split("/"), b.split("/")];
  const differing = first.findIndex((part, index) => part !== second[index]);
  return differing === -1 ? first.length : differing;
}

/** Those of `paths` that share the most folders with `from`. */
export function nearest(from: string, paths: readonly string[]): string[] {
  const best = paths.reduce((most, path) => Math.max(most, sharedDepth(from, path)), 0);
  return paths.filter((path) => sharedDepth(from, path) === best);
}

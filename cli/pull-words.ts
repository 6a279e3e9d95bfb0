/** Joins the two arguments of `ccr show PR '#12'` into one, because these commands take a single target. */
export function joinPullWords(args: readonly string[]): string[] {
  const at = args.findIndex((word, index) => /^pr$/i.test(word) && /^#?\d+$/.test(args[index + 1] ?? ""));
  if (at < 0 || !["show", "report", "brief"].includes(args[0] ?? "")) return [...args];
  return args.toSpliced(at, 2, args.slice(at, at + 2).join(" "));
}

/** The rows under each heading of a command's `--help`, but for its examples. */
export function helpSections(help) {
  const sections = [...help.matchAll(/^(?!Examples?:)(\S.*):\n((?: .*\n)+)/gm)];
  return new Map(sections.map(([, title, rows]) => [title, rows.trimEnd().split(/\n(?= {2}\S)/)]));
}

const rowsIn = (help) => [...helpSections(help).values()].flat();

/** The rows of its options, under any heading. */
export const optionsIn = (help) => rowsIn(help).filter((row) => row.startsWith("  -"));

/** The subcommands that it lists, in order. */
export const commandsIn = (help) => rowsIn(help).flatMap((row) => /^ {2}(?!help\b)([a-z][a-z-]*)/.exec(row)?.[1] ?? []);

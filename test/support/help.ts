/** The rows under each heading of a command's `--help`. */
export function helpSections(help) {
  const sections = [...help.matchAll(/^(\S.*):\n((?: .*\n)+)/gm)];
  return new Map(sections.map(([, title, rows]) => [title, rows.trimEnd().split(/\n(?= {2}\S)/)]));
}

/** The subcommands that it lists, in order. */
export function commandsIn(help) {
  return [...helpSections(help)]
    .filter(([title]) => !/^(Options|Arguments|Examples?)$/.test(title))
    .flatMap(([, rows]) => rows.map((row) => /[a-z-]+/.exec(row)[0]))
    .filter((name) => name !== "help");
}

import { groupBy, sum } from "../support/collections.js";
import type { Version } from "./changed-file.js";
import type { Link } from "./links.js";
import type { Outline } from "./outline.js";
import type { Project } from "./project.js";
import type { Snapshot } from "./snapshot.js";

/** Less than this is written twice by chance. */
const MIN_LINES = 4;
const MIN_CHARS = 150;
const MIN_LINE_CHARS = 12;
/** Lines that are further apart than this are not one piece of code. */
const MAX_GAP = 8;

interface Line {
  version: Version;
  outline: Outline;
  number: number;
  text: string;
}

/** The changed lines of code that say something, by their text without white space. Imports are left out. */
function changedLines(snapshot: Snapshot): Map<string, [Line, ...Line[]]> {
  const lines = [...snapshot.versions.values()].flatMap((version) => {
    const outline = snapshot.outline(version.path);
    if (!outline) return [];

    return [...version.changed]
      .filter((number) => !outline.isImportLine(number))
      .map((number) => ({ version, outline, number, text: version.lines[number - 1]?.replace(/\s+/g, "") ?? "" }))
      .filter(({ text }) => text.length >= MIN_LINE_CHARS && !/^(\/[/*]|[*#])/.test(text));
  });
  return groupBy(lines, ({ text }) => text);
}

function symbolAt({ outline, number }: Line): string {
  const around = outline.declarations.findLast(
    (found) => found.isReachable && found.kind !== "import" && found.firstLine <= number && number <= found.lastLine,
  );
  return around?.title ?? "";
}

/** Runs of lines that left one file and came into another. A line that came into several files says nothing. */
export function findMoves(project: Project): Link[] {
  const removed = changedLines(project.old);
  const moves = [...changedLines(project.new)].flatMap(([text, [added, ...others]]) => {
    const sources = removed.get(text) ?? [];
    if (others.some(({ version }) => version !== added.version)) return [];
    if (sources.some(({ version }) => version.diff === added.version.diff)) return [];
    return [...groupBy(sources, ({ version }) => version).values()].map(([source]) => ({ added, source }));
  });

  const byFiles = groupBy(moves, ({ added, source }) => `${added.version.path}\0${source.version.path}`);
  return [...byFiles.values()].flatMap((pairs) => {
    let run = 0;
    const runs = groupBy(pairs.entries(), ([index, { added }]) =>
      added.number - (pairs[index - 1]?.added.number ?? added.number) > MAX_GAP ? ++run : run,
    );
    return [...runs.values()]
      .filter((lines) => lines.length >= MIN_LINES && sum(lines, ([, { added }]) => added.text.length) >= MIN_CHARS)
      .map((lines): Link => {
        const [, { added, source }] = lines[0];
        const symbol = symbolAt(added) || symbolAt(source) || `${lines.length} lines`;
        return {
          kind: "moved",
          use: { file: added.version.diff.path, line: added.number, symbol, side: "new" },
          declaration: { file: source.version.diff.path, line: source.number, symbol, side: "old" },
          weight: lines.length,
        };
      });
  });
}

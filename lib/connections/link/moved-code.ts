import { groupBy, sum } from "../../support/collections.js";
import { evidenceAt, type ChangedVersion } from "../load/changed-version.js";
import type { ProjectSide, ProjectSides } from "../load/project-side.js";
import type { ParsedFile } from "../parse/parsed-file.js";
import type { SymbolLink } from "./connections.js";

/** Shorter code than this can appear in two files by chance. */
const MIN_LINES = 4;
const MIN_CHARS = 150;
const MIN_LINE_CHARS = 12;
/** Lines that are further apart than this are not one piece of code. */
const MAX_GAP = 8;

interface ChangedLine {
  version: ChangedVersion;
  file: ParsedFile;
  number: number;
  text: string;
}

/** The changed lines, grouped by their text without white space. Imports, comments and short lines are left out. */
function changedLines(side: ProjectSide): Map<string, [ChangedLine, ...ChangedLine[]]> {
  const lines = [...side.versions.values()].flatMap((version) => {
    const file = side.parsed(version.path);
    if (!file) return [];

    return [...version.changed]
      .filter((number) => !file.isImportLine(number))
      .map((number) => ({ version, file, number, text: version.lines[number - 1]?.replace(/\s+/g, "") ?? "" }))
      .filter(({ text }) => text.length >= MIN_LINE_CHARS && !/^(\/[/*]|[*#])/.test(text));
  });
  return groupBy(lines, ({ text }) => text);
}

function symbolAt({ file, number }: ChangedLine): string {
  const around = file.declarations.findLast(
    (found) => found.isReachable && found.kind !== "import" && found.firstLine <= number && number <= found.lastLine,
  );
  return around?.qualifiedName ?? "";
}

/** Finds runs of lines that were removed from one file and added to another. A line added to several files is ignored. */
export function findMoves(sides: ProjectSides): SymbolLink[] {
  const removed = changedLines(sides.old);
  const moves = [...changedLines(sides.new)].flatMap(([text, [added, ...others]]) => {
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
      .map((lines): SymbolLink => {
        const [, { added, source }] = lines[0];
        const symbol = symbolAt(added) || symbolAt(source) || `${lines.length} lines`;
        return {
          kind: "moved",
          use: evidenceAt(added.version, added.number, symbol),
          declaration: evidenceAt(source.version, source.number, symbol),
          weight: lines.length,
        };
      });
  });
}

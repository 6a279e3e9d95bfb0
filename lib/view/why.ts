import type { Colors } from "picocolors/types";
import type { LineContext } from "../change/line-context.js";
import type { LineReason } from "../change/line-tracer.js";
import { shortId } from "../git/commits.js";
import { escapeControls } from "../support/text.js";
import { connectionLine, proseLines, reasonLines } from "./terminal.js";

/** Lines that follow each other and have the same history. */
interface ReasonRange extends Omit<LineReason, "line"> {
  from: number;
  to: number;
}

export function groupIntoRanges(reasons: readonly LineReason[]): ReasonRange[] {
  const ranges: ReasonRange[] = [];
  const keyOf = ({ commit, entries, earlier }: Omit<LineReason, "line">): string =>
    JSON.stringify([commit, entries.map(({ id }) => id), earlier.map(({ id }) => id)]);
  for (const { line, ...reason } of reasons) {
    const last = ranges.at(-1);
    if (last && keyOf(last) === keyOf(reason)) last.to = line;
    else ranges.push({ from: line, to: line, ...reason });
  }
  return ranges;
}

export function renderWhy(file: string, ranges: readonly ReasonRange[], colors: Colors): string[] {
  const { bold, dim, yellow } = colors;
  return ranges.flatMap(({ from, to, commit, subject, entries, earlier }, index) => [
    ...(index > 0 ? [""] : []),
    `${bold(`${escapeControls(file)}:${from === to ? from : `${from}-${to}`}`)}  ` +
      (commit ? `${yellow(shortId(commit))} ${escapeControls(subject ?? "")}` : dim("not committed")),
    ...(entries.length === 0 ? ["  No recorded reason."] : []),
    ...entries.flatMap((entry) => [
      ...reasonLines(entry, colors),
      dim(escapeControls(`  ${entry.beat ? `Chapter: ${entry.beat} · ` : ""}entry ${entry.id}`)),
    ]),
    ...earlier.flatMap(({ intent }) => (intent ? proseLines(`Earlier: ${intent}`, "  ").map(dim) : [])),
  ]);
}

export function renderLineContext({ chapter, connections }: LineContext, line: LineReason, colors: Colors): string[] {
  const others = chapter?.files.filter((file) => file !== line.entries[0]?.file) ?? [];
  const rows = connections.map((connection) => connectionLine(connection, colors));
  return [
    ...(others.length > 0 ? [colors.dim(escapeControls(`  In the same chapter: ${others.join(", ")}`))] : []),
    ...(rows.length > 0 ? ["", colors.bold("Connections"), ...rows] : []),
  ];
}

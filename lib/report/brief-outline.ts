import { pluralize, truncate } from "../support/text.js";
import {
  CHANGE_SIGNS,
  flattenRows,
  type ChangeOutline,
  type OutlinePart,
  type OutlineRow,
} from "../view/outline/outline.js";

/** The limits on rows that are tried, until the outline fits its budget. */
const ROW_LIMITS = [200, 100, 60, 40, 30, 24, 20, 16, 13, 10, 6];
const ROW_CHARS = 150;

export const OUTLINE_KEY =
  "Outlines put callers above what they use: + added, - removed, ~ changed, ! new signature, → renamed or moved.";

function rowText({ label, parameters, change, signatures, notes, tests, fileName }: OutlineRow): string {
  const what = signatures ? `${label}: ${signatures.old} => ${signatures.new}` : label + parameters;
  const facts = [fileName, ...notes, tests.length > 0 && pluralize(tests.length, "test")].filter(Boolean);
  return truncate(`${CHANGE_SIGNS[change]} ${what}${facts.length > 0 ? ` [${facts.join("; ")}]` : ""}`, ROW_CHARS);
}

function partLines({ subchapter, rows, omitted }: OutlinePart): string[] {
  // The brief lists the files already.
  const telling = rows.filter(({ declaration, children, tests }) => declaration || children.length + tests.length > 0);
  const lines = flattenRows(telling).map(({ row, depth }) => `  ${" ".repeat(depth)}${rowText(row)}`);
  return lines.length > 0
    ? [
        ` Outline${subchapter ? ` of "${subchapter.title}"` : ""}:`,
        ...lines,
        ...(omitted > 0 ? [`  and ${omitted} more`] : []),
      ]
    : [];
}

/** The outline of each chapter, with as many rows as fit in `maxBytes`. Each chapter keeps its first few. */
export function briefOutlines(outline: ChangeOutline, maxBytes: number): string[][] {
  let chapters: string[][] = [];
  for (const maxRows of ROW_LIMITS) {
    chapters = outline.chapters(maxRows).map((parts) => parts.flatMap(partLines));
    if (Buffer.byteLength(chapters.flat().join("\n")) <= maxBytes) break;
  }
  return chapters;
}

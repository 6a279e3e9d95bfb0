import type { Change, CodePlace } from "../../change/change.js";
import type { Side } from "../../connections/types.js";
import { sum } from "../../support/collections.js";
import type { ChangeIndex } from "../change-index.js";
import { changedWords } from "../diff/changed-words.js";
import type { ColumnRange } from "../diff/row-html.js";
import { pageGraphs, type PageGraph, type PageLink } from "../graph/page.js";
import { sizeSentence } from "../wording.js";
import { lineCountsOf, mainFacts, type MainFact } from "./facts.js";
import { CHANGE_SIGNS, CHANGE_WORDS, ChangeOutline, placeText, type OutlineRow } from "./outline.js";
import type { SubchapterHeading } from "./subchapters.js";

/** About as many rows as the first screen has room for. */
const MAX_ROWS = 15;
/** A longer list of further rows would only make the page larger. The diffs have them all. */
const MAX_FURTHER_ROWS = 300;

/** A signature, cut into the words that the other side has too and those that changed. */
type SignatureParts = { text: string; isChanged: boolean }[];

interface PageRow extends PageLink, Omit<OutlineRow, "children" | "tests" | "signatures"> {
  sign: string;
  word: string;
  /** What its label has before the symbol's or the file's own name. */
  qualifier: string;
  signatures: Record<Side, SignatureParts> | null;
  tests: (PageLink & { name: string; change: string; sign: string; word: string })[];
  children: PageRow[];
}

/** What templates/report/outline.njk and graph.njk show. */
export interface PageOutline {
  size: string;
  facts: (Omit<MainFact, "parts"> & { parts: { text: string; href?: string; where?: string }[] })[];
  /** `start` and `share` are percentages of all changed lines. */
  lineCounts: { kind: string; label: string; count: number; start: number; share: number }[];
  chapters: {
    id: string;
    number: number;
    title: string;
    parts: { subchapter: SubchapterHeading | null; rows: PageRow[]; omitted: number; further: PageRow[] }[];
  }[];
  graphs: PageGraph[];
}

function compareSignatures(signatures: Record<Side, string>): Record<Side, SignatureParts> {
  const [before = [], after = []] = changedWords([signatures.old], [signatures.new]);
  const split = (signature: string, ranges: readonly ColumnRange[]): SignatureParts =>
    [0, ...ranges.flat()].map((start, at, starts) => ({
      text: signature.slice(start, starts[at + 1]),
      isChanged: at % 2 === 1,
    }));
  return { old: split(signatures.old, before), new: split(signatures.new, after) };
}

/** Call this before the diffs are rendered, since it asks `lookup` for links to their lines. */
export function pageOutline(change: Change, lookup: ChangeIndex): PageOutline {
  const outline = new ChangeOutline(change);
  const linkTo = (place: CodePlace): PageLink => ({
    href: `#${lookup.idOf(place) ?? "top"}`,
    where: placeText(place, place.file),
  });
  const pageRow = (row: OutlineRow): PageRow => ({
    ...row,
    ...linkTo(row.place),
    sign: CHANGE_SIGNS[row.change],
    word: CHANGE_WORDS[row.change],
    qualifier: row.label.slice(0, row.label.slice(0, -1).lastIndexOf(row.declaration ? "." : "/") + 1),
    signatures: row.signatures && compareSignatures(row.signatures),
    tests: row.tests.map(({ name, change, place }) => ({
      name,
      change,
      sign: CHANGE_SIGNS[change],
      word: CHANGE_WORDS[change],
      ...linkTo(place),
    })),
    children: row.children.map(pageRow),
  });
  const counts = lineCountsOf(change);
  const percentOf = (some: typeof counts): number =>
    Math.round((1000 * sum(some, ({ count }) => count)) / sum(counts, ({ count }) => count)) / 10;
  return {
    size: sizeSentence(change),
    facts: mainFacts(change, outline.index).map((fact) => ({
      ...fact,
      parts: fact.parts.map((part) =>
        typeof part === "string" ? { text: part } : { text: part.name, ...linkTo(part.place) },
      ),
    })),
    lineCounts: counts.map((one, at) => ({ ...one, start: percentOf(counts.slice(0, at)), share: percentOf([one]) })),
    chapters: outline.chapters(MAX_ROWS).map((parts, at) => ({
      id: lookup.chapterId(at),
      number: at + 1,
      title: change.chapters[at]?.title ?? "",
      parts: parts.map(({ subchapter, rows, omitted, omittedRows }) => ({
        subchapter,
        rows: rows.map(pageRow),
        omitted,
        further: omitted > MAX_FURTHER_ROWS ? [] : omittedRows().map(pageRow),
      })),
    })),
    graphs: pageGraphs(change, outline.index, linkTo),
  };
}

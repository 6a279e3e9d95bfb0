import { reasonKey, type ChangedFile, type Hunk, type ShownEntry } from "../../change/change.js";
import { sum } from "../../support/collections.js";
import { pluralize } from "../../support/text.js";
import { RowPainter, type Row } from "../../view/diff/rows.js";
import type { Relation } from "../../view/page/links.js";
import type { Card } from "./outline.js";

/** Unchanged lines that are not shown, by their numbers on the new side. `shift` leads to those on the old. */
export interface Gap {
  from: number;
  to: number;
  shift: number;
}

interface Block {
  gap: Gap | null;
  /** Null where they are those of the block above. */
  reasons: ShownEntry[] | null;
  earlier: ShownEntry[];
  scope: string | null;
  rows: Row[];
  relations: Relation[];
}

export interface CardBody {
  blocks: Block[];
  lastGap: Gap | null;
  /** For a file with no lines to show, such as one that was only moved. */
  fileReasons: ShownEntry[];
}

const MAX_OPEN_LINES = 1500;

/** What stands for a card's lines until they are asked for. */
export function foldOf({ file, hunks }: Card): string | null {
  const lines = sum(hunks, (hunk) => hunk.lines.length);
  const kind = file.status === "deleted" ? "Deleted" : file.generated ? "Generated" : lines > MAX_OPEN_LINES && "Long";
  return kind && lines > 0 ? `${kind} · show ${pluralize(lines, "line")}` : null;
}

/** As in a unified diff, an empty side names the line before it. */
const firstLine = (start: number, lines: number): number => (lines === 0 ? start + 1 : start);

/** The gap above the hunk at `index`. One past the last hunk, it is the end of the file. */
function gapAbove({ hunks }: ChangedFile, index: number, length: number): Gap | null {
  const [above, below] = [hunks[index - 1], hunks[index]];
  const from = above ? firstLine(above.new_start, above.new_lines) + above.new_lines : 1;
  const oldFrom = above ? firstLine(above.old_start, above.old_lines) + above.old_lines : 1;
  const to = below ? firstLine(below.new_start, below.new_lines) - 1 : length;
  return from <= to ? { from, to, shift: oldFrom - from } : null;
}

function distinctReasons({ part }: Card, ids: readonly string[]): Map<string, ShownEntry> {
  const entries = ids.flatMap((id) => part.entries.get(id) ?? []).filter(({ intent }) => intent !== null);
  return new Map(entries.map((entry) => [reasonKey(entry), entry]));
}

/** For a card that shows no lines: its file has none, or they are folded away. */
export function fileReasonsOf(card: Card): ShownEntry[] {
  return card.told ? [] : [...distinctReasons(card, card.file.entries).values()];
}

export function bodyOf(card: Card): CardBody {
  const { part, file, hunks, length, told } = card;
  const painter = new RowPainter();
  const distinct = (ids: readonly string[]): Map<string, ShownEntry> => distinctReasons(card, ids);
  const keysOf = (hunk: Hunk): string => [...distinct(hunk.entries).keys()].join();
  const blocks = hunks.map((hunk, index) => {
    const reasons = distinct(hunk.entries);
    if (told) reasons.delete(reasonKey(told));
    const above = hunks[index - 1];
    const isTold =
      (above !== undefined && keysOf(above) === keysOf(hunk)) || (told !== undefined && reasons.size === 0);
    return {
      gap: gapAbove(file, file.hunks.indexOf(hunk), length),
      reasons: isTold ? null : [...reasons.values()],
      earlier: [...distinct(hunk.earlier).values()],
      scope: hunk.scope,
      rows: painter.rows(file.path, hunk.lines, file.generated),
      relations: part.links.ofLines(hunk.readable ?? hunk.lines),
    };
  });
  const last = hunks.at(-1);
  const fileReasons = last ? [] : fileReasonsOf(card);
  return { blocks, fileReasons, lastGap: last ? gapAbove(file, file.hunks.indexOf(last) + 1, length) : null };
}

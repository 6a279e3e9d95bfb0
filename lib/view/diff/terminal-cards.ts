import type { Colors } from "picocolors/types";
import type { Change } from "../../change/change.js";
import type { DiffLine, Hunk } from "../../change/changed-file.js";
import type { ShownEntry } from "../../change/shown-entry.js";
import { range, unique } from "../../support/collections.js";
import { escapeControls, oneLine, splitLines } from "../../support/text.js";
import type { ChangeIndex } from "../change-index.js";
import { placeText } from "../outline/outline.js";
import { commitAndDay, replacedAmong, REPLACES } from "../replaced.js";
import { earlierReasons, statusOf } from "../wording.js";
import type { Card, CardLayout, MarginNote } from "./cards.js";
import { describeLines } from "./line-ranges.js";
import { summarizePieces } from "./piece-summary.js";
import { shownSpans } from "./shown-spans.js";

/** Prints the reason that some entries share. */
type PrintReason = (entries: readonly ShownEntry[], indent: string) => string[];

const SIGNS = { context: " ", added: "+", removed: "-" };
/** Stands beside another chapter's lines, since dimming is lost without colours. */
const OTHER = "·";

export const showsLines = ({ file }: Card): boolean => file.status !== "deleted" && !file.generated;

/** The cards of a change as terminal lines. A card's several reasons are listed above it, and numbered beside its lines. */
export class TerminalCards {
  constructor(
    private readonly change: Change,
    private readonly lookup: ChangeIndex,
    private readonly layout: CardLayout,
    private readonly colors: Colors,
  ) {}

  /** Names hunks that are printed elsewhere than at `place`. */
  pointer(card: Card, hunks: readonly Hunk[], place: string): string {
    const where = card.place === place ? "shown with the rest of the file" : `shown in ${card.place}`;
    return this.heading(card, [describeLines(hunks)?.label, where]);
  }

  lines(card: Card, printReason: PrintReason): string[] {
    const { file, hunks, parts } = card;
    const { dim } = this.colors;
    const notes = showsLines(card) ? this.layout.notesOf(card) : [];
    const rows = showsLines(card) ? this.rows(card, notes) : [];
    const summary = summarizePieces(this.layout.piecesOf(hunks), this.change);
    const next = parts[parts.indexOf(card) + 1];
    const scopes = unique(hunks.flatMap(({ scope }) => scope ?? []));
    const ids = hunks.length > 0 ? unique(hunks.flatMap(({ entries }) => entries)) : file.entries;
    const heading = this.heading(card, [
      file.status !== "modified" && statusOf(file),
      parts.length > 1 && `part ${parts.indexOf(card) + 1} of ${parts.length}${next ? `, next in ${next.place}` : ""}`,
      scopes.length > 0 && `in ${scopes.join(", ")}`,
      summary.label,
      notes.length === 0 && ids.length > 0 && `entry ${ids.join(", ")}`,
    ]);
    const notice = file.notice ?? (file.generated ? `Generated file: +${file.additions} −${file.deletions}` : null);
    const told = new Set(this.lookup.entries(ids).map(({ intent }) => intent));
    const earlier = earlierReasons(this.lookup.entries(hunks.flatMap((hunk) => hunk.earlier)));
    const facts = [
      ...summary.moves.map(({ text, place }) => `${text} ${placeText(place, place.file)}`),
      ...earlier.flatMap(({ intent }) => (told.has(intent) ? [] : splitLines(`Earlier: ${intent}`))),
    ];
    return [
      heading,
      ...[notice ?? [], file.remarks ?? []].flat().map((text) => `  ${escapeControls(text)}`),
      ...notes.flatMap((note) => this.note(card, note, printReason)),
      ...(showsLines(card)
        ? rows
        : this.replaced(
            card,
            hunks.flatMap(({ lines }) => lines),
            new Set(),
          )),
      ...facts.map((text) => dim(`  ${escapeControls(text)}`)),
    ];
  }

  private heading({ file }: Card, facts: readonly (string | false | null | undefined)[]): string {
    const { bold, dim } = this.colors;
    const text = escapeControls(facts.filter(Boolean).join(" · "));
    return `  ${bold(escapeControls(file.path))}${text && ` ${dim(text)}`}`;
  }

  private note(card: Card, { number, entries, chapter, hunks }: MarginNote, printReason: PrintReason): string[] {
    const facts = [
      describeLines(hunks)?.label,
      chapter !== undefined && chapter !== card.chapter && `chapter ${chapter + 1}`,
      entries.length > 0 ? `entry ${entries.map(({ id }) => id).join(", ")}` : "no reason was recorded",
    ];
    const { cyan, dim } = this.colors;
    return [
      `  ${cyan(`[${number}]`)} ${dim(escapeControls(facts.filter(Boolean).join(" · ")))}`,
      ...printReason(entries, "      "),
    ];
  }

  private replaced({ file }: Card, lines: readonly DiffLine[], told: Set<string>): string[] {
    const untold = replacedAmong(this.change, file.path, lines).filter(({ intent }) => !told.has(intent));
    for (const { intent } of untold) told.add(intent);
    const { yellow, dim } = this.colors;
    return untold.map(
      (one) => `  ${yellow(`${REPLACES}:`)} ${escapeControls(oneLine(one.intent))} ${dim(`(${commitAndDay(one)})`)}`,
    );
  }

  private rows(card: Card, notes: readonly MarginNote[]): string[] {
    const { dim, cyan, green, red } = this.colors;
    const listing = this.lookup.listing(card.file);
    const labels = new Map(card.hunks.map((hunk) => [hunk, ""]));
    for (const { number, hunks } of notes) for (const hunk of hunks) labels.set(hunk, `${labels.get(hunk)}[${number}]`);
    const spans = shownSpans(listing, card.hunks).map(([from, to]) =>
      range(from, to).flatMap((position) => {
        const [line, hunk] = [listing.lineAt(position), listing.hunkAt(position)];
        return line ? { line, label: hunk && line.kind !== "context" ? (labels.get(hunk) ?? OTHER) : "" } : [];
      }),
    );
    const width = spans.flat().reduce((most, { label }) => Math.max(most, label ? label.length + 1 : 0), 0);
    const told = new Set<string>();
    const removed: DiffLine[] = [];
    const printed = spans.flatMap((span, index) => [
      ...(index > 0 ? [dim("⋯".padStart(6))] : []),
      ...span.flatMap(({ line, label }, at) => {
        const paint = label === OTHER ? dim : { context: String, added: green, removed: red }[line.kind];
        const number = dim(String(line.new ?? line.old).padStart(6));
        const margin = width > 0 ? (label === OTHER ? dim : cyan)(label.padEnd(width)) : "";
        if (label !== OTHER && line.kind === "removed") removed.push(line);
        const endsRun = removed.length > 0 && (span[at + 1]?.line.kind ?? "context") === "context";
        return [
          `${number} ${margin}${paint(`${SIGNS[line.kind]} ${escapeControls(line.text)}`)}`.trimEnd(),
          ...(endsRun ? this.replaced(card, removed.splice(0), told) : []),
        ];
      }),
    ]);
    const hasOthers = spans.some((span) => span.some(({ label }) => label === OTHER));
    return hasOthers ? [...printed, dim(`  ${OTHER} marks the lines of other chapters`)] : printed;
  }
}

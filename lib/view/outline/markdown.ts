import type { Change, CodePlace } from "../../change/change.js";
import { pluralize } from "../../support/text.js";
import { code, text } from "../markdown-text.js";
import { mainFacts, type FactPart } from "./facts.js";
import { CHANGE_WORDS, ChangeOutline, flattenRows, type OutlinePart, type OutlineRow } from "./outline.js";

/** Turns a label, which is finished Markdown, into a link to a place. Where there is no forge it returns the label. */
export type PlaceLinker = (label: string, place: CodePlace) => string;

/** The main facts and the outline, as Markdown. The chapters together have about `maxRows` rows. */
export class MarkdownOutline {
  private readonly outline: ChangeOutline;
  private readonly chapters: OutlinePart[][];

  constructor(
    private readonly change: Change,
    private readonly link: PlaceLinker,
    maxRows: number,
  ) {
    this.outline = new ChangeOutline(change);
    this.chapters = this.outline.chapters(maxRows);
  }

  /** A list of what is new, gone and changed. Empty where no file changed. */
  facts(): string {
    const format = (part: FactPart): string =>
      typeof part === "string" ? part : this.link(code(part.name), part.place);
    return mainFacts(this.change, this.outline.index)
      .map(({ verb, parts }) => `- **${verb}** ${parts.map(format).join("")}`)
      .join("\n");
  }

  /** The outline of the chapter at `position`, as a nested list. */
  chapter(position: number): string {
    const lines = (this.chapters[position] ?? []).flatMap(({ subchapter, rows, omitted }) => {
      const items = [
        ...flattenRows(rows).map(({ row, depth }) => `${"  ".repeat(depth)}- ${this.row(row)}`),
        ...(omitted > 0 ? [`- _and ${omitted} more_`] : []),
      ];
      return subchapter ? [`- **${text(subchapter.title)}**`, ...items.map((item) => `  ${item}`)] : items;
    });
    return lines.join("\n");
  }

  private row({ label, parameters, change, signatures, notes, place, tests, fileName }: OutlineRow): string {
    const facts = [
      `${this.link(code(label + parameters), place)} ${CHANGE_WORDS[change]}${fileName ? ` in ${this.link(code(fileName), place)}` : ""}`,
      ...(signatures ? [`${code(signatures.old)} → ${code(signatures.new)}`] : []),
      ...notes.map(text),
      ...(tests[0] ? [this.link(pluralize(tests.length, "test"), tests[0].place)] : []),
    ];
    return facts.join(" · ");
  }
}

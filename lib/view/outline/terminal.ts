import type { Colors } from "picocolors/types";
import type { Change } from "../../change/change.js";
import { escapeControls, pluralize } from "../../support/text.js";
import { lineCountSentence, mainFacts } from "./facts.js";
import { CHANGE_SIGNS, CHANGE_WORDS, ChangeOutline, flattenRows, placeText, type OutlineRow } from "./outline.js";

const MAX_ROWS = 40;

/** The main facts and the outline, as terminal lines. */
export class TerminalOutline {
  private readonly outline: ChangeOutline;

  constructor(
    private readonly change: Change,
    private readonly colors: Colors,
  ) {
    this.outline = new ChangeOutline(change);
  }

  facts(): string[] {
    const { bold, dim } = this.colors;
    const facts = mainFacts(this.change, this.outline.index).map(({ verb, parts }) => {
      const words = parts.map((part) => (typeof part === "string" ? part : bold(escapeControls(part.name))));
      return `${verb} ${words.join("")}.`;
    });
    const counts = lineCountSentence(this.change);
    return counts ? [...facts, dim(counts)] : facts;
  }

  /** With `isWhole`, it has every row and names every test. */
  lines(isWhole = false): string[] {
    const { bold, cyan, dim } = this.colors;
    return this.outline.chapters(isWhole ? Infinity : MAX_ROWS).flatMap((parts, at) => [
      bold(cyan(`${at + 1}. ${escapeControls(this.change.chapters[at]?.title ?? "")}`)),
      ...parts.flatMap(({ subchapter, rows, omitted }) => {
        const indent = subchapter ? "    " : "  ";
        return [
          ...(subchapter ? [`  ${cyan(`${at + 1}.${subchapter.number} ${escapeControls(subchapter.title)}`)}`] : []),
          ...flattenRows(rows).flatMap(({ row, depth }) =>
            this.rowLines(row, isWhole).map((line) => indent + "  ".repeat(depth) + line),
          ),
          ...(omitted > 0 ? [indent + dim(`and ${omitted} more, which ccr show --outline lists`)] : []),
        ];
      }),
    ]);
  }

  private rowLines(row: OutlineRow, namesTests: boolean): string[] {
    const { bold, dim, green, red, yellow, magenta } = this.colors;
    const { label, parameters, change, signatures, notes, declaration, tests } = row;
    const paint = { added: green, removed: red, renamed: magenta, moved: magenta, signature: yellow, body: yellow }[
      change
    ];
    const facts = [
      ...(declaration ? [placeText(declaration, declaration.file)] : []),
      ...notes,
      ...(tests.length > 0 && !namesTests ? [pluralize(tests.length, "test")] : []),
    ];
    const details = [
      ...(signatures ? [`was: ${signatures.old}`, `now: ${signatures.new}`] : []),
      ...(namesTests ? tests.map((test) => `${CHANGE_WORDS[test.change]} test: ${test.name}`) : []),
    ];
    const name = `${paint(CHANGE_SIGNS[change])} ${bold(escapeControls(label))}${escapeControls(parameters)}`;
    return [
      facts.length > 0 ? `${name}  ${dim(escapeControls(facts.join(" · ")))}` : name,
      ...details.map((detail) => `    ${dim(escapeControls(detail))}`),
    ];
  }
}

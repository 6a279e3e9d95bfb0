// A page with no server behind it holds all that its script needs: each card's body, and the lines that gaps hide.
import type { ChangedFile } from "../../change/changed-file.js";
import { sum, unique } from "../../support/collections.js";
import { MIB } from "../../support/limits.js";
import { escapeControls } from "../../support/text.js";
import { browserScript } from "../browser-scripts.js";
import { grammarOfFile, type CardBody } from "../diff/card-body.js";
import type { CardView } from "../diff/card-view.js";
import { prismScript } from "../diff/prism-script.js";
import type { EmbeddedLines, HiddenRun } from "../diff/protocol.js";
import { RowRenderer } from "../diff/rows.js";
import type { DiffView, FileView } from "../diff/view.js";
import { withPackedRows } from "./packed-rows.js";

/** How many characters of hidden lines, and of pictures, one page holds. */
const HIDDEN_CHARS = MIB / 2;
const IMAGE_CHARS = 4 * MIB;
/** A page with more rows or files than this lays out only the cards that are near the viewport. */
const LARGE = { rows: 2000, files: 30 };

/** Null if the lines have more than `maxChars`. */
function runsOf(view: DiffView, file: FileView, maxChars: number): { runs: HiddenRun[]; chars: number } | null {
  const runs: HiddenRun[] = [];
  const listing = view.lookup.listing(file.file);
  let [chars, next] = [0, 0];
  for (const [from, to] of view.gapsOf(file).sort(([a], [b]) => a - b)) {
    for (let position = Math.max(from, next); position < to; position++) {
      const line = listing.lineAt(position);
      const text = escapeControls(line?.text ?? "");
      if (!line || (chars += text.length + 3) > maxChars) return null;
      const last = runs.at(-1);
      if (last?.kind === line.kind && last.from + last.texts.length === position) last.texts.push(text);
      else runs.push({ from: position, kind: line.kind, old: line.old, new: line.new, texts: [text] });
    }
    next = Math.max(next, to);
  }
  return { runs, chars };
}

/** The shortest files go first, so that the most files can be expanded. Generated ones go last. */
function hiddenLinesOf(view: DiffView): Map<FileView, HiddenRun[]> {
  const lengthOf = ({ file }: FileView): number => file.source?.length ?? 0;
  const files = view.files.toSorted(
    (a, b) => Number(a.file.generated) - Number(b.file.generated) || lengthOf(a) - lengthOf(b),
  );
  const found = new Map<FileView, HiddenRun[]>();
  let left = HIDDEN_CHARS;
  for (const file of files) {
    const hidden = runsOf(view, file, left);
    if (!hidden?.runs.length) continue;
    found.set(file, hidden.runs);
    left -= hidden.chars;
  }
  return found;
}

/** Make it once all links to lines have been asked for. */
export class StandalonePage {
  /** The JSON of `EmbeddedLines`, as it may stand in a script element. */
  readonly hiddenLines: string;
  readonly script: string;
  readonly isLarge: boolean;
  private readonly expandable: Set<ChangedFile>;
  private readonly rowRenderer = new RowRenderer();
  private imageChars = 0;

  constructor(private readonly view: DiffView) {
    const hidden = [...hiddenLinesOf(view)];
    const embedded: EmbeddedLines = Object.fromEntries(hidden.map(([{ whole }, runs]) => [whole.id, runs]));
    this.hiddenLines = JSON.stringify(embedded).replaceAll("<", "\\u003c");
    this.expandable = new Set(hidden.map(([{ file }]) => file));
    const grammars = unique(view.files.flatMap(({ file }) => grammarOfFile(file) ?? []));
    this.script = prismScript(grammars) + browserScript("report");
    this.isLarge = view.files.length > LARGE.files || sum(view.files, ({ whole }) => whole.rows) > LARGE.rows;
  }

  /** Templates call this for each card. */
  readonly bodyOf = (card: CardView): CardBody => {
    const whole = this.view.body(card, this.rowRenderer);
    const body = this.isLarge ? withPackedRows(whole, this.view.lookup.linkedIds) : whole;
    const chars = sum(body.images, ({ url }) => url.length);
    const hasRoom = this.imageChars + chars <= IMAGE_CHARS;
    if (hasRoom) this.imageChars += chars;
    return { ...body, canExpand: this.expandable.has(body.file), images: hasRoom ? body.images : [] };
  };
}

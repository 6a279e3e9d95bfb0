import type { ChangedFile, Hunk, Piece, ShownEntry } from "../../change/change.js";
import { unique } from "../../support/collections.js";
import { pluralize } from "../../support/text.js";
import { RowPainter, type Row } from "../diff/rows.js";
import { provenance, sizeOfHunks, UNTOUCHED, type Remark } from "../wording.js";
import type { Links, Relation } from "./links.js";
import type { FileLink, Places } from "./places.js";

/** Hunks of one file under one caption. */
export interface Excerpt {
  id: string;
  file: ChangedFile;
  link: FileLink;
  additions: number;
  deletions: number;
  hunks: { scope: string | null; /** Lines lie between it and the hunk before. */ gap: boolean; rows: Row[] }[];
  /** What stands for the lines while they are folded. */
  fold: string | null;
  /** Excerpts that show hunks of this one, since those have a second reason. */
  shownIn: string[];
  earlier: { intent: string; provenance: string }[];
  notes: Remark[];
  relations: Relation[];
}

const MAX_OPEN_LINES = 400;

function foldOf(file: ChangedFile, lines: number): string | null {
  const size = pluralize(lines, "line");
  if (file.status === "deleted") return file.notice ?? size;
  if (file.generated) return `Generated file · ${size}`;
  if (file.untouched) return `${UNTOUCHED} · ${size}`;
  return lines > MAX_OPEN_LINES ? `Long change · ${size}` : null;
}

function mentions({ scope, lines }: Hunk, name: string): boolean {
  const word = name.replace(/\(.*/, "").split(/[.:#]/).at(-1) ?? name;
  return Boolean(scope?.includes(word)) || lines.some(({ kind, text }) => kind !== "context" && text.includes(word));
}

/** Hands out each hunk and each note once, in reading order. */
export class Excerpts {
  private readonly painter: RowPainter;
  private readonly shown = new Map<Hunk, string>();
  private readonly notes: Set<Remark>;
  private made = 0;

  constructor(
    private readonly places: Places,
    private readonly links: Links,
    private readonly entries: ReadonlyMap<string, ShownEntry>,
    notes: readonly Remark[],
  ) {
    this.painter = new RowPainter((line) => places.rowId(line));
    this.notes = new Set(notes);
  }

  /** One excerpt for each run of pieces in the same file. */
  of(pieces: readonly Piece[]): Excerpt[] {
    const runs: { file: ChangedFile; hunks: Hunk[] }[] = [];
    for (const piece of pieces) {
      const file = this.places.file(piece.file);
      if (!file || file.excluded) continue;
      if (runs.at(-1)?.file !== file) runs.push({ file, hunks: [] });
      const hunk = file.hunks[piece.hunk ?? -1];
      if (hunk) runs.at(-1)?.hunks.push(hunk);
    }
    return runs.map(({ file, hunks }) => this.excerpt(file, hunks));
  }

  /** The hunks of a file that no chapter has shown. */
  rest(file: ChangedFile): Excerpt[] {
    const hunks = file.hunks.filter((hunk) => !this.shown.has(hunk));
    return hunks.length > 0 ? [this.excerpt(file, hunks)] : [];
  }

  private excerpt(file: ChangedFile, all: readonly Hunk[]): Excerpt {
    const id = `diff-${++this.made}`;
    const shownIn = unique(all.flatMap((hunk) => this.shown.get(hunk) ?? []));
    const hunks = all.filter((hunk) => !this.shown.has(hunk));
    for (const hunk of hunks) this.shown.set(hunk, id);
    const lines = hunks.flatMap((hunk) => hunk.readable ?? hunk.lines);
    // Few readers open these, so the time for colouring goes to the others.
    const isPlain = file.generated || file.status === "deleted";
    const earlier = hunks.flatMap((hunk) => hunk.earlier).flatMap((entry) => this.entries.get(entry) ?? []);
    return {
      id,
      file,
      link: this.places.fileLink(file.path),
      ...sizeOfHunks(hunks),
      hunks: hunks.map((hunk, index) => {
        const before = hunks[index - 1];
        const gap = before !== undefined && before.new_start + before.new_lines !== hunk.new_start;
        return { scope: hunk.scope, gap, rows: this.painter.rows(file.path, hunk.readable ?? hunk.lines, isPlain) };
      }),
      fold: lines.length > 0 ? foldOf(file, lines.length) : null,
      shownIn,
      earlier: [...new Map(earlier.map((entry) => [entry.intent, entry])).values()].flatMap((entry) =>
        entry.intent === null ? [] : { intent: entry.intent, provenance: provenance(entry) },
      ),
      notes: this.takeNotes(file, hunks),
      relations: this.links.ofLines(lines),
    };
  }

  private takeNotes({ path }: ChangedFile, hunks: readonly Hunk[]): Remark[] {
    const fits = ({ file, name }: Remark): boolean =>
      file === path && (name === undefined || hunks.some((hunk) => mentions(hunk, name)));
    const taken = [...this.notes].filter(fits);
    for (const note of taken) this.notes.delete(note);
    return taken;
  }
}

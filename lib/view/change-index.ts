import type { Change, CodePlace, Passage } from "../change/change.js";
import type { ChangedFile, DiffLine } from "../change/changed-file.js";
import { hasText, type ShownEntry } from "../change/shown-entry.js";
import type { Evidence, Side } from "../connections/types.js";
import type { Goal } from "../intent/store/goal.js";
import { Listing } from "./diff/listing.js";

export interface FileLink {
  path: string;
  /** The path in two parts, so that the name can stand out. */
  folder: string;
  name: string;
  /** The id of its first card. Null for a file that did not change. */
  id: string | null;
}

export interface LineLink extends FileLink {
  line: number;
  side: Side;
  /** False where the line's text is not known. `id` is then that of the file. */
  isShown: boolean;
}

/** Looks up a change's files, entries and HTML ids. An id is a position, so no path ever becomes part of a URL. */
export class ChangeIndex {
  /** The ids of the rows that links lead to. */
  readonly linkedIds = new Set<string>();
  private readonly files: Map<string, { file: ChangedFile; id: string }>;
  private readonly entriesById: Map<string, ShownEntry>;
  private readonly goals: Map<string, Goal>;
  private readonly listings = new Map<ChangedFile, Listing>();
  private readonly linked = new Map<ChangedFile, Set<number>>();

  /** `prefix` starts every id, for a page that shows several changes. */
  constructor(
    { files, entries, goals }: Change,
    private readonly prefix = "",
  ) {
    this.goals = new Map(goals.map((goal) => [goal.id, goal]));
    this.entriesById = new Map(entries.map((entry) => [entry.id, entry]));
    this.files = new Map(files.map((file, index) => [file.path, { file, id: `${prefix}file-${index + 1}` }]));
  }

  listing(file: ChangedFile): Listing {
    const listing = this.listings.get(file) ?? new Listing(file);
    this.listings.set(file, listing);
    return listing;
  }

  file(path: string): ChangedFile | undefined {
    return this.files.get(path)?.file;
  }

  entries(ids: readonly string[]): ShownEntry[] {
    return ids.flatMap((id) => this.entriesById.get(id) ?? []);
  }

  goal({ goal }: ShownEntry): Goal | undefined {
    return this.goals.get(goal ?? "");
  }

  /** All entries of a passage read the same, so the first one stands for them. Undefined if it has nothing to say. */
  reason({ entries }: Passage): ShownEntry | undefined {
    const entry = this.entriesById.get(entries[0] ?? "");
    return entry && hasText(entry) ? entry : undefined;
  }

  fileLink(path: string): FileLink {
    const cut = path.lastIndexOf("/") + 1;
    return { path, folder: path.slice(0, cut), name: path.slice(cut), id: this.files.get(path)?.id ?? null };
  }

  /** `index` is a position in the Change's `chapters`. */
  chapterId(index: number): string {
    return `${this.prefix}chapter-${index + 1}`;
  }

  /** A page shows every line that is linked to, so call this for all links before any card's body is made. */
  lineLink({ file: path, line, side }: Pick<Evidence, "file" | "line" | "side"> & Partial<Evidence>): LineLink {
    const [file, link] = [this.file(path), { ...this.fileLink(path), line, side }];
    const position = file && this.listing(file).positionOf(side, line);
    const row = file && position !== undefined && this.listing(file).lineAt(position);
    if (!row) return { ...link, isShown: false };
    this.linked.set(file, this.linkedPositions(file).add(position));
    const id = this.rowId(file, row);
    this.linkedIds.add(id);
    return { ...link, id, isShown: true };
  }

  /** The id of a line's row, or of a file's first card. */
  idOf({ file, line, side }: CodePlace): string | null {
    return (line === null ? this.fileLink(file) : this.lineLink({ file, line, side })).id;
  }

  /** The positions in a file's listing that links lead to. */
  linkedPositions(file: ChangedFile): Set<number> {
    return this.linked.get(file) ?? new Set();
  }

  rowId({ path }: ChangedFile, line: Pick<DiffLine, Side>): string {
    return `${this.files.get(path)?.id}-${line.new === null ? `old-${line.old}` : `line-${line.new}`}`;
  }
}

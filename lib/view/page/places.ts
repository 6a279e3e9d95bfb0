import type { Change, ChangedFile, DiffLine } from "../../change/change.js";
import type { Evidence } from "../../connections/types.js";

export interface FileLink {
  path: string;
  /** The path in two parts, so that the name can stand out. */
  folder: string;
  name: string;
  /** Null for a file that has no section of its own. */
  id: string | null;
}

export interface LineLink extends FileLink {
  line: number;
  side: Evidence["side"];
  /** The row that it leads to: the line itself, or else the nearest one that is shown. */
  row: DiffLine | undefined;
}

/** What can be linked to in a page. Ids are positions, so that no path ever becomes part of a URL. */
export class Places {
  private readonly files: Map<string, { file: ChangedFile; id: string }>;
  private readonly rows = new Map<DiffLine, string>();

  constructor({ files }: Change) {
    this.files = new Map(files.map((file, index) => [file.path, { file, id: `file-${index + 1}` }]));
  }

  file(path: string): ChangedFile | undefined {
    return this.files.get(path)?.file;
  }

  fileLink(path: string): FileLink {
    const cut = path.lastIndexOf("/") + 1;
    return { path, folder: path.slice(0, cut), name: path.slice(cut), id: this.files.get(path)?.id ?? null };
  }

  /** Only rows that are linked to get an id, so all links must be made before the rows are. */
  lineLink({ file: path, line, side }: Evidence): LineLink {
    const link = this.fileLink(path);
    let [row, distance]: [DiffLine | undefined, number] = [undefined, Infinity];
    for (const hunk of this.file(path)?.hunks ?? []) {
      for (const shown of hunk.readable ?? hunk.lines) {
        const away = Math.abs((shown[side] ?? Infinity) - line);
        if (away < distance) [row, distance] = [shown, away];
      }
    }
    if (!row) return { ...link, line, side, row };
    const id = `${link.id}-${row.new === null ? `old-${row.old}` : `line-${row.new}`}`;
    this.rows.set(row, id);
    return { ...link, id, line, side, row };
  }

  rowId(line: DiffLine): string | undefined {
    return this.rows.get(line);
  }
}

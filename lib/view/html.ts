import nunjucks from "nunjucks";
import type { Change, ChangedFile, Chapter, Hunk, Passage, ShownEntry } from "../change/change.js";
import { shortId } from "../git/commits.js";
import { sum, unique } from "../support/collections.js";
import type { Level, Mode } from "../support/levels.js";
import { readText } from "../support/files.js";
import { packagePath } from "../support/paths.js";
import { count, visible } from "../support/text.js";
import { readableTime } from "../support/time.js";
import { isLarge, LARGE_CHANGE, NO_CONNECTIONS, openingOf, provenance, statusOf, UNEXPLAINED } from "./wording.js";

export interface PageOptions {
  mode: Mode;
  level: Level;
  now: Date;
}

/** What the templates look up in a Change. */
class Page {
  private readonly files: Map<string, { file: ChangedFile; anchor: string }>;
  private readonly entries: Map<string, ShownEntry>;

  constructor(private readonly change: Change) {
    this.files = new Map(change.files.map((file, index) => [file.path, { file, anchor: `file-${index + 1}` }]));
    this.entries = new Map(change.entries.map((entry) => [entry.id, entry]));
  }

  file(path: string): ChangedFile | undefined {
    return this.files.get(path)?.file;
  }

  anchor(path: string): string | undefined {
    return this.files.get(path)?.anchor;
  }

  reason({ entries }: Passage): ShownEntry | undefined {
    return this.entries.get(entries[0] ?? "");
  }

  earlier({ earlier }: Hunk): string[] {
    return unique(earlier.flatMap((id) => this.entries.get(id)?.intent ?? []));
  }

  /** Each passage that a file has a part in. */
  appearances(path: string): { number: number; chapter: Chapter; reason: ShownEntry | undefined }[] {
    return this.change.chapters.flatMap((chapter, index) =>
      (chapter.files.includes(path) ? chapter.passages : [])
        .filter(({ pieces }) => pieces.some(({ file }) => file === path))
        .map((passage) => ({
          number: index + 1,
          chapter,
          reason: chapter.explained ? this.reason(passage) : undefined,
        })),
    );
  }
}

/** One file that needs no network and no script. Text from the change is only ever a template's data. */
export function renderPage(change: Change, { mode, level, now }: PageOptions): string {
  const environment = new nunjucks.Environment(new nunjucks.FileSystemLoader(packagePath("templates")), {
    autoescape: true,
    trimBlocks: true,
    lstripBlocks: true,
  });
  const filters = {
    text: visible,
    prose: (text: string) => text.split(/\r?\n/).map(visible).join("\n"),
    count,
    provenance,
    statusOf,
    shortId,
  };
  for (const [name, filter] of Object.entries(filters)) environment.addFilter(name, filter);
  const commit = change.target.kind === "commit" ? change.target.commits.at(-1) : undefined;
  return environment.render("report.njk", {
    ...change,
    page: new Page(change),
    commit,
    mode,
    level,
    date: readableTime(commit ? new Date(commit.date) : now),
    generated: readableTime(now),
    opening: openingOf(change),
    additions: sum(change.files, (file) => file.additions),
    deletions: sum(change.files, (file) => file.deletions),
    words: { large: isLarge(change) ? LARGE_CHANGE : null, noConnections: NO_CONNECTIONS, unexplained: UNEXPLAINED },
    css: readText(packagePath("templates/report.css")),
  });
}

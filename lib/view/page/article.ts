import type { Change, ChangedFile, Chapter, ShownEntry, Story } from "../../change/change.js";
import { groupBy } from "../../support/collections.js";
import { notesOf, readsTheSame, reasonOf, type Remark } from "../wording.js";
import { Excerpts, type Excerpt } from "./excerpts.js";
import { Links, type LinkRow, type Relation } from "./links.js";
import type { FileLink, Places } from "./places.js";

interface Told {
  reason: ShownEntry | undefined;
  /** The chapter's title has all its words, so they are not shown again. */
  isTitle: boolean;
}

export interface ChapterView extends Pick<Chapter, "title" | "explained"> {
  number: number;
  story: Story["chapters"][number] | undefined;
  /** The agent had a part in none of its files. */
  untouched: boolean;
  files: FileLink[];
  passages: (Told & { excerpts: Excerpt[] })[];
}

export interface FileView {
  file: ChangedFile;
  link: FileLink;
  notes: Remark[];
  appearances: (Told & { chapter: ChapterView; excerpt: Excerpt })[];
  relations: Relation[];
  excerpts: Excerpt[];
}

export interface Article {
  chapters: ChapterView[];
  links: LinkRow[];
  files: FileView[];
}

/** A Change with every reference looked up, so that the templates only print. */
export function articleOf(change: Change, places: Places): Article {
  const { story } = change;
  const entries = new Map(change.entries.map((entry) => [entry.id, entry]));
  const notes = notesOf(change);
  const links = new Links(change.connections, places);
  const excerpts = new Excerpts(places, links, entries, notes);

  const chapters = change.chapters.map(({ title, explained, files, passages }, index) => ({
    title,
    explained,
    number: index + 1,
    story: story?.chapters.find(({ chapter }) => chapter === index),
    untouched: files.every((path) => places.file(path)?.untouched),
    files: files.map((path) => places.fileLink(path)),
    passages: passages.map((passage) => ({
      reason: explained ? reasonOf(passage, entries) : undefined,
      isTitle: readsTheSame(title, reasonOf(passage, entries)?.intent ?? ""),
      excerpts: excerpts.of(passage.pieces),
    })),
  }));
  const appearances = groupBy(
    chapters.flatMap((chapter) =>
      chapter.passages.flatMap(({ excerpts, ...told }) =>
        [...groupBy(excerpts, ({ file }) => file).values()].map(([excerpt]) => ({ ...told, chapter, excerpt })),
      ),
    ),
    ({ excerpt }) => excerpt.file,
  );
  const files = change.files.map((file) => ({
    file,
    link: places.fileLink(file.path),
    notes: notes.filter((note) => note.file === file.path),
    appearances: appearances.get(file) ?? [],
    relations: links.ofFile(file.path),
    excerpts: excerpts.rest(file),
  }));
  return { chapters, links: links.rows, files };
}

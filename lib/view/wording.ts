import type { Change, ChangedFile, ShownEntry } from "../change/change.js";
import { shortId } from "../git/commits.js";
import type { Source } from "../intent/entry.js";
import { count } from "../support/text.js";

// The sentences that all views share.

export const NO_CONNECTIONS = "No cross-file dependencies detected";
export const UNEXPLAINED =
  "No reason was recorded for these changes. A person or a tool may have made them, or the agent gave none.";
export const LARGE_CHANGE = "Large session — some details may be summarized";

const LARGE_FILES = 30;

const SOURCE_WORDS: Record<Source, string> = {
  declared: "declared by the agent",
  user: "given by the user",
  manifest: "from the manifest",
  narrated: "narrated by the agent",
  summary: "from the agent's summary",
  none: "no reason recorded",
};

export function isLarge({ files }: Change): boolean {
  return files.length > LARGE_FILES;
}

/** Where a reason came from. */
export function provenance({ source, file_level, via }: ShownEntry): string {
  return [SOURCE_WORDS[source], file_level && "file-level", via && `via ${shortId(via)}`].filter(Boolean).join(", ");
}

export function statusOf({ status, old_path }: ChangedFile): string {
  return old_path === null ? status : `renamed from ${old_path}`;
}

/** Text, and the files that it names, so that a view can link them. */
export type Sentence = (string | { file: string })[];

function listOf(files: readonly string[]): Sentence {
  return files.flatMap((file, index) => [index === 0 ? "" : index === files.length - 1 ? " and " : ", ", { file }]);
}

/** An opening that names every file, for a change with no story. */
export function openingOf({ target, files, chapters }: Change): Sentence[] {
  if (files.length === 0) return [["No files changed."]];
  const subject = {
    uncommitted: "The uncommitted work",
    commit: "This commit",
    range: "This range",
    branch: "This branch",
    session: "This session",
  };
  const explained = chapters.filter((chapter) => chapter.explained);
  const rest = chapters.filter((chapter) => !chapter.explained).flatMap((chapter) => chapter.files);
  const told = explained.length > 1 ? `, in ${count(explained.length, "chapter")}` : "";
  return [
    [`${subject[target.kind]} changes ${count(files.length, "file")}${told}.`],
    ...explained.map(({ title, files }): Sentence => [`“${title}” touches `, ...listOf(files), "."]),
    ...(rest.length > 0 ? [["No reason was recorded for changes in ", ...listOf([...new Set(rest)]), "."]] : []),
    ...files.filter(({ excluded }) => excluded).map(({ notice }) => [`${notice}.`]),
  ];
}

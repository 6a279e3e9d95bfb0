import * as z from "zod/mini";
import { LEVELS } from "../../config/levels.js";
import { changedLines } from "../../diff/blocks.js";
import { Hasher } from "../../support/hash.js";
import { lineStartRedactor } from "../../support/redact.js";
import { normalizeLine } from "../match/fingerprint.js";
import type { FileMatch } from "../match/match.js";

const Part = z.looseObject({
  /** arc, chapter, file or method. */
  about: z.string(),
  text: z.string(),
  /** What it describes: these entries' lines or, with no entries, all that changed in these files. */
  entries: z.array(z.string()),
  files: z.array(z.string()),
  /** A digest of those lines as they were when it was written. */
  digest: z.string(),
  title: z.optional(z.string()),
  tradeoffs: z.optional(z.array(z.string())),
  name: z.optional(z.string()),
});
export type StoryPart = z.output<typeof Part>;

/** A story as it is kept, in a note and in the store. See docs/reference/formats.md. */
export const StoredStory = z.looseObject({
  id: z.string(),
  at: z.string(),
  level: z.catch(z.enum(LEVELS), "standard"),
  mode: z.catch(z.enum(["quick", "deep"]), "quick"),
  /** The commit that the change it describes was made to. */
  base: z.catch(z.nullable(z.string()), null),
  parts: z.array(Part),
});
export type StoredStory = z.output<typeof StoredStory>;

/** Identifies the changed lines that a part is about, however they are formatted, and without their secrets. */
export function digestOf(
  { entries, files }: Pick<StoryPart, "entries" | "files">,
  matches: readonly FileMatch[],
): string {
  const hasher = new Hasher();
  const [ids, paths] = [new Set(entries), new Set(files)];
  for (const match of matches.filter(({ file }) => paths.has(file.path) || paths.has(file.oldPath ?? ""))) {
    const { file } = match;
    for (const [side, lines, claims] of [
      ["old", file.oldLines, match.removed],
      ["new", file.newLines, match.added],
    ] as const) {
      const own = changedLines(file.blocks, side).filter(
        (line) => ids.size === 0 || claims.get(line)?.ids.some((id) => ids.has(id)),
      );
      hasher.addText(side + own.map(lineStartRedactor(lines)).map(normalizeLine).join(""));
    }
    hasher.addText(file.digest ?? "");
  }
  return hasher.hex();
}

/** A story that is left with no part is dropped. */
export function keepParts(stories: readonly StoredStory[], keeps: (part: StoryPart) => boolean): StoredStory[] {
  return stories
    .map((story) => ({ ...story, parts: story.parts.filter(keeps) }))
    .filter(({ parts }) => parts.length > 0);
}

/** What a commit takes of `stories`: the parts whose entries it holds, or whose exact lines it has. */
export function storiesHeldBy(
  stories: readonly StoredStory[],
  held: ReadonlySet<string>,
  matches: readonly FileMatch[],
): StoredStory[] {
  const holds = (part: StoryPart): boolean =>
    part.entries.length > 0 ? part.entries.every((id) => held.has(id)) : digestOf(part, matches) === part.digest;
  return keepParts(stories, holds);
}

/** Joins the pieces of each story that several commits hold. The newest story comes first. */
export function joinStories(pieces: readonly StoredStory[]): StoredStory[] {
  const byId = new Map<string, StoredStory>();
  for (const piece of pieces) {
    const parts = [...(byId.get(piece.id)?.parts ?? []), ...piece.parts];
    byId.set(piece.id, { ...piece, parts: [...new Map(parts.map((part) => [JSON.stringify(part), part])).values()] });
  }
  return [...byId.values()].sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
}

/** Drops retracted stories, and the parts that are built on a retracted entry. */
export function storiesWithout(stories: readonly StoredStory[], isGone: (id: string) => boolean): StoredStory[] {
  return keepParts(stories, ({ entries }) => !entries.some(isGone)).filter(({ id }) => !isGone(id));
}

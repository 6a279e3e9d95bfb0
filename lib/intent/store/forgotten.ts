import * as z from "zod/mini";
import { statePath } from "../../state/layout.js";
import { unique } from "../../support/collections.js";
import { appendLines, readText } from "../../support/files.js";
import { hashId } from "../../support/hash.js";
import { parseJson } from "../../support/schema.js";
import { splitLines } from "../../support/text.js";
import type { Entry } from "./entry.js";

// A transcript still has all that `ccr forget` removed. So ccr remembers, with none of the text, what it must not take
// from there again: the turns in which the forgotten edits were made, and the texts wherever else they turn up.

const ForgottenLine = z.union([
  z.object({ at: z.string(), session: z.nullish(z.string()), file: z.string() }),
  z.object({ text: z.string() }),
]);

/** A turn of a past session, from its prompt to the last thing in it. An edit's hook runs before the client writes its result. */
export interface PastTurn {
  session: string;
  startMs: number;
  endMs: number;
  /** The files that it edited, from the project's root. */
  files: readonly string[];
}

export function rememberForgotten(stateDir: string, entries: readonly Entry[], texts: readonly string[]): void {
  const lines = [
    ...entries.map(({ at, session, file }) => ({ at, session, file: hashId(file) })),
    ...texts.map((text) => ({ text: hashId(text) })),
  ].map((line) => JSON.stringify(line));
  if (lines.length > 0) appendLines(statePath(stateDir, "forgotten.jsonl"), unique(lines), Infinity);
}

export class ForgottenList {
  private readonly lines: z.output<typeof ForgottenLine>[];
  private readonly texts: Set<string>;

  constructor(stateDir: string) {
    const lines = splitLines(readText(statePath(stateDir, "forgotten.jsonl")) ?? "");
    this.lines = lines.flatMap((line) => ForgottenLine.safeParse(parseJson(line)).data ?? []);
    this.texts = new Set(this.lines.flatMap((line) => ("text" in line ? line.text : [])));
  }

  hasText(text: string | null | undefined): boolean {
    return this.texts.size > 0 && !!text && this.texts.has(hashId(text));
  }

  /** A resumed session may repeat a turn under another id, so the file counts as well as the session. */
  hasEditIn({ session, startMs, endMs, files }: PastTurn): boolean {
    return this.lines.some((line) => {
      if (!("at" in line) || !(Date.parse(line.at) >= startMs && Date.parse(line.at) <= endMs)) return false;
      return line.session === session || files.some((file) => hashId(file) === line.file);
    });
  }
}

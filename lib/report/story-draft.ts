import { appendFileSync } from "node:fs";
import { currentSession } from "../agents/current.js";
import type { Project } from "../git/project.js";
import { statePath } from "../state/layout.js";
import { makePrivateFolder, readText, remove } from "../support/files.js";
import { hashId } from "../support/hash.js";
import { redact } from "../support/redact.js";
import { splitLines } from "../support/text.js";
import type { StoryInput } from "./story-input.js";

// A command of over 10,000 characters raises a permission prompt, so a long story comes in several calls.

function draftPath({ stateDir, root }: Project): string {
  return statePath(stateDir, "story-*.jsonl", hashId(root, currentSession() ?? ""));
}

export function addToDraft(project: Project, written: StoryInput): void {
  makePrivateFolder(project.stateDir);
  const line = JSON.stringify(written, (_key, value: unknown) => (typeof value === "string" ? redact(value) : value));
  appendFileSync(draftPath(project), `${line}\n`, { mode: 0o600 });
}

/** The calls so far, as JSON texts. */
export function readDraft(project: Project): string[] {
  return splitLines(readText(draftPath(project)) ?? "");
}

export function dropDraft(project: Project): void {
  remove(draftPath(project));
}

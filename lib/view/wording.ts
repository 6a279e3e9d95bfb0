import type { Change, Prose, ShownRun, TargetInfo } from "../change/change.js";
import type { ChangedFile, DiffLine, Hunk } from "../change/changed-file.js";
import { authorOf, hasReason, hasText, type ShownEntry } from "../change/shown-entry.js";
import type { Connection, Evidence, Impact } from "../connections/types.js";
import { shortId } from "../git/commits.js";
import type { ReasonSource } from "../intent/store/entry.js";
import type { Goal } from "../intent/store/goal.js";
import { groupBy, sum, unique } from "../support/collections.js";
import { oneLine, pluralize } from "../support/text.js";

// The sentences that all views share.

export const NO_CONNECTIONS = "No cross-file dependencies detected";
export const ONLY_GOAL = "made for the goal, with no reason of its own";
export const LARGE_CHANGE = "Large session — some details may be summarized";
export const UNEXPLAINED_AGAIN = "No reason was recorded for these changes.";
export const UNTOUCHED = "Not touched by the agent";
export const REANALYSED = "Generated via re-analysis";
export const STALE = "the code has changed since this was written";
export const IMPACT = "These files did not change, but use something that was removed or whose signature changed.";

const SUBJECTS = {
  staged: "The staged work",
  unstaged: "The unstaged work",
  pull: "This pull request",
  uncommitted: "The uncommitted work",
  commit: "This commit",
  range: "This range",
  branch: "This branch",
  session: "This session",
};

const LARGE_FILES = 30;

const SOURCE_LABELS: Record<ReasonSource, string> = {
  declared: "declared by the agent",
  user: "given by the user",
  manifest: "from the manifest",
  distilled: "distilled from the session by a model",
  narrated: "narrated by the agent",
  summary: "from the agent's summary",
  none: "no reason recorded",
};

const GOAL_SOURCES: Record<Goal["source"], string> = { plan: "from the plan", request: "as the user asked" };

/** Why an inferred reason is only probable. */
const DOUBTS = {
  carried: "it was given for earlier edits and carried over",
  command: "only timing ties this change to the agent's command",
};

const OUTCOMES: Record<ShownRun["outcome"], string> = {
  passed: "passed",
  failed: "failed",
  unknown: "outcome unknown",
};

export function isLarge({ files }: Change): boolean {
  return files.length > LARGE_FILES;
}

/** For the first chapter with no reason. Only a commit can have an author who has not shared one. */
export function unexplainedSentence({ commits }: TargetInfo): string {
  const unshared = commits.length > 0 ? ", or its author has not shared it" : "";
  return `No reason was recorded for these changes${unshared}. A person or a tool may have made them, or the agent gave none.`;
}

/** Where a reason came from, and how sure it is. */
export function provenance(entry: ShownEntry): string {
  const { intent, goal, source, file_level, via, inferred } = entry;
  const label = intent === null && goal ? ONLY_GOAL : SOURCE_LABELS[source];
  const author = authorOf(entry);
  const named = !author
    ? label
    : label.endsWith(" by the agent")
      ? label.replace("the agent", () => author)
      : `${label}, edited by ${author}`;
  const origin = [named, file_level && "file-level", via && `via ${shortId(via)}`].filter(Boolean).join(", ");
  return inferred ? `probably, since ${DOUBTS[inferred]}; ${origin}` : origin;
}

export function goalSource({ source }: Goal): string {
  return GOAL_SOURCES[source];
}

/** The runs under a label that says when they ran. An outcome is a fact, and no view judges it. */
export function runGroups({ runs }: Change): { label: string; runs: { command: string; outcome: string }[] }[] {
  return [false, true].flatMap((isStale) => {
    const own = runs.filter(({ stale }) => stale === isStale);
    const label = `Run ${isStale ? "before" : "after"} the last edit`;
    return own.length > 0
      ? { label, runs: own.map(({ command, outcome }) => ({ command, outcome: OUTCOMES[outcome] })) }
      : [];
  });
}

/** The reasons of the entries whose lines were replaced, each once. An earlier step tells a reader nothing. */
export function earlierReasons(earlier: readonly ShownEntry[]): (ShownEntry & { intent: string })[] {
  const reasons = earlier.filter((entry): entry is ShownEntry & { intent: string } => hasReason(entry));
  return [...new Map(reasons.map((entry) => [entry.intent, entry])).values()];
}

export function statusOf({ status, old_path }: ChangedFile): string {
  return old_path === null ? status : `renamed from ${old_path}`;
}

export function sizeOfHunks(hunks: readonly Pick<Hunk, "lines">[]): { additions: number; deletions: number } {
  const total = (wanted: DiffLine["kind"]): number =>
    sum(hunks, ({ lines }) => lines.filter(({ kind }) => kind === wanted).length);
  return { additions: total("added"), deletions: total("removed") };
}

/** Whether a title and a reason differ only in case, spacing or a closing mark. */
export function readsTheSame(title: string, reason: string): boolean {
  const plain = (text: string): string =>
    oneLine(text)
      .replace(/[.!?]$/, "")
      .toLowerCase();
  return plain(title) === plain(reason);
}

/** The story's text about a file, or about the method `name` in it. */
export type StoryAnnotation = Prose & { file: string; name?: string };

export function annotationsOf({ story }: Change): StoryAnnotation[] {
  return [...(story?.files ?? []), ...(story?.methods ?? [])];
}

/** A connection's evidence, as each use with its declaration. */
export function evidencePairs({ evidence }: Connection): [Evidence, Evidence][] {
  return evidence.flatMap((use, index): [Evidence, Evidence][] => {
    const declaration = evidence[index + 1];
    return index % 2 === 0 && declaration ? [[use, declaration]] : [];
  });
}

/** The distinct symbol names, from both uses and declarations. */
export function symbolNames(evidence: readonly Pick<Evidence, "symbol">[]): string[] {
  return unique(evidence.map(({ symbol }) => symbol).filter(Boolean));
}

export function symbolsOf(connections: readonly Connection[]): string[] {
  return unique(connections.flatMap(evidencePairs).map(([use, { symbol }]) => use.symbol || symbol)).filter(Boolean);
}

export function impactBySymbol({ impact }: Change): [Impact, ...Impact[]][] {
  return [...groupBy(impact, ({ symbol, declared_in }) => `${symbol}\0${declared_in}`).values()];
}

/** The size of a change, in a sentence or two. */
export function sizeSentence({ target, files, chapters, entries }: Change): string {
  if (files.length === 0) return "No files changed.";
  const inChapters = chapters.length > 1 ? `, in ${pluralize(chapters.length, "chapter")}` : "";
  const unexplained = chapters.length > 1 && !entries.some(hasText);
  const missing = target.commits.length > 0 ? "recorded or shared" : "recorded";
  const origin = unexplained ? ` No reasons were ${missing}, so the chapters follow the code.` : "";
  return `${SUBJECTS[target.kind]} changes ${pluralize(files.length, "file")}${inChapters}.${origin}`;
}

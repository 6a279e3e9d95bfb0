import { createHash } from "node:crypto";
import { version } from "../../package.json";
import type { Commit } from "../git/commits.js";
import type { Project } from "../git/project.js";
import type { Repo } from "../git/run.js";
import { isAfterFirstNote, type SourceNote } from "../intent/notes/borrow.js";
import { NoteReader } from "../intent/notes/note-reader.js";
import { whatMayLeave } from "../intent/share/shareable.js";
import type { Store } from "../intent/store/store.js";
import { groupBy } from "../support/collections.js";
import { withProgress } from "../support/progress.js";
import { streamCommits } from "./commit-stream.js";
import { historyToSearch } from "./history/search-history.js";
import { matchStreamed, type MatchedTarget } from "./match-target.js";
import type { ShownEntry } from "./shown-entry.js";

// The Agent Trace format, https://github.com/cursor/agent-trace: who wrote which lines of a revision.

/** The same commit always exports under the same id. */
function uuidOf(commit: string): string {
  return createHash("sha1")
    .update(`ccr ${commit}`)
    .digest("hex")
    .replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-5$3-8$4-$5");
}

const MAKERS = {
  anthropic: /^([a-z.-]*anthropic\.)?claude-[^/]*$/i,
  openai: /^(gpt-|o\d)[^/]*$/i,
  google: /^gemini-[^/]*$/i,
};

/** An agent can be pointed at any provider's model, and does not say whose it is. */
function modelIdOf(model: string): string {
  const maker = Object.entries(MAKERS).find(([, names]) => names.test(model))?.[0];
  return maker ? `${maker}/${model}` : model;
}

function contributorOf({ session, model, source }: ShownEntry): object {
  if (session) return { type: "ai", ...(model && { model_id: modelIdOf(model) }) };
  return { type: source === "user" ? "human" : "unknown" };
}

function rangesOf(positions: readonly number[]): { start_line: number; end_line: number }[] {
  const ranges: { start_line: number; end_line: number }[] = [];
  for (const position of positions.toSorted((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last?.end_line === position) last.end_line++;
    else ranges.push({ start_line: position + 1, end_line: position + 1 });
  }
  return ranges;
}

/** One commit's record, or null when no entry explains a line of it. Reasons that stay local are left out. */
export function traceRecord(commit: Commit, { matches, entries }: MatchedTarget, project: Project): object | null {
  const { withheld } = whatMayLeave(project.config, { entries: [...entries.values()] });
  const reasons: object[] = [];
  // The format has no field for the agent.
  const agents: object[] = [];
  const files = matches.flatMap(({ file: { path }, added }) => {
    const conversations = [...groupBy(added, ([, claim]) => claim.ids[0])].flatMap(([id, lines]) => {
      const entry = entries.get(id ?? "");
      if (!entry) return [];
      const ranges = rangesOf(lines.map(([position]) => position));
      const { intent, beat, instead_of, source, via, is_step, inferred } = entry;
      if (entry.agent) agents.push({ path, ranges, agent: entry.agent, model: entry.model });
      if (intent !== null && !withheld.has(entry.id))
        reasons.push({ id, path, ranges, intent, beat, instead_of, source, via, is_step, inferred });
      return [{ contributor: contributorOf(entry), ranges }];
    });
    return conversations.length > 0 ? [{ path, conversations }] : [];
  });
  if (files.length === 0) return null;
  const head = { version: "0.1.0", id: uuidOf(commit.id), timestamp: new Date(commit.committedAt).toISOString() };
  return {
    ...head,
    vcs: { type: "git", revision: commit.id },
    tool: { name: "ccr", version },
    files,
    metadata: { "claude-code-reviewer": { reasons, agents } },
  };
}

/** The records of `named` commits, or else of all in `HEAD`'s history that have a note or borrow one, oldest first. */
export function traceRecords(project: Project, store: Store, repo: Repo, named?: readonly Commit[]): object[] {
  const reader = new NoteReader(repo, project.warn);
  const mayHaveReasons = (commit: Commit): boolean => isAfterFirstNote(reader, commit) || reader.has(commit.id);
  const all = named ?? historyToSearch(project, repo, reader).filter(mayHaveReasons).reverse();
  const commits = all.filter(({ parents }) => parents.length < 2);
  const isRecorded = ({ entries, doubtful }: SourceNote): boolean =>
    !doubtful && entries.some(({ file }) => !project.rules.isSensitive(file));
  const records: object[] = [];
  for (const one of withProgress("Exporting commits", streamCommits(project, repo, reader, commits), commits.length)) {
    if (!named && !one.sources.some(isRecorded)) continue;
    const record = traceRecord(one.commit, matchStreamed(project, store, { repo, reader }, one), project);
    if (record) records.push(record);
  }
  return records;
}

import { join } from "node:path";
import { asAddedLine, oldLineOf } from "../diff/blocks.js";
import { readDiskContent } from "../diff/content.js";
import type { FileDiff } from "../diff/files.js";
import { blame, type LineOrigin } from "../git/blame.js";
import { findCommit, type Commit } from "../git/commits.js";
import { ignoredPaths } from "../git/ignore.js";
import { notesTips } from "../git/notes.js";
import type { Project } from "../git/project.js";
import type { Repo } from "../git/run.js";
import { keyOf } from "../intent/match/fingerprint.js";
import type { Store } from "../intent/store.js";
import { groupBy, range, unique } from "../support/collections.js";
import { CcrError } from "../support/errors.js";
import { redact } from "../support/redact.js";
import type { ShownEntry } from "./change.js";
import { explain, type Explained } from "./explain.js";
import { commitTarget, UNCOMMITTED } from "./target.js";

/** How many times a line is followed back through commits that only moved or formatted it. */
const MAX_HOPS = 6;

/** Why a line of the work tree is as it is. */
export interface LineReason {
  line: number;
  /** Null for a line that is not committed. */
  commit: string | null;
  subject: string | null;
  entries: ShownEntry[];
  earlier: ShownEntry[];
}

/** A line that was asked about, and where it is in some commit. */
interface Lead extends LineOrigin {
  asked: number;
}

/** For a line that a diff only laid out anew, the old line where its text began. */
function beforeFormatting({ blocks, oldLines, newLines }: FileDiff, position: number): number | null {
  const block = blocks.find(({ newStart, newEnd }) => newStart <= position && position < newEnd);
  if (!block) return null;
  const [removed, added] = [
    oldLines.slice(block.oldStart, block.oldEnd).map(keyOf),
    newLines.slice(block.newStart, block.newEnd).map(keyOf),
  ];
  const key = added[position - block.newStart] ?? "";
  if (removed.length === 0 || removed.join("") !== added.join("")) {
    const isOnlyOne = key !== "" && removed.includes(key) && removed.indexOf(key) === removed.lastIndexOf(key);
    return isOnlyOne ? block.oldStart + removed.indexOf(key) : null;
  }
  // A line with only a bracket on it goes with the text before it.
  let offset = Math.max(added.slice(0, position - block.newStart).join("").length - (key === "" ? 1 : 0), 0);
  return (
    block.oldStart +
    Math.max(
      removed.findIndex(({ length }) => (offset -= length) < 0),
      0,
    )
  );
}

class Inquiry {
  readonly reasons = new Map<number, LineReason>();

  constructor(
    private readonly project: Project,
    private readonly store: Store,
  ) {}

  /** Takes what one change says of a line. Returns whether an older change may know better, and where to look. */
  hear(
    explained: Explained | null,
    commit: Commit | null,
    { asked, path, line }: Omit<Lead, "commit">,
  ): Lead | "moved?" | null {
    const match = explained?.matches.find(({ file }) => file.path === path);
    const position = match && commit ? asAddedLine(match.file.blocks, match.file.newLines, line - 1) : line - 1;
    const claim = match?.added.get(position);
    const shown = (ids: readonly string[] = []): ShownEntry[] => ids.flatMap((id) => explained?.entries.get(id) ?? []);
    const entries = shown(claim?.ids);
    const hasReason = entries.some(({ intent }) => intent !== null);
    if (hasReason || !this.reasons.has(asked)) {
      this.reasons.set(asked, {
        line: asked,
        commit: commit?.id ?? null,
        subject: commit && redact(commit.subject),
        entries,
        earlier: shown(claim?.earlier),
      });
    }
    const old = match ? beforeFormatting(match.file, position) : null;
    if (match && old !== null && explained?.base)
      return { asked, commit: explained.base, path: match.file.oldPath ?? path, line: old + 1 };
    return hasReason ? null : "moved?";
  }

  /** Finds the commits that wrote the lines of `leads`, hears each, and returns the leads to follow next. */
  async follow(repo: Repo, leads: readonly Lead[], deeper: boolean): Promise<Lead[]> {
    const next: Lead[] = [];
    const unexplained: Lead[] = [];
    for (const [id, group] of groupBy(originsOf(repo, leads, false), ({ commit }) => commit)) {
      const commit = findCommit(repo, id);
      const paths = unique(group.map(({ path }) => path));
      const explained =
        commit && (await explain(this.project, this.store, commitTarget(this.project, repo, commit), paths));
      for (const lead of group) {
        const outcome = this.hear(explained, commit, lead);
        if (outcome === "moved?") unexplained.push(...(commit?.parents.length ? [lead] : []));
        else if (outcome) next.push(outcome);
      }
    }
    if (!deeper) return [];
    const before = new Map(unexplained.map(({ asked, commit }) => [asked, commit]));
    return [...next, ...originsOf(repo, unexplained, true).filter(({ asked, commit }) => commit !== before.get(asked))];
  }
}

function originsOf(repo: Repo, leads: readonly Lead[], throughMoves: boolean): Lead[] {
  return [...groupBy(leads, ({ commit, path }) => `${commit} ${path}`).values()].flatMap((group) => {
    const lines = group.map(({ line }) => line).sort((a, b) => a - b);
    const origins = blame(repo, group[0].commit, group[0].path, {
      first: lines[0] ?? 1,
      last: lines.at(-1) ?? 1,
      throughMoves,
    });
    return group.flatMap(({ asked, line }) => {
      const origin = origins.get(line);
      return origin ? [{ asked, ...origin }] : [];
    });
  });
}

function countLines({ root }: Project, file: string): number {
  const content = readDiskContent(join(root, file));
  if (!content)
    throw new CcrError("NOT_FOUND", `${file} is not a file in the work tree. For a past commit, use ccr show.`);
  if (content.kind === "text") return content.lines.length;
  throw new CcrError(
    "BAD_FILE",
    `${file} is ${content.kind === "binary" ? "binary" : "too large"}, so it has no lines to explain.`,
  );
}

/** The reason for one line of a file, or with a null `line` for each of its lines. */
export async function whyLines(
  project: Project,
  store: Store,
  file: string,
  line: number | null,
): Promise<LineReason[]> {
  const total = countLines(project, file);
  if (line !== null && (line < 1 || line > total))
    throw new CcrError("USAGE", `${file} has no line ${line}: its lines are 1 to ${total}.`);
  const lines = line === null ? range(1, total + 1) : [line];
  const { repo, rules } = project;
  const isUnseen =
    rules.isSensitive(file) || rules.isLeftOut(file) || (repo !== null && ignoredPaths(repo, [file]).has(file));
  const now = isUnseen ? null : await explain(project, store, UNCOMMITTED, [file]);
  const diff = now?.matches.find((match) => match.file.path === file)?.file;

  const inquiry = new Inquiry(project, store);
  let leads = lines.flatMap((asked): Lead[] => {
    const old = oldLineOf(diff?.blocks ?? [], asked - 1);
    if (old !== null && now?.base) return [{ asked, commit: now.base, path: diff?.oldPath ?? file, line: old + 1 }];
    const outcome = inquiry.hear(now, null, { asked, path: file, line: asked });
    return outcome && outcome !== "moved?" ? [outcome] : [];
  });
  const hasNotes = repo !== null && Object.keys(notesTips(repo)).length > 0;
  for (let hop = 1; repo && leads.length > 0; hop++)
    leads = await inquiry.follow(repo, leads, hasNotes && hop < MAX_HOPS);
  return lines.map(
    (asked) => inquiry.reasons.get(asked) ?? { line: asked, commit: null, subject: null, entries: [], earlier: [] },
  );
}

import { join } from "node:path";
import { asAddedLine, oldLineOf } from "../diff/blocks.js";
import { readDiskContent } from "../diff/content.js";
import { blame } from "../git/blame.js";
import { findCommit, type Commit } from "../git/commits.js";
import type { Project } from "../git/project.js";
import { ignoredPaths } from "../git/ignore.js";
import type { Store } from "../intent/store.js";
import { groupBy, range } from "../support/collections.js";
import { CcrError } from "../support/errors.js";
import { redact } from "../support/redact.js";
import type { ShownEntry } from "./change.js";
import { explain, type Explained } from "./explain.js";
import { commitTarget, UNCOMMITTED } from "./target.js";

/** Why a line of the work tree is as it is. */
export interface LineReason {
  line: number;
  /** Null for a line that is not committed. */
  commit: string | null;
  subject: string | null;
  entries: ShownEntry[];
  earlier: ShownEntry[];
}

function reasonAt(
  explained: Explained | null,
  path: string,
  position: number,
  commit: Commit | null,
): Omit<LineReason, "line"> {
  const match = explained?.matches.find(({ file }) => file.path === path);
  const claim = match?.added.get(commit ? asAddedLine(match.file.blocks, match.file.newLines, position) : position);
  const shown = (ids: readonly string[] = []): ShownEntry[] => ids.flatMap((id) => explained?.entries.get(id) ?? []);
  return {
    commit: commit?.id ?? null,
    subject: commit && redact(commit.subject),
    entries: shown(claim?.ids),
    earlier: shown(claim?.earlier),
  };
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
  if (line !== null && (line < 1 || line > total)) {
    throw new CcrError("USAGE", `${file} has no line ${line}: its lines are 1 to ${total}.`);
  }
  const lines = line === null ? range(1, total + 1) : [line];
  const { repo, rules } = project;
  const isUnseen =
    rules.isSensitive(file) || rules.isLeftOut(file) || (repo !== null && ignoredPaths(repo, [file]).has(file));
  const now = isUnseen ? null : await explain(project, store, UNCOMMITTED, [file]);
  const reasons = new Map(lines.map((number) => [number, reasonAt(now, file, number - 1, null)]));

  const diff = now?.matches.find((match) => match.file.path === file)?.file;
  const committed = lines.flatMap((number) => {
    const old = oldLineOf(diff?.blocks ?? [], number - 1);
    return old === null ? [] : [{ number, old: old + 1 }];
  });
  const [first, last] = [committed[0], committed.at(-1)];
  if (repo && now?.base && first && last) {
    const origins = blame(repo, now.base, diff?.oldPath ?? file, first.old, last.old);
    const traced = committed.flatMap(({ number, old }) => {
      const origin = origins.get(old);
      return origin ? [{ number, ...origin }] : [];
    });
    for (const [id, group] of groupBy(traced, ({ commit }) => commit)) {
      const commit = findCommit(repo, id);
      const then =
        commit &&
        (await explain(
          project,
          store,
          commitTarget(project, repo, commit),
          group.map(({ path }) => path),
        ));
      for (const origin of group) reasons.set(origin.number, reasonAt(then, origin.path, origin.line - 1, commit));
    }
  }
  return [...reasons].map(([number, reason]) => ({ line: number, ...reason }));
}

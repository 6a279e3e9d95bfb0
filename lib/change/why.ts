import { join } from "node:path";
import { oldLineOf } from "../diff/blocks.js";
import { contentOfBytes, readDiskContent } from "../diff/content.js";
import { staysInside } from "../diff/tree.js";
import { ignoredPaths } from "../git/ignore.js";
import { loadObjects } from "../git/objects.js";
import type { Project } from "../git/project.js";
import type { Repo } from "../git/run.js";
import { NoteReader } from "../intent/notes/note-reader.js";
import type { Store } from "../intent/store/store.js";
import { range } from "../support/collections.js";
import { CcrError } from "../support/errors.js";
import { LIMITS } from "../support/limits.js";
import { explain, type MatchedTarget } from "./explain.js";
import { LineTracer, type Lead, type LineReason } from "./line-tracer.js";
import { UNCOMMITTED } from "./target.js";

/** How many times a line is followed back through commits that only moved or formatted it. */
const MAX_HOPS = 6;

function linesOnDisk({ root }: Project, file: string): string[] {
  const content = readDiskContent(join(root, file));
  if (!content)
    throw new CcrError("NOT_FOUND", `${file} is not a file in the work tree. For a past commit, use ccr show.`);
  if (content.kind === "text") return content.lines;
  throw new CcrError(
    "BAD_FILE",
    `${file} is ${content.kind === "binary" ? "binary" : "too large"}, so it has no lines to explain.`,
  );
}

/** The commit at `HEAD`, if it has just these lines in `file`. That spares a look at the index and the work tree. */
function headHolding(repo: Repo, file: string, lines: readonly string[]): string | null {
  if (!staysInside(file)) return null;
  const [head, blob] = loadObjects(repo, ["HEAD", `HEAD:${file}`], ({ size }) => size <= LIMITS.fileBytes);
  const content = blob?.type === "blob" && blob.bytes ? contentOfBytes(blob.bytes) : null;
  return head && content?.kind === "text" && content.lines.join("\n") === lines.join("\n") ? head.id : null;
}

/** Answers for the lines that are not committed, and gives leads for the others. */
async function leadsFromWorkTree(
  project: Project,
  store: Store,
  inquiry: LineTracer,
  file: string,
  lines: readonly number[],
): Promise<Lead[]> {
  if (project.repo && ignoredPaths(project.repo, [file]).has(file)) return [];
  const now = await explain(project, store, UNCOMMITTED, [file]);
  const diff = now.matches.find((match) => match.file.path === file)?.file;
  return lines.flatMap((asked): Lead[] => {
    const old = oldLineOf(diff?.blocks ?? [], asked - 1);
    if (old !== null && now.base) return [{ asked, commit: now.base, path: diff?.oldPath ?? file, line: old + 1 }];
    const outcome = inquiry.hear(now, null, { asked, path: file, line: asked });
    return outcome && outcome !== "moved?" ? [outcome] : [];
  });
}

export interface WhyResult {
  reasons: LineReason[];
  /** The changes that were read whole on the way, by commit. */
  wholes: ReadonlyMap<string | null, MatchedTarget>;
}

/** The reason for one line of a file, or with a null `line` for each of its lines. */
export async function whyLines(project: Project, store: Store, file: string, line: number | null): Promise<WhyResult> {
  const text = linesOnDisk(project, file);
  if (line !== null && (line < 1 || line > text.length))
    throw new CcrError("USAGE", `${file} has no line ${line}: its lines are 1 to ${text.length}.`);
  const lines = line === null ? range(1, text.length + 1) : [line];
  const { repo, rules, warn } = project;
  const inquiry = new LineTracer(project, store, line !== null);
  if (!rules.isSensitive(file) && !rules.isLeftOut(file)) {
    const head = repo && headHolding(repo, file, text);
    let leads = head
      ? lines.map((asked) => ({ asked, commit: head, path: file, line: asked }))
      : await leadsFromWorkTree(project, store, inquiry, file, lines);
    const reader = repo && leads.length > 0 && new NoteReader(repo, warn);
    for (let hop = 1; reader && leads.length > 0; hop++)
      leads = await inquiry.follow(repo, reader, leads, reader.tips.length > 0 && hop < MAX_HOPS);
  }
  const unknown = { commit: null, subject: null, entries: [], earlier: [] };
  return {
    reasons: lines.map((asked) => inquiry.reasons.get(asked) ?? { line: asked, ...unknown }),
    wholes: inquiry.wholes,
  };
}

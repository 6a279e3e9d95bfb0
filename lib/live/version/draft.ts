import { createHash } from "node:crypto";
import { arrange, bareChange } from "../../change/build.js";
import { explain, type MatchedTarget } from "../../change/explain.js";
import { UNCOMMITTED, type Target } from "../../change/target.js";
import type { FileDiff } from "../../diff/files.js";
import { changesBetween } from "../../git/changes.js";
import { listCommits, type Commit } from "../../git/commits.js";
import type { Project } from "../../git/project.js";
import { treeOfCommit } from "../../git/refs.js";
import type { Repo } from "../../git/run.js";
import type { Store } from "../../intent/store/store.js";
import { readRecord } from "../../intent/sync.js";
import { LIMITS } from "../../support/limits.js";
import { readStack } from "./stack.js";
import type { Comparison, FileFacts, Section, Version } from "./version.js";
import { freezeWork, type Workspace } from "./workspace.js";

type Compared = Omit<Comparison, "change"> & { explained: MatchedTarget };
type Part = Compared & Pick<Section, "branch" | "parent" | "tip">;

/** How many commits since the last version are searched for reasons. */
const COMMITS_SINCE = 100;

/** It takes in the line on either side of each block, but no line numbers: a restack moves those. */
function printOf({ path, oldPath, status, opaque, oldLines, newLines, blocks }: FileDiff, blob: unknown): string {
  const hash = createHash("sha256").update(JSON.stringify([path, oldPath, status, opaque && blob]));
  for (const { oldStart, oldEnd, newStart, newEnd } of blocks) {
    const around = [newLines[newStart - 1], newLines[newEnd]];
    hash.update(JSON.stringify([around, oldLines.slice(oldStart, oldEnd), newLines.slice(newStart, newEnd)]));
  }
  return hash.digest("hex").slice(0, 20);
}

/** The paths whose diff is in one list only, or differs between the two. */
function differingPaths(before: readonly FileFacts[], after: readonly FileFacts[]): string[] {
  const notIn = (others: readonly FileFacts[], files: readonly FileFacts[]): FileFacts[] => {
    const prints = new Set(others.map(({ print }) => print));
    return files.filter(({ print }) => !prints.has(print));
  };
  return [...notIn(before, after), ...notIn(after, before)].map(({ path }) => path);
}

/** The work as it is now, frozen and matched with its reasons: enough to tell whether it makes a new version. */
export class Draft {
  private readonly parts: Part[] = [];

  private constructor(
    private readonly project: Project,
    private readonly repo: Repo,
    private readonly store: Store,
    readonly tree: string,
    readonly frozenAt: number,
  ) {}

  static async of(workspace: Workspace): Promise<Draft> {
    const { project, repo, jj } = workspace;
    const { store } = await readRecord(project);
    const frozenAt = Date.now();
    const { base, tree } = freezeWork(workspace);
    const draft = new Draft({ ...project, repo }, repo, store, tree, frozenAt);
    for (const { name, parent, base: from, tip } of jj ? [] : readStack(repo, project.warn)) {
      const commits = draft.commitsUpTo(tip, from, LIMITS.commits);
      const target: Target = { kind: "branch", name, title: name, base: from, head: tip, commits };
      const compared = await draft.compare(target, treeOfCommit(repo, from), treeOfCommit(repo, tip));
      draft.parts.push({ ...compared, branch: name, parent, tip });
    }
    const target = { ...UNCOMMITTED, base, head: tree, frozen: true };
    const compared = await draft.compare(target, treeOfCommit(repo, base), tree);
    draft.parts.push({ ...compared, branch: null, parent: null, tip: base });
    return draft;
  }

  get fileCount(): number {
    return this.parts.flatMap(({ facts }) => facts).length;
  }

  /** On the same base, the content itself must be the same. On another, as after a restack, the diffs must be. */
  isSameAs({ sections }: Version): boolean {
    const isSame = ({ branch, base, head, facts }: Part, index: number): boolean => {
      const old = sections[index];
      if (old?.branch !== branch || differingPaths(old.facts, facts).length > 0) return false;
      return old.base !== base || old.head === head;
    };
    return sections.length === this.parts.length && this.parts.every(isSame);
  }

  /** `warnings` is the list that the project's `warn` adds to. */
  async toVersion(previous: Version | null, warnings: readonly string[]): Promise<Version> {
    const finish = ({ explained, base, head, facts }: Compared): Comparison => {
      const change = bareChange(this.project, explained, warnings);
      arrange(change);
      return { base, head, facts, change };
    };
    const sections: Section[] = [];
    for (const part of this.parts) {
      const { branch, parent, tip } = part;
      const since = previous && (await this.since(part, previous));
      sections.push({ branch, parent, tip, ...finish(part), since: since && finish(since) });
    }
    return {
      v: 1,
      number: (previous?.number ?? 0) + 1,
      at: new Date(this.frozenAt).toISOString(),
      connected: false,
      sections,
    };
  }

  private commitsUpTo(tip: string, from: string | null, most: number): Commit[] {
    const selection = ["--topo-order", `--max-count=${most}`, "--ignore-missing", tip];
    return listCommits(this.repo, from ? [...selection, "--not", from] : selection).reverse();
  }

  /** Only files whose diff is not what it was are compared, which leaves out what a rebase or a checkout brought. */
  private async since(part: Part, previous: Version): Promise<Compared | null> {
    const old = previous.sections.find(({ branch }) => branch === part.branch);
    const paths = differingPaths(old?.facts ?? [], part.facts);
    // A line that only moved keeps its print.
    if (old?.base === part.base) paths.push(...changesBetween(this.repo, old.head, part.head).map(({ path }) => path));
    if (paths.length === 0) return null;
    if (!old) return part;
    const commits = part.tip ? this.commitsUpTo(part.tip, old.tip, COMMITS_SINCE) : [];
    const target = { ...part.explained.target, base: old.head, head: part.head, commits };
    return this.withFacts(await explain(this.project, this.store, target, paths, previous.at), old.head, part.head);
  }

  private async compare(target: Target, base: string, head: string): Promise<Compared> {
    return this.withFacts(await explain(this.project, this.store, target), base, head);
  }

  private withFacts(explained: MatchedTarget, base: string, head: string): Compared {
    const files = explained.matches.map(({ file }) => file);
    const changes = files.some(({ opaque }) => opaque) ? changesBetween(this.repo, base, head, { renames: false }) : [];
    const blobs = new Map(changes.map(({ path, newBlob }) => [path, newBlob]));
    const facts = files.map((file) => ({
      path: file.path,
      print: printOf(file, blobs.get(file.path)),
      length: file.newLines.length,
    }));
    return { explained, base, head, facts };
  }
}

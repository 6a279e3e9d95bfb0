import { createHash } from "node:crypto";
import { changeWithoutAnalysis, setConnections } from "../../change/build.js";
import { matchTarget, type MatchedTarget } from "../../change/match-target.js";
import { UNCOMMITTED, type Target } from "../../change/target.js";
import type { FileDiff } from "../../diff/files.js";
import { changesBetween } from "../../git/changes.js";
import { listCommits, type Commit } from "../../git/commits.js";
import type { Project } from "../../git/project.js";
import { treeOfCommit } from "../../git/refs.js";
import type { Repo } from "../../git/run.js";
import type { Store } from "../../intent/store/store.js";
import { sync } from "../../intent/sync.js";
import { LIMITS } from "../../support/limits.js";
import { readStack } from "./stack.js";
import type { Comparison, FileFacts, LiveVersion, VersionSection } from "./version.js";
import { freezeWork, type Workspace } from "./workspace.js";

type DraftComparison = Omit<Comparison, "change"> & { matched: MatchedTarget };
type DraftSection = DraftComparison & Pick<VersionSection, "branch" | "parent" | "tip">;

/** How many commits since the last version are searched for reasons. */
const MAX_COMMITS_SINCE = 100;

/** Hashes each block with one line of context. It leaves out line numbers, which a restack changes. */
function diffFingerprint(file: FileDiff, blob: unknown): string {
  const { path, oldPath, status, opaque, oldLines, newLines, blocks } = file;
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
    const fingerprints = new Set(others.map(({ print }) => print));
    return files.filter(({ print }) => !fingerprints.has(print));
  };
  return [...notIn(before, after), ...notIn(after, before)].map(({ path }) => path);
}

/** The current work, frozen and matched with its reasons. It becomes a version if it differs from the latest. */
export class VersionDraft {
  private readonly sections: DraftSection[] = [];

  private constructor(
    private readonly project: Project,
    private readonly repo: Repo,
    private readonly store: Store,
    readonly tree: string,
    readonly frozenAt: number,
  ) {}

  static async of(workspace: Workspace): Promise<VersionDraft> {
    const { project, repo, jj } = workspace;
    const { store } = await sync(project);
    const frozenAt = Date.now();
    const { base, tree } = freezeWork(workspace);
    const draft = new VersionDraft({ ...project, repo }, repo, store, tree, frozenAt);
    for (const { name, parent, base: from, tip } of jj ? [] : readStack(repo, project.warn)) {
      const commits = draft.commitsUpTo(tip, from, LIMITS.commits);
      const target: Target = { kind: "branch", name, title: name, base: from, head: tip, commits };
      const compared = await draft.compare(target, treeOfCommit(repo, from), treeOfCommit(repo, tip));
      draft.sections.push({ ...compared, branch: name, parent, tip });
    }
    const target = { ...UNCOMMITTED, base, head: tree, frozen: true };
    const compared = await draft.compare(target, treeOfCommit(repo, base), tree);
    draft.sections.push({ ...compared, branch: null, parent: null, tip: base });
    return draft;
  }

  get fileCount(): number {
    return this.sections.flatMap(({ facts }) => facts).length;
  }

  /** With the same base, the trees must be equal. With another base, as after a restack, only the diffs must be. */
  isSameAs({ sections }: LiveVersion): boolean {
    const isSame = ({ branch, base, head, facts }: DraftSection, index: number): boolean => {
      const old = sections[index];
      if (old?.branch !== branch || differingPaths(old.facts, facts).length > 0) return false;
      return old.base !== base || old.head === head;
    };
    return sections.length === this.sections.length && this.sections.every(isSame);
  }

  async toVersion(previous: LiveVersion | null): Promise<LiveVersion> {
    const finish = ({ matched, base, head, facts }: DraftComparison): Comparison => {
      const change = changeWithoutAnalysis(this.project, matched);
      setConnections(change);
      return { base, head, facts, change };
    };
    const sections: VersionSection[] = [];
    for (const section of this.sections) {
      const { branch, parent, tip } = section;
      const since = previous && (await this.compareWithPrevious(section, previous));
      sections.push({ branch, parent, tip, ...finish(section), since: since && finish(since) });
    }
    const number = (previous?.number ?? 0) + 1;
    return { v: 1, number, at: new Date(this.frozenAt).toISOString(), connected: false, sections };
  }

  private commitsUpTo(tip: string, from: string | null, maxCount: number): Commit[] {
    const selection = ["--topo-order", `--max-count=${maxCount}`, "--ignore-missing", tip];
    return listCommits(this.repo, from ? [...selection, "--not", from] : selection).reverse();
  }

  /** Compares only the files whose diff changed, which leaves out changes from a rebase or a checkout. */
  private async compareWithPrevious(section: DraftSection, previous: LiveVersion): Promise<DraftComparison | null> {
    const old = previous.sections.find(({ branch }) => branch === section.branch);
    const paths = differingPaths(old?.facts ?? [], section.facts);
    // A block that only moved keeps its fingerprint, so the trees are compared too.
    if (old?.base === section.base)
      paths.push(...changesBetween(this.repo, old.head, section.head).map(({ path }) => path));
    if (paths.length === 0) return null;
    if (!old) return section;
    const commits = section.tip ? this.commitsUpTo(section.tip, old.tip, MAX_COMMITS_SINCE) : [];
    const target = { ...section.matched.target, base: old.head, head: section.head, commits };
    const matched = await matchTarget(this.project, this.store, target, paths, previous.at);
    return this.withFacts(matched, old.head, section.head);
  }

  private async compare(target: Target, base: string, head: string): Promise<DraftComparison> {
    return this.withFacts(await matchTarget(this.project, this.store, target), base, head);
  }

  private withFacts(matched: MatchedTarget, base: string, head: string): DraftComparison {
    const files = matched.matches.map(({ file }) => file);
    const changes = files.some(({ opaque }) => opaque) ? changesBetween(this.repo, base, head, { renames: false }) : [];
    const blobs = new Map(changes.map(({ path, newBlob }) => [path, newBlob]));
    const facts = files.map((file) => ({
      path: file.path,
      print: diffFingerprint(file, blobs.get(file.path)),
      length: file.newLines.length,
    }));
    return { matched, base, head, facts };
  }
}

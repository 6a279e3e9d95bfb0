import { chunks } from "../support/collections.js";
import { splitLines } from "../support/text.js";
import { commitsById, IDS_PER_CALL, type Commit } from "./commits.js";
import { git, gitQuery, type Repo } from "./run.js";

/** Tells from memory which commits descend from which, for callers that ask too often to start git each time. */
export class Ancestry {
  private readonly commits: Map<string, { position: number; parents: string[] }>;
  private last: { id: string; ancestors: Set<string>; unvisited: string[] } | undefined;

  /** Parents come before their children. */
  constructor(commits: readonly Pick<Commit, "id" | "parents">[]) {
    this.commits = new Map(commits.map(({ id, parents }, position) => [id, { position, parents }]));
  }

  /** It walks back only as far as it must, and goes on from there at the next question about the same commit. */
  isAncestor(ancestor: string, id: string): boolean {
    const oldest = this.commits.get(ancestor)?.position ?? Infinity;
    if (oldest >= (this.commits.get(id)?.position ?? 0)) return false;
    if (this.last?.id !== id) this.last = { id, ancestors: new Set(), unvisited: [id] };
    const { ancestors, unvisited } = this.last;
    if (ancestors.has(ancestor)) return true;
    const tooOld: string[] = [];
    for (let next = unvisited.pop(); next !== undefined; next = unvisited.pop()) {
      const commit = this.commits.get(next);
      if (commit && commit.position <= oldest) tooOld.push(next);
      for (const parent of commit && commit.position > oldest ? commit.parents : []) {
        if (!ancestors.has(parent)) unvisited.push(parent);
        ancestors.add(parent);
      }
    }
    this.last.unvisited = tooOld;
    return ancestors.has(ancestor);
  }
}

/** A commit that is in the history of all `ids`, if there is one. */
function commonAncestor(repo: Repo, ids: readonly string[]): string | null {
  const bases = chunks(ids, IDS_PER_CALL).map((some) => gitQuery(repo, ["merge-base", "--octopus", ...some])?.trim());
  if (!bases.every((base) => base !== undefined)) return null;
  return bases.length > 1 ? commonAncestor(repo, bases) : (bases[0] ?? null);
}

/** Some commits, and how they are related. */
export interface CommitGraph {
  /** Those that this clone has. */
  commits: ReadonlyMap<string, Commit>;
  /** A commit is its own ancestor. One that this clone lacks is no other's. */
  isAncestor: (ancestor: string, id: string) => boolean;
  /** Whether either is in the other's history. */
  areRelated: (a: string, b: string) => boolean;
}

/** Reads the history between `ids` once, however many questions follow. */
export function readCommitGraph(repo: Repo, ids: readonly string[]): CommitGraph {
  const commits = commitsById(repo, [...new Set(ids)]);
  const base = commonAncestor(repo, [...commits.keys()]);
  const input = [...commits.keys(), ...(base ? [`^${base}`] : []), ""].join("\n");
  const args = ["rev-list", "--parents", "--topo-order", "--reverse", "--stdin"];
  const lines = [...(base ? [base] : []), ...(commits.size > 0 ? splitLines(git(repo, args, { input })) : [])];
  const ancestry = new Ancestry(lines.map((line) => line.split(" ")).map(([id = "", ...parents]) => ({ id, parents })));
  const isAncestor = (ancestor: string, id: string): boolean =>
    ancestor === id || (commits.has(ancestor) && ancestry.isAncestor(ancestor, id));
  return { commits, isAncestor, areRelated: (a, b) => isAncestor(a, b) || isAncestor(b, a) };
}

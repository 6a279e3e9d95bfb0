import { defaultBranchRefs } from "../git/branches.js";
import { resolveCommit } from "../git/commits.js";
import { loadObjects } from "../git/objects.js";
import { git, type Repo } from "../git/run.js";

/** Another remote may be a contributor's fork, whose branch of the same name is not the project's. */
const OWN_REF = /^refs\/(heads|remotes\/(origin|upstream))\//;

/** The reflog says which commits were made here. An author's address would not do, since anyone can claim it. */
function commitsMadeHere(repo: Repo): Set<string> {
  const reflog = git(repo, ["log", "--walk-reflogs", "--format=%H %gs", "HEAD", "--"]);
  return new Set(reflog.match(/^[0-9a-f]+(?= commit\b)/gm));
}

/**
 * A foreign commit is one of HEAD's that is not on the default branch and was not made in this clone, as after
 * `gh pr checkout`. If one has changed the file that has these `names`, this returns the default branch's version of
 * it, which is empty if it has none. Otherwise it returns null.
 */
export function versionWithoutForeignCommits(repo: Repo, names: readonly string[]): Buffer | null {
  if (names.length === 0 || !resolveCommit(repo, "HEAD")) return null;
  const refs = defaultBranchRefs(repo).filter((ref) => OWN_REF.test(ref));
  // On macOS and Windows, a name in another letter case is the same file.
  const pathspecs = names.map((name) => `:(literal,icase)${name}`);
  const options = { env: { GIT_LITERAL_PATHSPECS: "0" } };
  const commits = git(repo, ["rev-list", "HEAD", "--not", ...refs, "--", ...pathspecs], options).match(/\w+/g);
  if (!commits) return null;
  const own = commitsMadeHere(repo);
  if (commits.every((commit) => own.has(commit))) return null;
  const versions = loadObjects(
    repo,
    refs.map((ref) => `${ref}:${names[0]}`),
    ({ type }) => type === "blob",
  );
  return versions.find((version) => version?.bytes)?.bytes ?? Buffer.alloc(0);
}

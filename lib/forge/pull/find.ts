import { resolveCommit } from "../../git/commits.js";
import { readConfig } from "../../git/config.js";
import { requireRepo } from "../../git/locate.js";
import type { Project } from "../../git/project.js";
import { currentBranch } from "../../git/refs.js";
import { chooseRemote, listRemotes, remoteUrl } from "../../git/remotes.js";
import type { Repo } from "../../git/run.js";
import { unique } from "../../support/collections.js";
import { CcrError } from "../../support/errors.js";
import { oneLine, truncate } from "../../support/text.js";
import { sameName, type ForgeKind, type RemoteAddress } from "../address.js";
import { connectForge, forgeKindOf, remoteAddress } from "../connect.js";
import type { Forge } from "../forge.js";
import { transportLikeGit } from "../transport.js";
import type { PullRequest } from "../types.js";
import type { PullName } from "./name.js";

/** A clone, the remote that its pull requests are opened against, and that remote's forge. */
export interface ForgeRemote {
  repo: Repo;
  remote: string;
  forge: Forge;
}

const LISTED_CHOICES = 10;

/** By custom, a clone of a fork calls the repository that it was forked from `upstream`. */
function chooseForgeRemote(
  repo: Repo,
  settings: Project["config"]["forge"],
): { remote: string; address: RemoteAddress } {
  const remotes = listRemotes(repo);
  const preferred = settings.remote || ["upstream", "origin"].find((name) => remotes.includes(name));
  const remote = chooseRemote(repo, preferred, "pull");
  const address = remoteAddress(remoteUrl(repo, remote));
  if (!address) {
    throw new CcrError(
      "USAGE",
      `The remote ${remote} is not on a forge: its URL names no host, owner and repository. Choose another with git config ccr.forge.remote NAME.`,
    );
  }
  return { remote, address };
}

export async function findForgeRemote(project: Project): Promise<ForgeRemote> {
  const repo = requireRepo(project, "a pull request");
  const { remote, address } = chooseForgeRemote(repo, project.config.forge);
  const forge = await connectForge(address, project.config.forge, project.warn, (url) => transportLikeGit(repo, url));
  return { repo, remote, forge };
}

/** Throws if the clone has no remote on a forge that ccr knows. */
export async function findForgeKind({ config, warn }: Project, repo: Repo): Promise<ForgeKind> {
  const { address } = chooseForgeRemote(repo, config.forge);
  return forgeKindOf(address, config.forge, warn, (url) => transportLikeGit(repo, url));
}

/** The open pull requests of the current branch, under its own name or the one that it is pushed to; else of HEAD. */
async function pullsOfBranch({ repo, forge }: ForgeRemote, branch: string | null): Promise<PullRequest[]> {
  if (branch === null) {
    const head = resolveCommit(repo, "HEAD");
    return (await forge.openPulls(null, [])).filter((pull) => pull.head.sha === head);
  }
  const tracked = readConfig(repo, `branch.${branch}.merge`) ?? "";
  const checkedOut = /^refs\/pull\/(\d+)\/head$/.exec(tracked)?.[1];
  if (checkedOut) return [await forge.pull(Number(checkedOut))];

  // A stranger's fork may have a branch of the same name.
  const slugs = listRemotes(repo)
    .flatMap((remote) => [remoteUrl(repo, remote), remoteUrl(repo, remote, "push")])
    .flatMap((url) => remoteAddress(url)?.slug ?? []);
  const owners = unique(slugs.map((slug) => slug.replace(/\/.*/, "")));
  for (const name of unique([branch, tracked.replace(/^refs\/heads\//, "")]).filter(Boolean)) {
    const pulls = (await forge.openPulls(name, owners)).filter(
      (pull) => pull.head.branch === name && (!pull.fromFork || slugs.some((slug) => sameName(slug, pull.head.repo))),
    );
    // A new branch often tracks the one that it was made from, whose pull request is not its own.
    const own = name === branch ? pulls : pulls.filter(({ head }) => head.sha === resolveCommit(repo, "HEAD"));
    if (own.length > 0) return own;
  }
  return [];
}

function choices(pulls: readonly PullRequest[]): string {
  return pulls
    .slice(0, LISTED_CHOICES)
    .map(({ number, title, base }) => `#${number} "${truncate(oneLine(title), 60)}" into ${base.branch}`)
    .join("; ");
}

function checkRepository({ remote, forge: { address } }: ForgeRemote, repositoryUrl: string): void {
  const named = remoteAddress(repositoryUrl);
  if (named?.host === address.host && sameName(named.slug, address.slug)) return;
  throw new CcrError(
    "BAD_TARGET",
    `That pull request is not in ${address.slug} on ${address.host}, which the remote ${remote} names. Run ccr in a clone of its repository.`,
  );
}

/** With no number, and none or several to choose from, the error asks which one is meant. */
export async function findPull(hosting: ForgeRemote, { number, repositoryUrl }: PullName): Promise<PullRequest> {
  if (repositoryUrl !== undefined) checkRepository(hosting, repositoryUrl);
  if (number !== null) return hosting.forge.pull(number);
  const branch = currentBranch(hosting.repo);
  const pulls = await pullsOfBranch(hosting, branch);
  if (pulls[0] && pulls.length === 1) return pulls[0];
  const subject = branch === null ? "This commit" : `The branch ${branch}`;
  const found = pulls.length === 0 ? "no open pull request" : `${pulls.length} open pull requests`;
  const list = pulls.length === 0 ? "" : `: ${choices(pulls)}`;
  const mayBeFork = pulls.length === 0 && hosting.remote !== "upstream";
  const hint = mayBeFork ? " In a clone of a fork, first add the original as the remote upstream." : "";
  throw new CcrError(
    "BAD_TARGET",
    `${subject} has ${found} in ${hosting.forge.address.slug}${list}. Which one do you mean? Name it in quotes, as '#${pulls[0]?.number ?? 12}'.${hint}`,
  );
}

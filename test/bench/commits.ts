// What the cases about commits share.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathOf, sourceOf } from "../support/ten-files.js";
import { peakOf, timed } from "./measure.js";

/** `count` files of 40 lines, each ending in `suffix`. */
export const sources = (count, suffix = "") =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [pathOf(index), sourceOf(index) + suffix]));

/** A repository with `files` committed. With `init` it is one where ccr is in use, which has notes. */
export function repoWith(repo, files, { init }) {
  repo.git("init");
  repo.write(files);
  repo.commit();
  if (!init) return repo;
  repo.ccr("init");
  repo.agentWrites("An earlier change", { "earlier.txt": "text\n" });
  repo.commit();
  return repo;
}

/** The milliseconds of `git commit`, without those of `git add`. */
export function timedCommit(repo, ...gitFlags) {
  repo.git("add", "--all");
  return timed(repo, "git", [...gitFlags, "commit", "--quiet", "--message", "Change"]);
}

export const WITHOUT_HOOKS = ["-c", "core.hooksPath=/dev/null"];

/** post-commit's Node by itself. git does not wait for it to end, so its memory does not show in a commit's. */
export const timedNoting = (repo) => timed(repo, "ccr", ["hook", "post-commit"]);

/** The megabytes that it takes to commit what is in the work tree. */
export async function commitPeak(repo) {
  timedCommit(repo, ...WITHOUT_HOOKS);
  const megabytes = await peakOf(() => timedNoting(repo));
  await reportRendered(repo);
  return megabytes;
}

/** A commit that wrote no note would be quick for nothing. */
export function requireEntries(repo, count) {
  const noted = repo.note().filter(({ intent }) => intent).length;
  if (noted !== count) throw new Error(`The note has ${noted} reasons, not ${count}.`);
}

/** Waits for the last commit's report, whose rendering must not slow the next sample. */
export async function reportRendered(repo) {
  const folder = repo.path(".claude/reviews");
  const ending = `-${repo.git("rev-parse", "HEAD").slice(0, 7)}-review.html`;
  const name = readdirSync(folder).find((file) => file.endsWith(ending));
  await repo.report(`report at ${join(folder, name)}`);
}

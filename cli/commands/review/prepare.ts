import { parsePullName } from "../../../lib/forge/pull/name.js";
import type { Project } from "../../../lib/git/project.js";
import { acceptedRulesOutsideProject } from "../../../lib/reflect/journal.js";
import { parseTargetAndPaths, requireMatches } from "../../../lib/review/target/arguments.js";
import { loadChangeToReview, loadDelta } from "../../../lib/review/target/load.js";
import { CcrError } from "../../../lib/support/errors.js";
import { parseGlobList } from "../../../lib/support/front-matter.js";
import type { Context } from "../../context.js";
import { syncFor } from "../load-target.js";
import { optionsFromFlags, type ReviewFlags } from "./flags.js";
import type { PreparedReview } from "./run.js";

/** Resolves the target and options. For a pull request that is skipped, it prints why and returns null. */
export async function prepareReview(
  project: Project,
  flags: ReviewFlags,
  context: Context,
): Promise<PreparedReview | null> {
  const words = parseTargetAndPaths(project, context.cwd, flags.target ?? []);
  const byFlag = (["staged", "unstaged", "delta"] as const).find((name) => flags[name]);
  if (byFlag && words.target !== undefined)
    throw new CcrError("USAGE", `--${byFlag} is a target, and so is "${words.target}". Give one.`);
  const paths = [...words.paths, ...parseGlobList(flags.paths)];
  // A pull request wins over a branch of that name, which a stranger could pick to get their checks run.
  const pullName = parsePullName(words.target ?? "");
  if (pullName) {
    const { preparePull } = await import("./pull.js");
    return preparePull(project, pullName, flags, { ...optionsFromFlags(flags), paths }, context);
  }
  if (flags.comment)
    throw new CcrError("USAGE", "--comment needs a pull request: '#12', in quotes, or PR for this branch's.");
  const userOptions = { extraRules: acceptedRulesOutsideProject(project), ...optionsFromFlags(flags), paths };
  await syncFor(project, byFlag ?? words.target);
  if (flags.delta) {
    const delta = await loadDelta(project);
    const { findings, unverified } = delta.earlier.review;
    return { project, ...delta, options: { ...userOptions, earlier: [...findings, ...unverified] } };
  }
  const loaded = await loadChangeToReview(project, byFlag ?? words.target, userOptions);
  requireMatches(project, loaded.change, paths);
  return { project, ...loaded, options: userOptions };
}

import { resolve } from "node:path";
import { reasonKey } from "../../lib/change/shown-entry.js";
import { followCode } from "../../lib/change/history/followed-code.js";
import { searchHistory } from "../../lib/change/history/search-history.js";
import { shortId } from "../../lib/git/commits.js";
import { requireRepo } from "../../lib/git/locate.js";
import { projectAt } from "../../lib/git/project.js";
import { goalsOf } from "../../lib/intent/store/goal.js";
import { sync } from "../../lib/intent/sync.js";
import { groupBy, unique } from "../../lib/support/collections.js";
import { CcrError } from "../../lib/support/errors.js";
import { realPath, relativePathInside } from "../../lib/support/file-paths.js";
import { escapeControls } from "../../lib/support/text.js";
import { readableTime } from "../../lib/support/time.js";
import { goalLines, reasonLines } from "../../lib/view/terminal.js";
import type { Context } from "../context.js";

const NO_REASONS_YET =
  "No commit of this branch has a reason yet. ccr pull fetches a remote's, and ccr backfill finds earlier ones.";

export async function log(
  options: { paths: string[]; grep?: string; maxCount: string },
  context: Context,
): Promise<void> {
  const project = projectAt(context);
  const repo = requireRepo(project, "ccr log");
  if (!/^[1-9]\d*$/.test(options.maxCount)) throw new CcrError("USAGE", "--max-count takes a whole number from 1 up.");
  const paths = options.paths.map((typed) => {
    const path = realPath(resolve(context.cwd, typed));
    const below = path === project.root ? "" : relativePathInside(project.root, path);
    if (below === null) throw new CcrError("USAGE", `${typed} is outside the project at ${project.root}.`);
    return below;
  });
  const { store } = await sync(project);
  const followed = await followCode(project, store, repo, paths);
  const commits = searchHistory(project, repo, {
    text: options.grep ?? "",
    paths,
    followed,
    limit: Number(options.maxCount),
  });

  const { colors } = context;
  const lines = (): string[] =>
    commits.flatMap(({ sha, subject, date, entries, goals }) => [
      `${colors.yellow(shortId(sha))} ${colors.bold(escapeControls(subject))} ${colors.dim(readableTime(new Date(date)))}`,
      ...[...groupBy(entries, ({ goal }) => goal).values()].flatMap((ofGoal) => [
        ...goalsOf(ofGoal, goals).flatMap((goal) => goalLines(goal, colors)),
        ...[...groupBy(ofGoal, reasonKey).values()].flatMap((same) => [
          ...reasonLines(same[0], colors),
          colors.dim(escapeControls(`  in ${unique(same.map(({ file }) => file)).join(", ")}`)),
          "",
        ]),
      ]),
    ]);
  const nothing = options.grep === undefined && paths.length === 0 ? NO_REASONS_YET : "No recorded reason matches.";
  await context.print({ commits }, commits.length > 0 ? lines : () => [nothing], { paged: true });
}

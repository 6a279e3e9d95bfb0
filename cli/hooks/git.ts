import { join } from "node:path";
import type { HookReply } from "../../lib/claude/session.js";
import { listCommits } from "../../lib/git/commits.js";
import { requireRepo } from "../../lib/git/locate.js";
import { openProject } from "../../lib/git/project.js";
import { withRecord } from "../../lib/intent/sync.js";
import { refreshReports, removeReports, startReport } from "../../lib/report/announce.js";
import { CcrError } from "../../lib/support/errors.js";
import { readText, remove } from "../../lib/support/files.js";
import { visible } from "../../lib/support/text.js";
import type { HookCall } from "../hook.js";

export async function gitHook({ name, place, warn }: HookCall): Promise<HookReply> {
  if (name !== "post-commit") throw new CcrError("USAGE", "ccr has no such hook. Run ccr init again.");
  const project = openProject(place, warn);
  const repo = requireRepo(project, "a git hook");
  const [commit] = listCommits(repo, ["-1", "HEAD"]);
  if (!commit) return {};
  const mark = join(repo.gitDir, "CCR_BASE");
  const base = readText(mark)?.trim();
  remove(mark);
  const amended = base && /^[0-9a-f]+$/.test(base) && !commit.parents.includes(base) ? [base] : [];

  const { noted, revised } = await withRecord(
    project,
    { made: [{ commit, sources: amended }], repair: true },
    (synced) => synced,
  );
  refreshReports(project, revised);
  if (!noted.includes(commit)) return {};
  for (const old of amended) removeReports(project, old);
  return { notice: `ccr: report at ${visible(startReport(project, commit.id))}` };
}

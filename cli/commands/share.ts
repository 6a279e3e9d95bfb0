import { requireRepo } from "../../lib/git/locate.js";
import { checkChangedNotes, refTip, remoteNotesRef } from "../../lib/git/notes.js";
import { projectAt } from "../../lib/git/project.js";
import { chooseRemote, endpointOf, fetchNotes } from "../../lib/git/remotes.js";
import { pushNotes } from "../../lib/intent/share/push.js";
import { includingLocal } from "../../lib/intent/share/shareable.js";
import { setShareFailure } from "../../lib/intent/share/status.js";
import { sync } from "../../lib/intent/sync.js";
import { escapeControls, pluralize } from "../../lib/support/text.js";
import type { Context } from "../context.js";

export async function push(
  options: { remote?: string; dryRun?: boolean; includeLocal?: boolean },
  context: Context,
): Promise<void> {
  const project = includingLocal(projectAt(context), options);
  const repo = requireRepo(project, "ccr push");
  const [remote, dryRun] = [chooseRemote(repo, options.remote, "push"), options.dryRun ?? false];
  await sync(project);
  const { sent, keptBack, waiting } = await pushNotes(project, repo, endpointOf(repo, remote, "push"), dryRun);
  if (!dryRun) setShareFailure(project.stateDir, null);
  await context.print({ remote, dry_run: dryRun, sent, kept_back: keptBack, waiting }, () =>
    [
      ...(dryRun ? sent.flatMap(({ commit, lines }) => [`commit ${commit}`, ...lines, ""]) : []),
      `${dryRun ? "Would send" : "Sent"} ${pluralize(sent.length, "note")} to ${remote}.`,
      ...(keptBack > 0
        ? [
            `Kept back ${pluralize(keptBack, "reason")} taken from the agent's narration or summary; --include-local sends those too.`,
          ]
        : []),
      ...(waiting > 0
        ? [
            `Left out ${pluralize(waiting, "note")} of commits that ${remote} does not have. Push those commits with git first.`,
          ]
        : []),
    ].map(escapeControls),
  );
}

export async function pull(options: { remote?: string }, context: Context): Promise<void> {
  const repo = requireRepo(projectAt(context), "ccr pull");
  const remote = chooseRemote(repo, options.remote, "pull");
  const before = refTip(repo, remoteNotesRef(remote));
  const tip = fetchNotes(repo, endpointOf(repo, remote, "pull"));
  const notes = tip ? checkChangedNotes(repo, before, tip, context.warn).length : 0;
  await context.print({ remote, notes }, () => [
    escapeControls(tip ? `Got ${pluralize(notes, "new or changed note")} from ${remote}.` : `${remote} has no notes.`),
  ]);
}

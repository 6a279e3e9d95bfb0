import type { AgentInstaller } from "../../lib/agents/agent.js";
import { DEFAULT_INSTALLER, installersNamed, nameClashNotices } from "../../lib/agents/installers.js";
import { costOfEachCommit } from "../../lib/distill/notice.js";
import { setDistilling, setDistillingGlobally } from "../../lib/distill/switch.js";
import { projectAt, type Project } from "../../lib/git/project.js";
import { syncFromTranscripts } from "../../lib/intent/record/from-transcripts.js";
import { describeSharing, isSharing, startSharing, stopSharing } from "../../lib/intent/share/status.js";
import { sync } from "../../lib/intent/sync.js";
import { agentNotices } from "../../lib/setup/agent-notices.js";
import { mayHaveBackfill } from "../../lib/setup/backfill-hint.js";
import { fetchFirstNotes, install, installGlobally } from "../../lib/setup/install.js";
import { markAsked, takeShareQuestion } from "../../lib/setup/team/share-question.js";
import { userStateFolder } from "../../lib/state/layout.js";
import { isOn } from "../../lib/state/switches.js";
import { CcrError } from "../../lib/support/errors.js";
import { escapeControls } from "../../lib/support/text.js";
import type { Context } from "../context.js";

interface InitOptions {
  global?: boolean;
  agent?: string[];
  share?: boolean | string[];
  distill?: boolean;
  team?: boolean;
  editor?: boolean | string;
  source?: string;
}

function sharingLines(project: Project, global: boolean, sharing: boolean): string[] {
  if (sharing) return [`Notes are shared ${global ? "after each git push to origin" : describeSharing(project)}.`];
  if (!global && !project.repo) return [];
  const command = `ccr init ${global ? "--global " : ""}--share`;
  const question = global ? null : takeShareQuestion(project, `run ${command}`);
  return (
    question?.split("\n") ?? [
      `Notes stay on this machine until you run ccr push. ${command} sends them after each git push.`,
    ]
  );
}

/** `todo` is what the user must do before git runs ccr's hooks. */
function commitLines({ repo }: Project, global: boolean, agent: AgentInstaller, todo: string | null): string[] {
  if (global) return [`Each repository gets its git hooks when ${agent.title} next starts in it.`];
  if (!repo) return ["There is no git repository here, so there are no notes; ccr report still works."];
  return todo?.split("\n") ?? ["Each commit of the agent's work now gets a note and a report."];
}

export async function init(options: InitOptions, context: Context): Promise<void> {
  const { global = false, share, distill, source } = options;
  if (source !== undefined && !options.team) throw new CcrError("USAGE", "--source goes with --team.");
  const project = projectAt(context);
  const agents = installersNamed(options.agent);
  const [first = DEFAULT_INSTALLER] = agents;
  const team = options.team
    ? await (await import("../../lib/setup/team/init-team.js")).initTeam(project, source, agents)
    : null;
  const settings = first.settingsPath(global ? "global" : project);
  if (global) installGlobally(context.warn, agents);
  const todo = global ? null : install(project, agents);
  if (share === false) stopSharing(global ? userStateFolder() : project.stateDir);
  else if (share) startSharing(global ? "global" : project, share === true ? [] : share);
  if (share !== undefined && !global) markAsked(project);
  if (distill !== undefined && global) setDistillingGlobally(distill);
  else if (distill !== undefined) setDistilling(project, distill);
  const distilling = distill ?? project.config.distill_on_commit;
  // The next commit's hook reads no transcript, so the edits that were made just before must be pending by then.
  const record = global ? null : await syncFromTranscripts(project, await sync(project), { warnOfGaps: false });
  if (!global) fetchFirstNotes(project);
  const backfill = record !== null && mayHaveBackfill(project, record);
  const sharing = isSharing(global ? userStateFolder() : project.stateDir);
  if (!isOn(project.stateDir)) context.warn("ccr is off here, so nothing is recorded until you run ccr on.");
  const editor = options.editor
    ? await (await import("../../lib/editor/install-extension.js")).installExtension(options.editor, context.warn)
    : null;

  const document = {
    root: global ? null : project.root,
    settings,
    git_hooks: !global && !!project.repo && !todo,
    sharing,
    distilling,
    backfill,
    todo,
    team: team?.document ?? null,
    editor: editor?.document ?? null,
  };
  await context.print(document, () =>
    [
      `ccr is set up ${global ? "for all your projects" : `in ${project.root}`}.`,
      ...agentNotices(project, global, agents),
      ...commitLines(project, global, first, todo),
      ...sharingLines(project, global, sharing),
      ...(distilling ? [costOfEachCommit(project.config)] : []),
      ...(backfill
        ? [
            "Claude Code has worked here before. ccr backfill looks for the reasons of those commits, at no cost in tokens.",
          ]
        : []),
      ...nameClashNotices(global ? "global" : project),
      agents.includes(DEFAULT_INSTALLER)
        ? "Once Claude has made some edits, try /review-changes there, or ccr show uncommitted here."
        : `Once ${first.title} has made some edits, try ccr show uncommitted.`,
      ...(editor ? ["", ...editor.lines] : []),
      ...(team ? ["", ...team.lines] : []),
    ].map(escapeControls),
  );
}

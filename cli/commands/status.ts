import { DEFAULT_INSTALLER } from "../../lib/agents/installers.js";
import { projectAt } from "../../lib/git/project.js";
import {
  describeSharing,
  hintAtRemoteNotes,
  isSharing,
  sharedRemotes,
  shareFailure,
} from "../../lib/intent/share/status.js";
import { describeUnsent, unsentNotes } from "../../lib/intent/share/unsent.js";
import { sync } from "../../lib/intent/sync.js";
import { agentHooksState, installersInUse } from "../../lib/setup/agent-settings.js";
import { inspectGitHooks } from "../../lib/setup/git-hooks.js";
import { recentLog } from "../../lib/state/log.js";
import { isOn } from "../../lib/state/switches.js";
import { unique } from "../../lib/support/collections.js";
import { escapeControls, pluralize } from "../../lib/support/text.js";
import type { Context } from "../context.js";

const WORDS = { working: "installed", absent: "not installed (run ccr init)", broken: "broken (run ccr doctor)" };

function agentLine({
  name,
  title,
  state,
  scope,
}: { name: string; title: string } & ReturnType<typeof agentHooksState>): string {
  const words = name === DEFAULT_INSTALLER.name ? WORDS[state] : WORDS[state].replace("init", `init --agent ${name}`);
  return `${`${title} hooks:`.padEnd(18)} ${words}${scope ? ` (${scope})` : ""}`;
}

export async function status(_options: object, context: Context): Promise<void> {
  const project = projectAt(context);
  const entries = (await sync(project)).store.entriesIn(project);
  if (project.repo) hintAtRemoteNotes(project, project.repo, { daily: false });
  const unsent = unsentNotes(project);
  const claude = agentHooksState(project);
  const agents = installersInUse(project).map((one) => ({
    name: one.name,
    title: one.title,
    ...agentHooksState(project, one),
  }));
  const document = {
    root: project.root,
    on: isOn(project.stateDir),
    intent: project.config.intent,
    claude_hooks: claude.state,
    scope: claude.scope,
    agents,
    git_hooks: project.repo && inspectGitHooks(project.repo).state,
    sharing: isSharing(project.stateDir),
    shared_remotes: sharedRemotes(project),
    share_failure: shareFailure(project.stateDir),
    unsent: unique(unsent.flatMap(({ commits }) => commits)).length,
    pending: {
      entries: entries.length,
      without_reason: entries.filter(({ intent }) => intent === null).length,
      files: unique(entries.map(({ file }) => file)),
    },
    faults: recentLog(project.stateDir).length,
  };
  const { pending, git_hooks, faults } = document;
  const isSetUp = git_hooks === "working" || agents.some(({ state }) => state !== "absent");
  const unexplained = pending.without_reason > 0 ? `, ${pending.without_reason} with no reason` : "";
  await context.print(document, () => [
    `ccr is ${!document.on ? "off" : isSetUp ? "on" : "not set up"} in ${escapeControls(project.root)}`,
    ...agents.map(agentLine),
    `git hooks:         ${git_hooks ? WORDS[git_hooks] : "none, as there is no repository"}`,
    `Sharing:           ${escapeControls(describeSharing(project))}`,
    ...unsent.map((some) => escapeControls(`${describeUnsent(some)}. Run ccr push ${some.remote}.`)),
    ...(document.share_failure ? [document.share_failure] : []),
    `Not committed yet: ${pluralize(pending.entries, "edit")} in ${pluralize(pending.files.length, "file")}${unexplained}`,
    ...(faults > 0 ? [`${pluralize(faults, "fault")} in the last week; ccr doctor lists them.`] : []),
  ]);
}

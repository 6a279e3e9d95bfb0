// Every file that ccr keeps. Code names a file by its key here, so the compiler refuses one that is not listed, and
// `npm run docs` makes the manual's tables from these lists. A `*` stands for an id, and a final `/` marks a folder.
import { homedir } from "node:os";
import { join } from "node:path";

/** The switches, which a project and the user both have. The user's count for every project. */
const SWITCHES = {
  off: "exists while ccr is off",
  pauses: "the times between `ccr off` and `ccr on`, so that nothing is recorded of them later",
  share: "exists while notes are sent after each `git push`. A project's lists the URLs that get them.",
  "reflect/": "the state of `ccr reflect`",
  "reflect/off": "exists while prompts are not searched for corrections",
  "reflect/pauses": "the times during which that was so",
  "agents/": "a file for each agent that `ccr init` has set up, once `--agent` has named another than Claude Code",
  "settings-before-init.json": "the agent's settings as `ccr init` found them, for `ccr uninstall`",
} as const;

/** In a project's state folder: `<git common dir>/ccr/`, or for a plain folder the user's `folders/<path>/_ccr/`. */
export const PROJECT_STATE = {
  ...SWITCHES,
  lock: "held while the record is written",
  log: "the faults of hooks and background jobs, for `ccr doctor`",
  "spool/": "hook events that are not ingested yet, with copies of the files that they name",
  "spool-full": "exists while the spool is past its limit",
  "turns/":
    "for each session, the hooks' marks: the reminders and reasons that it was given, its last scan of changed files, and a call that waits for approval",
  "intent-reminder":
    "the line that an edit's hook prints when the turn has no declaration; absent with `intent: passive`",
  "intent-reminder-*": "the same for another agent than Claude Code",
  "started-*": "exists once a session of that other agent has run ccr's hooks here",
  "heard/": "the latest start events, so that two installations answer each only once",
  "sessions.json": "what one ingest must tell the next about each session, its current goal included",
  "inbox/": "entries for one work tree's files, recorded by a session that ran elsewhere",
  "entries.json": "the pending entries",
  "history.json": "the commits that recent entries went into, and the transcripts that were read",
  "private/": "the text that is under no ref",
  "private/*/*.jsonl": "one noted commit's private text: goals, narrated reasons, quotes, and stories built on them",
  "private/migrated": "exists once the notes of release 0.2.0 have been cleared of private text",
  "archive.jsonl": "entries that no commit will hold",
  "forgotten.jsonl":
    "when each forgotten edit was made, and hashes of the texts, so that no transcript brings them back",
  backfilled: "its time is when `ccr backfill` last went through the whole history",
  "distill-told": "exists once a commit has said what distilling in the background costs",
  "stories.json": "the last 20 stories that are not about one commit",
  "story-*.jsonl": "the parts of a story that the agent is handing in",
  "originals.git/": "in a plain folder, the first content of each edited file",
  "relay/": "redacted prompts and entry ids that wait for `ccr reflect`",
  "index/": "a cache: which notes hold a line, and which ids are retracted",
  "recall-on": "exists while an agent is told the reasons of the lines that it removes",
  "recall/": "a cache: the reasons that may be recalled",
  "recall/files/*@": "exists if that file's lines may have one; it has them once they are looked up",
  "recall/seen-*": "the commit and the notes of one work tree that those are for; empty while there are no notes",
  "recall/lock": "held while they are looked up",
  "analyses/": "a cache: the connections of recent commits",
  "ledger-*.json": "what one remote has been sent",
  "ledger-*.lock": "held during a push to that remote",
  "share-asked": "exists once the user was asked whether to share, as the project suggests, or has chosen",
  "share-asked-script": "exists once a session that a program ran has shown that question",
  "share-failure": "why the last push left its notes behind",
  "unsent-told": "the remotes for which a push has said that notes were not sent",
  "remote-notes": "a cache: the remotes' notes as they were listed within the last day",
  "reviews/": "reports, where the work tree cannot take them",
  "unnoted-*": "a commit whose hook has begun, and has not written its note yet",
  "jobs/": "the background jobs that have not ended, such as a commit's report",
  "jobs/*.json": "one of them, and how often it was tried",
  "jobs/*.lock": "held while it runs",
  "jobs-waiting": "exists while jobs wait for a hook outside the agent's sandbox to start them",
  "untold/": "by session, the commits whose reports the person is told of when the turn ends",
  "reports.lock": "held while a commit's report is given its name, or removed",
  "render-*.lock": "held while one report is rendered",
  "git-hooks/": "hooks that call ccr and then the user's global ones",
  "hook-files-*": "the git hooks of one work tree, which are put back if a hook manager overwrites them",
  "settings-files": "the agent's settings that `ccr init` wrote, which are put back if they are removed",
  "repair.lock": "held while those are put back",
  "entry/": "the scripts that a team's shared git hooks call",
  "live/": "the live reviews, a folder for each",
  "live/lock": "held while a live review starts",
  "live/*/": "one live review",
  "live/*/log.jsonl": "its comments, replies and versions, in order",
  "live/*/lock": "held while that log is written",
  "live/*/version-*.json": "the Change of one of its versions",
  "live/*/server.json": "its server's port, secret and process",
  "live/*/drafts.json": "the comments and picks that were typed and not sent",
  "live/*/listener": "the process that waits to pass its comments to the agent",
  "review/": "the state of `ccr review`",
  "review/results/": "finished reviews with their redacted diffs, by work tree",
  "review/answers/": "a cache: each model call's answer",
  "review/jobs/": "the output of a review that runs in the background",
  "review/dismissals.json": "the findings that were dismissed or refuted",
  "review/dismissals.lock": "held while those are written",
  "review/passed-*.json": "the tree that last passed the commit gate",
  "post.lock": "held while a review is posted to a pull request",
  reminder: "a line about waiting lessons, which the next commit prints",
  "reflect/lock": "held while prompts are searched for corrections",
  "reflect/turns.json": "how far each session's transcript was searched",
  "reflect/reviews-read": "how far live comments and dismissals were searched",
  "reflect/offers.json": "the lessons that were offered last",
  "reflect/offers-*.json": "the same, for a linked work tree",
  "reflect/reminded.json": "when the user was last reminded of lessons",
} as const;

/** In the user's state folder, `~/.local/state/ccr/`. */
export const USER_STATE = {
  ...SWITCHES,
  "agent-hook": "the launcher that the hooks of `ccr init --agent` run. It names Node and ccr's folder.",
  "repos.json": "the repositories that got their git hooks from a session, for `ccr uninstall --global`",
  "token-hosts/": "by a hash of a Gitea or Forgejo token, the host that it is for",
  "ccr.vsix": "the VS Code extension that `ccr init --editor` built",
  "folders/": "the state folders of projects that have no repository",
  "live/reviews/": "each live review's folder and agent, for `ccr live list` and the hooks",
  "live/active/": "a line for each live review that the sh hooks must start Node for",
  "reflect/lock": "held while the queue or a memory file is written",
  "reflect/queue.jsonl": "the corrections that wait for `ccr reflect`",
  "reflect/settled": "the ids of those that were accepted or skipped",
  "reflect/journal.json": "what `ccr reflect undo` needs",
} as const;

export const MANIFEST = ".claude/.session-manifest.json";
export const REPORTS = ".claude/reviews";
export const PROJECT_CONFIG = ".claude/reviewer.json";
/** The keys of the config's `review` section alone. */
export const REVIEW_CONFIG = ".claude/review-all.json";

/** It is not part of the config, since release 0.2.0 warns about each setting that it does not know. */
export const TEAM_FILE = ".claude/ccr-team.json";

/** In a work tree, from its root. */
export const WORK_TREE_FILES = {
  [MANIFEST]: "the pending entries, for other tools to read and add to",
  [`${MANIFEST}.d/`]: "the manifest's text, where the manifest is a link so that npm does not pack it",
  [`${REPORTS}/`]: "the reports and their index",
  [PROJECT_CONFIG]: "the project's config",
  [REVIEW_CONFIG]: "the project's config for `ccr review`",
  [TEAM_FILE]: "what the project suggests to each teammate; `ccr init --team` writes it, to be committed",
  ".claude/review-all/": "the pages of `ccr review`, and the verdict of its gate",
  ".claude/skills/": "copies of the slash commands",
  ".claude/.gitignore": "keeps ccr's files out of git, and out of packages such as npm's",
  ".claude/.npmignore": "does that for npm, where the project has its own .claude/.gitignore",
} as const;

/** In a work tree's git folder. */
export const GIT_FOLDER_FILES = {
  CCR_MARKS: "what the git hooks have seen of the commits that a new one is made from",
} as const;

export function marksPath(gitDir: string): string {
  return join(gitDir, "CCR_MARKS" satisfies keyof typeof GIT_FOLDER_FILES);
}

function fillIn(name: string, ids: readonly (string | number)[]): string {
  let next = 0;
  return name.replace(/\/$/, "").replaceAll("*", () => String(ids[next++]));
}

/** `statePath(stateDir, "live/*\/log.jsonl", id)` is the path of that review's log. */
export function statePath(stateDir: string, name: keyof typeof PROJECT_STATE, ...ids: (string | number)[]): string {
  return join(stateDir, fillIn(name, ids));
}

export function repoStateFolder({ commonDir }: { commonDir: string }): string {
  return join(commonDir, "ccr");
}

/** hooks/state.sh names the same folder. */
export function userStateFolder(): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), ".local/state"), "ccr");
}

export function userStatePath(name: keyof typeof USER_STATE): string {
  return join(userStateFolder(), fillIn(name, []));
}

export function userConfigFile(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "ccr/config.json");
}

import { changedNotes, NOTES_REF, notesTips, readNotes, remoteOfNotesRef } from "../../git/notes.js";
import type { Project } from "../../git/project.js";
import { askForTips, commitsOnRemote, trackedTips, type RemoteTips } from "../../git/pushed-commits.js";
import { listRemotes, pushEndpointsOf, type RemoteEndpoint } from "../../git/remotes.js";
import type { Repo } from "../../git/run.js";
import { unique } from "../../support/collections.js";
import { pluralize } from "../../support/text.js";
import { linesOf } from "../notes/note-lines.js";
import { withPrivateText } from "../notes/private-text.js";
import { dueNotes, openLedger, type Ledger } from "./ledger.js";
import { planPush } from "./plan.js";
import { whatMayLeave, type SharingFacts } from "./shareable.js";
import { ASK_DEADLINE_MS, sharedRemotes } from "./status.js";

// Counts the notes that a push would send, from what this clone last saw of each remote.

/** A push is planned for this many notes. Each further one counts if the remote lacks it and any of it may leave. */
const READ_NOTES = 500;
const SEARCHED_COMMITS = 200;

export interface UnsentNotes {
  remote: string;
  commits: string[];
  /** How many reasons for its lines would stay even then. */
  keptBack: number;
}

/** Tracking refs do not tell which of a remote's URLs has a commit, so only such a URL is asked. */
function knownTips(repo: Repo, endpoint: RemoteEndpoint, { deleted }: Ledger): RemoteTips {
  try {
    if (endpoint.address !== endpoint.remote) return askForTips(repo, endpoint);
  } catch {
    // The tracking refs are the next best.
  }
  return trackedTips(repo, endpoint.remote, deleted);
}

/** Leaves out the commits whose entries must all stay. It skips the checks and the redaction that make reading notes slow. */
function withShareableEntries({ config }: Project, repo: Repo, tip: string, commits: readonly string[]): string[] {
  const notes = readNotes(repo, [tip], commits, () => {});
  return commits.filter((commit) => {
    const lines = linesOf(withPrivateText(repo, commit, notes.get(commit) ?? ""));
    const records = lines.flatMap(({ record }) => (record?.kind === "entry" ? [record] : []));
    // An entry's private line comes after that in the note.
    const byId = new Map(records.map((record) => [record.id, record]));
    const entries = [...byId.values()].map(({ id, source }) => ({ id, source }) as SharingFacts);
    return entries.length === 0 || whatMayLeave(config, { entries }).withheld.size < entries.length;
  });
}

function unsentAt(project: Project, repo: Repo, endpoint: RemoteEndpoint, beingPushed: readonly string[]): UnsentNotes {
  const { remote } = endpoint;
  const { [NOTES_REF]: tip, ...remoteTips } = notesTips(repo);
  if (!tip) return { remote, commits: [], keptBack: 0 };
  const notesTip = remoteTips[endpoint.notesRef] ?? null;
  const ledger = openLedger(project, endpoint).data;
  const due = dueNotes(project, repo, ledger, tip, notesTip);
  // A note that has gone to one remote is not owed to another, such as a mirror, until the user shares with that too.
  const isOwedAll = ledger.tip !== "" || sharedRemotes(project).includes(remote);
  const notedAt = (tips: (string | null)[]): Set<string> =>
    new Set(tips.flatMap((one) => (one ? changedNotes(repo, null, one) : [])));
  const elsewhere = Object.entries(remoteTips).filter(([ref]) => !isOwedAll && remoteOfNotesRef(ref) !== remote);
  const gone = notedAt(elsewhere.map(([, one]) => one));
  const changed = due.changed.filter((commit) => !gone.has(commit));

  const known = knownTips(repo, endpoint, ledger);
  const tips = { ...known, all: [...known.all, ...beingPushed] };
  const read = { ...due, changed: changed.slice(0, READ_NOTES) };
  // A push warns of what is wrong with a note.
  const quiet = { ...project, warn: () => {} };
  // git waits for the count of a push, so that does without the search for squashes.
  const depth = beingPushed.length > 0 ? 0 : SEARCHED_COMMITS;
  const plan = planPush(quiet, repo, { name: remote, notesTip, tips }, { tip, due: read, depth });
  const unread = commitsOnRemote(repo, tips, changed.slice(READ_NOTES)).onRemote;
  const published = notedAt(unread.length > 0 ? [notesTip] : []);
  const unpublished = unread.filter((commit) => !published.has(commit));
  const commits = [
    ...plan.updates.map(({ commit }) => commit),
    ...withShareableEntries(project, repo, tip, unpublished),
  ];
  return { remote, commits, keptBack: plan.keptBack };
}

/** For all of a remote's URLs. `beingPushed` are the tips of a push that has not ended yet. */
export function unsentTo(
  project: Project,
  repo: Repo,
  remote: string,
  beingPushed: readonly string[] = [],
): UnsentNotes {
  const each = pushEndpointsOf(repo, remote, ASK_DEADLINE_MS).map((one) => unsentAt(project, repo, one, beingPushed));
  const commits = unique(each.flatMap((unsent) => unsent.commits));
  return { remote, commits, keptBack: Math.max(0, ...each.map(({ keptBack }) => keptBack)) };
}

/** Only the remotes that lack some. */
export function unsentNotes(project: Project): UnsentNotes[] {
  const { repo } = project;
  const all = repo ? listRemotes(repo).map((remote) => unsentTo(project, repo, remote)) : [];
  return all.filter(({ commits }) => commits.length > 0);
}

export function describeUnsent({ remote, commits: { length } }: UnsentNotes): string {
  return `${pluralize(length, "note")} of pushed commits ${length === 1 ? "has" : "have"} not been sent to ${remote}`;
}

import { setTimeout as sleep } from "node:timers/promises";
import { isAncestor } from "../../git/commits.js";
import { buildNotesCommit, changedNotes, NOTES_REF, readNotes, refTip } from "../../git/notes.js";
import type { Project } from "../../git/project.js";
import { commitsOnRemote, fetchNotes, pushNotesCommit, type RemoteEndpoint } from "../../git/remotes.js";
import type { Repo } from "../../git/run.js";
import { StateFile } from "../../state/json-file.js";
import { statePath } from "../../state/layout.js";
import { withLock } from "../../state/lock.js";
import { unique } from "../../support/collections.js";
import { CcrError } from "../../support/errors.js";
import { makePrivateFolder } from "../../support/files.js";
import { hashId } from "../../support/hash.js";
import { oneLine, splitLines } from "../../support/text.js";
import { NoteReader } from "../notes/note-reader.js";
import { parseNote, withRecords, type Note } from "../notes/note.js";
import { whatMayLeave } from "./shareable.js";

const RETRY_DEADLINE_MS = 120_000;
/** git's words for a push that another one got ahead of. */
const LOST_RACE =
  /fetch first|non-fast-forward|cannot lock ref|failed to update ref|incorrect old value|already exists/;

/** What has been dealt with for one remote, so that a push reads only the notes that are new. */
interface Ledger {
  /** This clone's notes, and the remote's, after the last push. */
  tip: string;
  remoteTip: string;
  /** Noted commits that the remote did not have. */
  waiting: string[];
  shareNarrated: boolean;
}

export interface PushResult {
  /** By commit, exactly the lines that are new to the remote. */
  sent: { commit: string; lines: string[] }[];
  keptBack: number;
  /** Notes of commits that the remote does not have. */
  waiting: number;
}

function commitsToSend(
  { config }: Project,
  repo: Repo,
  ledger: Ledger,
  tip: string,
  remoteTip: string | null,
): string[] {
  const stillThere = ledger.remoteTip === "" || (remoteTip !== null && isAncestor(repo, ledger.remoteTip, remoteTip));
  const isCurrent = ledger.tip !== "" && stillThere && ledger.shareNarrated === config.share_narrated;
  // Without a ledger, start from the remote's notes: one that it has word for word need not be read.
  const since = isCurrent ? ledger.tip : remoteTip;
  return unique([...changedNotes(repo, since, tip), ...ledger.waiting]);
}

/** Null when another push got there first. */
function tryPush(
  project: Project,
  repo: Repo,
  endpoint: RemoteEndpoint,
  ledger: Ledger,
  dryRun: boolean,
): PushResult | null {
  const remoteTip = fetchNotes(repo, endpoint);
  const tip = refTip(repo, NOTES_REF);
  if (!tip) return { sent: [], keptBack: 0, waiting: 0 };
  const { retracted } = new NoteReader(repo, project.warn);
  const due = commitsToSend(project, repo, ledger, tip, remoteTip);
  const { onRemote: there, notOnRemote: waiting } = commitsOnRemote(repo, endpoint, due);
  const tooLarge = new Set<string>();
  const postpone = (message: string, commit: string): void => {
    project.warn(`${message} Nothing was added to it on ${endpoint.remote}.`);
    tooLarge.add(commit);
  };
  // A retraction must reach a note that the remote has, also when its commit is long gone.
  const published = remoteTip ? [...readNotes(repo, [remoteTip], due, postpone).keys()] : [];
  const sendable = unique([...there, ...published]).filter((commit) => !tooLarge.has(commit));

  const result: PushResult = { sent: [], keptBack: 0, waiting: waiting.length };
  const outgoing = new Map<string, Note>();
  const onRemote = new Set(there);
  for (const [commit, text] of readNotes(repo, [tip], sendable, project.warn)) {
    const note = parseNote(text, commit, project.warn, retracted);
    const { withheld, stories } = whatMayLeave(project, note);
    const shared = { ...note, entries: note.entries.filter(({ id }) => !withheld.has(id)), stories };
    outgoing.set(commit, onRemote.has(commit) ? shared : { entries: [], stories: [], retracted: note.retracted });
    if (onRemote.has(commit)) result.keptBack += withheld.size;
  }
  // Built on the remote's own tip, so that nothing else is in the history that it gets.
  const built = buildNotesCommit(repo, remoteTip, [...outgoing.keys()], (theirs, commit) => {
    const merged = withRecords(theirs, outgoing.get(commit) ?? { entries: [], stories: [] });
    const known = new Set(splitLines(theirs));
    const lines = splitLines(merged).filter((line) => !known.has(line));
    if (lines.length > 0) result.sent.push({ commit, lines });
    return lines.length > 0 ? merged : theirs;
  });
  if (dryRun) return result;

  const pushed = built && pushNotesCommit(repo, endpoint, built);
  if (pushed && pushed.status !== 0) {
    const said = `${pushed.stdout.toString()}\n${pushed.stderr}`;
    if (LOST_RACE.test(said)) return null;
    const cause = /\[(?:remote )?rejected\].*|fatal:.*/.exec(said)?.[0] ?? oneLine(said);
    throw new CcrError("GIT_FAILED", `${endpoint.remote} did not take the notes: ${cause}`);
  }
  Object.assign(ledger, {
    tip,
    remoteTip: built ?? remoteTip ?? "",
    waiting: unique([...waiting, ...tooLarge]),
    shareNarrated: project.config.share_narrated,
  });
  return result;
}

/** Sends the shareable lines of the notes whose commits the remote has. It never forces. */
export function pushNotes(
  project: Project,
  repo: Repo,
  endpoint: RemoteEndpoint,
  dryRun: boolean,
): Promise<PushResult> {
  const id = hashId(endpoint.remote, endpoint.address);
  makePrivateFolder(project.stateDir);
  return withLock(statePath(project.stateDir, "ledger-*.lock", id), async () => {
    const ledger = new StateFile<Ledger>(
      statePath(project.stateDir, "ledger-*.json", id),
      { tip: "", remoteTip: "", waiting: [], shareNarrated: false },
      project.warn,
    );
    for (let round = 1, deadline = Date.now() + RETRY_DEADLINE_MS; Date.now() < deadline && round <= 60; round++) {
      const result = tryPush(project, repo, endpoint, ledger.data, dryRun);
      ledger.save();
      if (result) return result;
      await sleep(Math.random() * Math.min(100 * round, 1000));
    }
    throw new CcrError(
      "GIT_FAILED",
      `The notes on ${endpoint.remote} kept changing, or are locked there. Try ccr push again.`,
    );
  });
}

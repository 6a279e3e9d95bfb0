import { setTimeout as sleep } from "node:timers/promises";
import { commitsById, isAncestor, shortId } from "../../git/commits.js";
import {
  buildNotesCommit,
  changedNotes,
  NOTES_REF,
  readNotes,
  refTip,
  remoteNotesRef,
  signedIfWanted,
} from "../../git/notes.js";
import type { Project } from "../../git/project.js";
import { commitsOnRemote, fetchNotes, pushNotesCommit, type RemoteEndpoint } from "../../git/remotes.js";
import { git, type Repo } from "../../git/run.js";
import { StateFile } from "../../state/json-file.js";
import { statePath } from "../../state/layout.js";
import { withLock } from "../../state/lock.js";
import { unique } from "../../support/collections.js";
import { CcrError } from "../../support/errors.js";
import { makePrivateFolder } from "../../support/files.js";
import { hashId } from "../../support/hash.js";
import { oneLine, splitLines } from "../../support/text.js";
import { fitNote } from "../notes/note-lines.js";
import { NoteReader } from "../notes/note-reader.js";
import { parseNote, withRecords, type Note } from "../notes/note.js";
import { commitsWithPrivateText, withPrivateText } from "../notes/private-text.js";
import { runsOf } from "../store/run.js";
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
  /** The policy of that push, and when it began. */
  shareNarrated: boolean;
  shareRequests: boolean;
  startedMs: number;
}

function openLedger({ stateDir, warn }: Project, { remote, address }: RemoteEndpoint): StateFile<Ledger> {
  const empty = { tip: "", remoteTip: "", waiting: [], shareNarrated: false, shareRequests: false, startedMs: 0 };
  return new StateFile<Ledger>(statePath(stateDir, "ledger-*.json", hashId(remote, address)), empty, warn);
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
  const isSamePolicy = ledger.shareNarrated === config.share_narrated && ledger.shareRequests === config.share_requests;
  const isCurrent = ledger.tip !== "" && stillThere && isSamePolicy;
  // Without a ledger, start from the remote's notes: one that it has word for word need not be read.
  const since = isCurrent ? ledger.tip : remoteTip;
  const sendsPrivateText = config.share_narrated || config.share_requests;
  const withNewPrivateText = sendsPrivateText ? commitsWithPrivateText(repo, isCurrent ? ledger.startedMs : 0) : [];
  return unique([...changedNotes(repo, since, tip), ...withNewPrivateText, ...ledger.waiting]);
}

/** Null when another push got there first. */
function tryPush(
  project: Project,
  repo: Repo,
  endpoint: RemoteEndpoint,
  ledger: Ledger,
  dryRun: boolean,
): PushResult | null {
  // File times may lag the clock.
  const startedMs = Date.now() - 2000;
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
  const outgoing = new Map<string, Partial<Note>>();
  const onRemote = new Set(there);
  const texts = readNotes(repo, [tip], sendable, project.warn);
  for (const commit of sendable) {
    const text = withPrivateText(repo, commit, texts.get(commit) ?? "");
    const note = parseNote(text, commit, project.warn, retracted);
    const { withheld, goals, stories } = whatMayLeave(project.config, note);
    const entries = note.entries.filter(({ id }) => !withheld.has(id)).map((entry) => ({ ...entry, quote: undefined }));
    const shared = { ...note, entries, goals, stories, runs: runsOf(entries, note.runs) };
    outgoing.set(commit, onRemote.has(commit) ? shared : { retracted: note.retracted });
    if (onRemote.has(commit)) result.keptBack += withheld.size;
  }
  // Built on the remote's own tip, so that nothing else is in the history that it gets.
  const unsigned = buildNotesCommit(repo, remoteTip, [...outgoing.keys()], (theirs, commit) => {
    const { note: merged, rest } = fitNote(withRecords(theirs, outgoing.get(commit) ?? {}));
    if (rest) project.warn(`The note of ${shortId(commit)} is too large, so ${endpoint.remote} gets only part of it.`);
    const known = new Set(splitLines(theirs));
    const lines = splitLines(merged).filter((line) => !known.has(line));
    if (lines.length > 0) result.sent.push({ commit, lines });
    return lines.length > 0 ? merged : theirs;
  });
  if (dryRun) return result;

  const built = unsigned && signedIfWanted(repo, unsigned, remoteTip, endpoint.options);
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
    shareRequests: project.config.share_requests,
    startedMs,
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
    const ledger = openLedger(project, endpoint);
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

/** Whether a commit that the remote is known to have still has a note to send. It asks no remote. */
export function hasUnsentNotes(project: Project, repo: Repo, endpoint: RemoteEndpoint): boolean {
  const [tip, remoteTip] = [refTip(repo, NOTES_REF), refTip(repo, remoteNotesRef(endpoint.remote))];
  const due = tip ? commitsToSend(project, repo, openLedger(project, endpoint).data, tip, remoteTip) : [];
  const present = [...commitsById(repo, due).keys()];
  const unpushed = git(repo, ["rev-list", "--stdin", "--not", `--remotes=${endpoint.remote}`], {
    input: present.map((id) => `${id}\n`).join(""),
  });
  return present.some((id) => !unpushed.includes(id));
}

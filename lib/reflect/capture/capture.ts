import { statSync } from "node:fs";
import { Conversation, type Step } from "../../agents/claude/conversation.js";
import { sessionFiles } from "../../agents/claude/past-sessions.js";
import { readRows } from "../../agents/claude/rows.js";
import { readRelayed, spooledPrompts, type Relayed } from "../../events/relay.js";
import { reflectFolder, wasCaptureOffAt } from "../../events/switch.js";
import type { Project } from "../../git/project.js";
import { groupBy } from "../../support/collections.js";
import type { Warn } from "../../support/errors.js";
import { ifPresent, makePrivateFolder } from "../../support/files.js";
import { withLock } from "../../state/lock.js";
import { StateFile } from "../../state/json-file.js";
import { projectFile } from "../home.js";
import { REFLECT_LIMITS } from "../limits.js";
import { changeQueue } from "../queue/change.js";
import type { Item } from "../queue/item.js";
import { follow, newTurn, type Turn } from "./turn.js";

const REMEMBERED_SESSIONS = 20;

/** How far capture has followed a session. It holds no prompt. */
interface Followed {
  id: string;
  /** A resumed session's transcript begins before this. Only --scan-history reads that part. */
  sinceMs: number;
  transcript: string | null;
  /** By transcript file, where to read on. */
  offsets: Record<string, number>;
  turn: Turn;
}

function newSteps(path: string, offsets: Followed["offsets"], warn: Warn): Step[] {
  const stats = ifPresent(() => statSync(path));
  const read = offsets[path] ?? 0;
  if (!stats?.isFile() || stats.size === read) return [];
  const from = Math.max(read < stats.size ? read : 0, stats.size - REFLECT_LIMITS.transcriptTailBytes);
  const conversation = new Conversation();
  const steps: Step[] = [];
  for (const { json, fault, line, end } of readRows(path, REFLECT_LIMITS.transcriptRows, from)) {
    if (fault === "unfinished") break;
    offsets[path] = end;
    const isCut = line === 1 && from > read;
    if (fault === "damaged" && !isCut) warn(`${path} has a damaged line, which was passed over and left as it is.`);
    steps.push(...conversation.stepsOf(json));
  }
  return steps;
}

/** No hook tells of a rejected tool call, or of a skill that the agent chose, so those come from the transcript. */
function itemsOf(project: Project, session: Followed, relayed: readonly Relayed[]): Item[] {
  const { id, transcript, offsets, sinceMs, turn } = session;
  const unhooked = (transcript ? sessionFiles(transcript) : [])
    .flatMap((path) => newSteps(path, offsets, project.warn))
    .filter(({ kind, timeMs }) => kind !== "prompt" && timeMs >= sinceMs);
  const steps = [...relayed, ...unhooked].sort((a, b) => a.timeMs - b.timeMs);
  return steps.flatMap((step) => follow(project, id, turn, step) ?? []);
}

/** The sessions that were followed before and those of the new events, the most recently active last. */
function sessionsToFollow(known: readonly Followed[], bySession: Map<string, [Relayed, ...Relayed[]]>): Followed[] {
  const active = [...bySession].map(([id, events]): Followed => {
    const fresh = { id, sinceMs: events[0].timeMs, transcript: null, offsets: {}, turn: newTurn() };
    const session = known.find((one) => one.id === id) ?? fresh;
    const transcript = events.findLast((event) => event.kind === "prompt")?.transcript ?? session.transcript;
    return { ...session, transcript };
  });
  return [...known.filter(({ id }) => !bySession.has(id)), ...active];
}

function openTurns(project: Project): StateFile<{ sessions: Followed[] }> {
  return new StateFile<{ sessions: Followed[] }>(projectFile(project, "turns.json"), { sessions: [] }, project.warn);
}

/** Follows the `known` sessions, and those of `events`, to where they are now. */
function followOn(
  project: Project,
  known: readonly Followed[],
  events: readonly Relayed[],
): { sessions: Followed[]; items: Item[] } {
  const bySession = groupBy(events, ({ session }) => session);
  const sessions = sessionsToFollow(known, bySession);
  const wasOff = wasCaptureOffAt(project.stateDir);
  const items = sessions
    .flatMap((session) => itemsOf(project, session, bySession.get(session.id) ?? []))
    .filter(({ at }) => !wasOff(Date.parse(at)));
  return { sessions: sessions.slice(-REMEMBERED_SESSIONS), items };
}

/** Queues what the user has said since the last call, and deletes the prompts that the fold handed on. */
export function capture(project: Project): Promise<void> {
  makePrivateFolder(reflectFolder(project.stateDir));
  // Most turns teach nothing, and need not wait for the lock that all projects share.
  return withLock(projectFile(project, "lock"), async () => {
    const { events, finish } = readRelayed(project.stateDir, project.warn);
    const turns = openTurns(project);
    const { sessions, items } = followOn(project, turns.data.sessions, events);
    if (items.length > 0) await changeQueue(project, (queue) => queue.add(items));
    turns.data.sessions = sessions;
    turns.save();
    finish();
  });
}

/** What a fold and `capture` would queue now. It writes nothing. */
export function uncaptured(project: Project): Item[] {
  // The spool is read first, so a fold at this moment cannot hide a prompt from both.
  const spooled = spooledPrompts(project.stateDir);
  const { events } = readRelayed(project.stateDir, project.warn);
  return followOn(project, openTurns(project).data.sessions, [...events, ...spooled]).items;
}

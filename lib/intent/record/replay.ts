import type { AgentEvent, PastSession } from "../../agents/events.js";
import { PastEventReader, type TimedEvent } from "../../agents/history.js";
import type { FileSnapshot } from "../../events/snapshot.js";
import type { Project } from "../../git/project.js";
import { wasOffAt } from "../../state/switches.js";
import { groupBy } from "../../support/collections.js";
import { NoteReader } from "../notes/note-reader.js";
import type { Entry } from "../store/entry.js";
import { ForgottenList, type PastTurn } from "../store/forgotten.js";
import { goalsOf } from "../store/goal.js";
import { withRevisions } from "../store/revise.js";
import { Store } from "../store/store.js";
import type { RecordedBatch } from "./batch.js";
import { FileOwners } from "./file-owners.js";
import { KnownFiles } from "./known-files.js";
import { ProjectSessions } from "./project-sessions.js";
import { Recorder } from "./recorder.js";
import { shellEffectsOf } from "./shell-effects.js";
import { TurnText } from "./turn-text.js";

const NO_SNAPSHOT = (): FileSnapshot => ({ root: null, head: null, dirty: null, copies: new Map() });

/** What a past session did in one work tree. Its entries have their final reasons. */
export interface ReplayedWork extends Pick<RecordedBatch, "entries" | "goals" | "runs" | "originals"> {
  project: Project;
}

export interface ReplayedSession {
  work: ReplayedWork[];
  /** Rows that were damaged, and edits whose content the transcript leaves out. */
  unreadable: number;
  /** It ran a command that may have changed files, which a transcript does not show. */
  ranWritingCommand: boolean;
}

/** Knows the ids that `ccr forget` has named. Release 0.2.0 left no other trace, and for a pending entry only this one. */
function retractedIds({ repo, stateDir, warn }: Project): (id: string) => boolean {
  const inNotes = repo && new NoteReader(repo, warn).retracted;
  const store = new Store(stateDir, warn);
  let archived: Set<string> | undefined;
  return (id) => {
    if (inNotes?.has(id)) return true;
    const isNowhere = store.knows(id) && !store.find(id) && store.commitsOf(id).length === 0;
    return isNowhere && !(archived ??= new Set(store.archived().map((entry) => entry.id))).has(id);
  };
}

/** Plays past sessions through the Recorder. It leaves out what was done while ccr was off, and what was forgotten. */
export class Replayer {
  readonly sessions: ProjectSessions;
  private readonly owners: FileOwners;
  private readonly wasOff: (timeMs: number) => boolean;
  private readonly forgotten: ForgottenList;
  /** A resumed session may begin with a copy of the one before. */
  private readonly playedEdits = new Set<string>();
  private readonly isRetracted: (id: string) => boolean;

  constructor(private readonly project: Project) {
    this.isRetracted = retractedIds(project);
    this.sessions = new ProjectSessions(project);
    this.owners = new FileOwners(project);
    this.wasOff = wasOffAt(project.stateDir);
    this.forgotten = new ForgottenList(project.stateDir);
  }

  /** `wasSeen` names the events that hooks have recorded already. */
  replay(session: PastSession, wasSeen: (timed: TimedEvent) => boolean = () => false): ReplayedSession {
    const { owners, project } = this;
    const reader = new PastEventReader(session, project.root, this.wasOff);
    const known = new KnownFiles({ files: {}, complete: [], heads: {} }, owners);
    const recorder = new Recorder(
      [],
      known,
      owners,
      (_, transcript) => new TurnText(reader.recentItems(transcript).toReversed().values()),
    );
    const turns = [{ startMs: 0, endMs: 0 }];
    let ranWritingCommand = false;
    for (const timed of reader.events()) {
      const { event, timeMs } = timed;
      if (event.kind === "prompt" && event.byPerson) turns.push({ startMs: timeMs, endMs: timeMs });
      Object.assign(turns.at(-1) ?? {}, { endMs: timeMs });
      if (wasSeen(timed) || (event.kind === "edit" && this.playedEdits.has(event.call))) continue;
      if (event.kind === "edit") this.playedEdits.add(event.call);
      recorder.addEvent(this.relocated(event), timeMs, NO_SNAPSHOT);
      if (event.kind === "shell-start" && !ranWritingCommand) {
        const { reach, targets } = shellEffectsOf(event.command, event.cwd);
        ranWritingCommand = reach === "anything" || targets.length > 0;
      }
    }
    recorder.finish();
    const work = [...recorder.builder.batches]
      .filter(([owner]) => owner.stateDir === project.stateDir)
      .map(([owner, batch]) => ({ ...batch, ...this.withoutForgotten(session.id, turns, batch), project: owner }));
    return { work, unreadable: reader.unreadable, ranWritingCommand };
  }

  private relocated(event: AgentEvent): AgentEvent {
    const { sessions } = this;
    if (event.kind === "edit") return { ...event, edit: { ...event.edit, path: sessions.relocate(event.edit.path) } };
    return event.kind === "shell-start" ? { ...event, cwd: sessions.relocate(event.cwd) } : event;
  }

  /** The other edits of a turn draw on the same words, so a turn goes as a whole. */
  private withoutForgotten(
    session: string,
    turns: readonly Pick<PastTurn, "startMs" | "endMs">[],
    batch: RecordedBatch,
  ): Pick<RecordedBatch, "entries" | "goals"> {
    const { forgotten, isRetracted } = this;
    // An entry has no time of revision, so that a correction that was made to it in a note stays the newer version.
    const entries = withRevisions(batch.entries, batch.revisions).map(({ revised, ...entry }) => entry);
    const isForgotten = ({ id, intent, beat, instead_of }: Entry): boolean =>
      isRetracted(id) || [intent, beat, instead_of].some((text) => forgotten.hasText(text));
    const byTurn = groupBy(entries, ({ at }) => turns.findLast(({ startMs }) => startMs <= Date.parse(at)));
    const kept = [...byTurn].flatMap(([turn, own]) => {
      const files = own.map(({ file }) => file);
      return own.some(isForgotten) || (turn && forgotten.hasEditIn({ ...turn, session, files })) ? [] : own;
    });
    return {
      entries: kept.map((entry) => ({ ...entry, rebuilt: true })),
      goals: goalsOf(kept, batch.goals).filter(({ id, text }) => !isRetracted(id) && !forgotten.hasText(text)),
    };
  }
}

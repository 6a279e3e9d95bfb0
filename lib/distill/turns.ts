import { isAbsolute } from "node:path";
import type { FileEdit, PastSession } from "../agents/events.js";
import { agentNamed } from "../agents/index.js";
import { readPastItems } from "../agents/past-items.js";
import type { Project } from "../git/project.js";
import { unpack } from "../intent/match/fingerprint.js";
import type { ProjectSessions } from "../intent/record/project-sessions.js";
import { describeEdit } from "../intent/record/versions.js";
import { ForgottenList } from "../intent/store/forgotten.js";
import { wasOffAt } from "../state/switches.js";
import { redact } from "../support/redact.js";
import { SensitiveText } from "./sensitive-text.js";
import { lineKey, type UnexplainedEdit } from "./unexplained.js";

// Reads a session's transcripts into turns, and finds the place of each unexplained edit in them.

const MAX_TEXT_CHARS = 20_000;
/** An entry that no line ties to an edit of the transcript, such as a command's, goes to a call this near in time. */
const NEAR_MS = 60_000;

/** One thing that was said or done in a turn. A `call` only marks a place. */
export interface TurnLine {
  kind: "request" | "text" | "failure" | "call";
  text: string;
  timeMs: number;
}

export interface DigestTurn {
  lines: TurnLine[];
  /** The turn before it, unless that must not be shown. */
  previous: DigestTurn | null;
}

export interface EditPlace {
  turn: DigestTurn;
  line: TurnLine;
}

export interface SessionTurns {
  /** By entry id. An edit is missing if the transcript lacks it, or if something of its turn was forgotten. */
  places: Map<string, EditPlace>;
  /** All that the person asked in the session. */
  requests: string[];
  /** Redacts text, and hides what the session saw in sensitive files. */
  clean: (text: string) => string;
}

interface ReadTurn extends DigestTurn {
  endMs: number;
  files: string[];
}

function lineKeysOf(edit: FileEdit | null): Set<string> {
  const spans = (edit && describeEdit(edit).body?.spans) ?? [];
  return new Set(
    spans.flatMap(({ added, removed }) => [
      ...unpack(added).map((fingerprint) => lineKey("+", fingerprint)),
      ...unpack(removed).map((fingerprint) => lineKey("-", fingerprint)),
    ]),
  );
}

/** For each edit, the best call so far: the one that wrote most of its lines, and of those the nearest in time. */
class PlaceFinder {
  private readonly best = new Map<UnexplainedEdit, EditPlace & { shared: number; distanceMs: number }>();

  constructor(private readonly edits: readonly UnexplainedEdit[]) {}

  offer(place: EditPlace, file: string | null, readEdit?: () => FileEdit | null): void {
    let keys: Set<string> | undefined;
    for (const edit of this.edits) {
      const isSameFile = readEdit && edit.entry.file === file;
      if (isSameFile) keys ??= lineKeysOf(readEdit());
      const distanceMs = Math.abs(Date.parse(edit.entry.at) - place.line.timeMs);
      // Of two calls that wrote the same lines, either may have more of them in a change that was edited further.
      const isSameMoment = isSameFile && distanceMs < 2000;
      const shared = isSameFile ? edit.lineKeys.filter((key) => keys?.has(key)).length + Number(isSameMoment) : 0;
      if (shared === 0 && !(distanceMs <= NEAR_MS)) continue;
      const known = this.best.get(edit);
      if (!known || shared > known.shared || (shared === known.shared && distanceMs < known.distanceMs))
        this.best.set(edit, { ...place, shared, distanceMs });
    }
  }

  places(): [string, EditPlace][] {
    return [...this.best].map(([{ entry }, { turn, line }]) => [entry.id, { turn, line }]);
  }
}

export function readTurns(
  project: Project,
  sessions: ProjectSessions,
  session: PastSession,
  edits: readonly UnexplainedEdit[],
): SessionTurns {
  const agent = agentNamed(session.agent);
  const wasOff = wasOffAt(project.stateDir);
  const sensitive = new SensitiveText((path) =>
    project.rules.isSensitive((isAbsolute(path) && sessions.fileOf(path)) || path),
  );
  const finder = new PlaceFinder(edits);
  const commands = new Map<string, string>();
  const requests: string[] = [];
  let turn: ReadTurn = { lines: [], previous: null, endMs: 0, files: [] };
  const turns = [turn];

  for (const { item, origin } of readPastItems(session, project.root)) {
    const { timeMs } = item;
    const request = item.kind === "prompt" && !origin.subagent ? agent.typedText(item.text) : null;
    if (request !== null) turns.push((turn = { lines: [], previous: turn, endMs: timeMs, files: [] }));
    turn.endMs = timeMs;
    sensitive.addItem(item);
    if (wasOff(timeMs)) continue;
    const add = (kind: TurnLine["kind"], text = ""): EditPlace => {
      const line = { kind, text: text.slice(0, MAX_TEXT_CHARS), timeMs };
      turn.lines.push(line);
      return { turn, line };
    };
    if (request !== null) requests.push(add("request", request).line.text);
    else if (item.kind === "rejection") requests.push(add("request", item.text).line.text);
    else if (item.kind === "text") add("text", item.text);
    else if (item.kind === "call") finder.offer(add("call"), null);
    else if (item.kind === "command") {
      finder.offer(add("call"), null);
      if (!sensitive.isNamedIn(item.text)) commands.set(item.call, item.text.split("\n", 1).join());
    } else if (item.kind === "result") {
      // A command's output may quote any file, so it is never shown.
      if (item.failed && commands.has(item.call)) add("failure", commands.get(item.call));
      commands.delete(item.call);
    } else if (item.kind === "edit" && !item.failed) {
      const file = sessions.fileOf(item.path);
      turn.files.push(file ?? "");
      finder.offer(add("call"), file, item.readEdit);
    }
  }

  const forgotten = new ForgottenList(project.stateDir);
  const hidden = new Set<DigestTurn | null>(
    turns.filter((one) => forgotten.hasEditIn({ ...one, session: session.id, startMs: one.lines[0]?.timeMs ?? 0 })),
  );
  for (const one of turns) if (hidden.has(one.previous)) one.previous = null;
  return {
    places: new Map(finder.places().filter(([, place]) => !hidden.has(place.turn))),
    requests,
    clean: (text) => redact(sensitive.hiddenIn(text)),
  };
}

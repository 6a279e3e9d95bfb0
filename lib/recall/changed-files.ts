import type { AgentEvent, EventOf, Origin } from "../agents/events.js";
import { parsePayload } from "../agents/index.js";
import { contentOfBytes, contentOfText, readDiskContent, type FileContent } from "../diff/content.js";
import { linkPath, readSnapshot } from "../events/snapshot.js";
import { listEvents, readEvent, type SpooledEvent } from "../events/spool.js";
import { realPath } from "../support/file-paths.js";

/** A command's own two events are among the latest, unless other agents are very busy. */
const SEARCHED_EVENTS = 20;

/** A file that a call changed. `before` is null where the file was as its commit has it. */
export interface FileChange {
  path: string;
  before: readonly string[] | null;
  after: readonly string[];
}

const linesOf = (content: FileContent | null): readonly string[] => (content?.kind === "text" ? content.lines : []);

function changedByEdit({ edit }: EventOf<"edit">): FileChange[] {
  if (!("before" in edit) || edit.before === null || edit.after === null) return [];
  const [before, after] = [edit.before, edit.after].map(contentOfText);
  return before?.kind === "text" && after?.kind === "text"
    ? [{ path: realPath(edit.path), before: before.lines, after: after.lines }]
    : [];
}

/** The call's events that are still in the spool. One that has been ingested meanwhile tells nothing. */
function eventsOfCall(
  stateDir: string,
  own: Origin & { call: string },
): { spooled: SpooledEvent; event: AgentEvent }[] {
  return listEvents(stateDir, { tidy: false })
    .slice(-SEARCHED_EVENTS)
    .flatMap((spooled) => parsePayload(readEvent(spooled, () => {})).map((event) => ({ spooled, event })))
    .filter(({ event }) => event.session === own.session && "call" in event && event.call === own.call);
}

/** From the call's input, and the copies that the hook made before it. */
function changedByPlannedEdit(stateDir: string, end: EventOf<"edit-end">): FileChange[] {
  const start = eventsOfCall(stateDir, end).findLast(({ event }) => event.kind === "edit-start");
  if (start?.event.kind !== "edit-start") return [];
  const { copies } = readSnapshot(start.spooled);
  return start.event.edits.flatMap((edit) => {
    const copy = copies.get(linkPath(edit.path));
    const before = copy ? linesOf(contentOfBytes(copy)) : [];
    const after = edit.apply(before);
    return copy && after !== undefined ? [{ path: realPath(edit.path), before, after: after ?? [] }] : [];
  });
}

/** From the snapshots that the hooks took around the command. */
function changedByCommand(stateDir: string, ended: EventOf<"shell-end">): FileChange[] {
  const events = eventsOfCall(stateDir, ended);
  const [start, end] = ["shell-start", "shell-end"]
    .map((kind) => events.findLast(({ event }) => event.kind === kind))
    .map((found) => found && readSnapshot(found.spooled));
  if (!start || !end || start.head !== end.head) return [];
  // A scan that is still running has no list yet, and then only the files that the command names are known.
  const [wasDirty, isDirty] = [new Set(start.dirty), new Set(start.dirty && end.dirty)];
  return [...end.copies].flatMap(([path, bytes]): FileChange[] => {
    const copy = start.copies.get(path);
    const isChanged = copy ? !bytes?.equals(copy) : copy === undefined && isDirty.has(path) && !wasDirty.has(path);
    if (!isChanged) return [];
    return [{ path, before: copy ? linesOf(contentOfBytes(copy)) : null, after: linesOf(readDiskContent(path)) }];
  });
}

/** What the call that has just ended did to files. */
export function changedByCall(stateDir: string, event: AgentEvent): FileChange[] {
  if (event.kind === "edit") return changedByEdit(event);
  if (event.kind === "edit-end") return changedByPlannedEdit(stateDir, event);
  return event.kind === "shell-end" ? changedByCommand(stateDir, event) : [];
}

import { resolveCommit, mergeBase } from "../git/commits.js";
import { defaultBranchRefs } from "../git/branches.js";
import { requireRepo } from "../git/locate.js";
import { findNotesWith } from "../git/notes.js";
import type { Project } from "../git/project.js";
import { SharedDismissal } from "../intent/notes/dismissal.js";
import { NoteReader } from "../intent/notes/note-reader.js";
import { addToNotes } from "../intent/notes/note.js";
import { CcrError } from "../support/errors.js";
import { makePrivateFolder } from "../support/files.js";
import { idOf } from "../support/hash.js";
import { withLock } from "../state/lock.js";
import { StateFile } from "../state/json-file.js";
import { isIdOf, type Finding } from "./finding.js";
import { tidy } from "./ground.js";
import { REVIEW_LIMITS } from "./limits.js";
import { reviewState } from "./store.js";

/** By a person, or by a verifier. */
interface Settled {
  dismissed: SharedDismissal[];
  refuted: SharedDismissal[];
}

function stateFile(project: Project): StateFile<Settled> {
  return new StateFile(reviewState(project, "dismissals.json"), { dismissed: [], refuted: [] }, project.warn);
}

export function readSettled(project: Project): Settled {
  const { dismissed, refuted } = stateFile(project).data;
  const valid = (items: unknown[]): SharedDismissal[] =>
    items.flatMap((item) => SharedDismissal.safeParse(item).data ?? []);
  return { dismissed: valid(dismissed), refuted: valid(refuted) };
}

function edit(project: Project, change: (settled: Settled) => void): Promise<void> {
  makePrivateFolder(reviewState(project));
  return withLock(reviewState(project, "dismissals.lock"), () => {
    const file = stateFile(project);
    change(file.data);
    file.save();
  });
}

function recordOf(
  { id: finding, file, side, severity, title, cause, anchor }: Finding,
  reason: string | null,
): SharedDismissal {
  if (!anchor) throw new CcrError("USAGE", `${finding} is a failed check, which cannot be dismissed. Use --no-checks.`);
  const at = new Date().toISOString();
  return { id: idOf(finding, at), finding, at, file, side, severity, title, cause, anchor, reason };
}

function remember(project: Project, kind: keyof Settled, records: readonly SharedDismissal[]): Promise<void> {
  return edit(project, (settled) => {
    const others = settled[kind].filter((old) => !records.some(({ finding }) => finding === old.finding));
    settled[kind] = [...others, ...records].slice(-REVIEW_LIMITS.dismissals);
  });
}

export async function rememberRefuted(project: Project, findings: readonly Finding[]): Promise<void> {
  const records = findings.map((finding) => recordOf(finding, null));
  if (records.length > 0) await remember(project, "refuted", records);
}

/** Where the branch left the default branch: no amend or rebase replaces that commit, and the remote has it. */
function share(project: Project, dismissals: SharedDismissal[]): void {
  const repo = requireRepo(project, "sharing a dismissal");
  const head = resolveCommit(repo, "HEAD");
  if (!head) throw new CcrError("USAGE", "A shared dismissal goes in a commit's note, and there is no commit yet.");
  const defaults = defaultBranchRefs(repo);
  const published = defaults.filter((ref) => ref.startsWith("refs/remotes/"));
  const others = published.length > 0 ? published : defaults;
  const commit = (others.length > 0 && mergeBase(repo, head, ...others)) || head;
  addToNotes(repo, new Map([[commit, { entries: [], stories: [], dismissals }]]));
}

export async function dismiss(
  project: Project,
  findings: readonly Finding[],
  { reason, shared }: { reason?: string; shared?: boolean },
): Promise<void> {
  const records = findings.map((finding) => recordOf(finding, tidy(reason, 2000)));
  if (shared) share(project, records);
  await remember(project, "dismissed", records);
}

/** By the commit whose note holds them. */
export function sharedDismissals({ repo, warn }: Project): Map<string, SharedDismissal[]> {
  const notes = repo && new NoteReader(repo, warn);
  const found = repo && notes ? [...notes.of(findNotesWith(repo, notes.tips, ['"kind":"dismissal"']))] : [];
  return new Map(found.map(([commit, { dismissals = [] }]) => [commit, dismissals]));
}

/** Takes back the dismissals of these findings, shared ones too. Returns the ids that had none. */
export async function undismiss(project: Project, ids: readonly string[]): Promise<string[]> {
  const isNamed = ({ finding }: SharedDismissal): boolean => ids.some((id) => isIdOf(finding, id));
  const known = readSettled(project).dismissed;
  for (const [commit, dismissals] of sharedDismissals(project)) {
    known.push(...dismissals);
    const retracted = dismissals.filter(isNamed).map(({ id }) => id);
    if (project.repo && retracted.length > 0)
      addToNotes(project.repo, new Map([[commit, { entries: [], stories: [], retracted }]]));
  }
  await edit(project, (settled) => (settled.dismissed = settled.dismissed.filter((one) => !isNamed(one))));
  return ids.filter((id) => !known.some(({ finding }) => isIdOf(finding, id)));
}

/** The findings that this user dismissed with a reason, oldest first. `id` is the finding's. */
export function ownDismissals(
  project: Project,
): { id: string; title: string; file: string; reason: string; at: string }[] {
  return readSettled(project).dismissed.flatMap(({ finding, title, file, reason, at }) =>
    reason ? [{ id: finding, title, file, reason, at }] : [],
  );
}

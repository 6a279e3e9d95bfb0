import type { ChangeContext } from "../change/history/change-context.js";
import { hasText } from "../change/shown-entry.js";
import { compareText, unique } from "../support/collections.js";
import { BufferReasons } from "./buffer-reasons.js";
import { JobThread, type QueuedJob } from "./job-thread.js";
import type { JobReply, TracedFile } from "./jobs.js";
import { setLatest } from "./latest.js";
import { locateDocument, type ProjectFile } from "./locate-document.js";
import { stampsOf, type Stamps } from "./stamps.js";

const KEPT_FILES = 50;
const KEPT_CHANGES = 500;
/** So many of a file's changes are analysed unasked, the newest first. */
const CHANGES_PER_FILE = 100;
const ANALYSIS_IDLE_MS = 60_000;

interface CachedJob<Result> extends QueuedJob<Result> {
  /** As they were before the job began. */
  stamps: Stamps;
  /** Undefined until it has ended. */
  value?: Result | null;
}

function cached<Result>(job: QueuedJob<Result>, stamps: Stamps): CachedJob<Result> {
  const entry: CachedJob<Result> = { ...job, stamps, result: job.result.then((value) => (entry.value = value)) };
  return entry;
}

const stampFor = (isCommitted: boolean | undefined, stamps: Stamps): string =>
  isCommitted ? stamps.committed : stamps.pending;

/** The commits that gave a file its reasons, the newest first. Null is the uncommitted work. */
function changesOf({ known }: TracedFile): (string | null)[] {
  const reasons = unique([...known.values()].map(({ reason }) => reason)).filter(({ entries }) =>
    entries.some(hasText),
  );
  const newestFirst = reasons.sort((a, b) => compareText(b.date ?? "~", a.date ?? "~"));
  return unique(newestFirst.map(({ commit }) => commit)).slice(0, CHANGES_PER_FILE);
}

/** What the server knows. Tracing and analysis have a thread each, so that a hover never waits for a parser. */
export class ReasonCache {
  private readonly files = new Map<string, CachedJob<TracedFile> & { buffer?: BufferReasons }>();
  private readonly changes = new Map<string, CachedJob<ChangeContext>>();
  private readonly tracer: JobThread<"trace">;
  private readonly analyser: JobThread<"analyse">;

  constructor(onReply: (reply: JobReply) => void) {
    this.tracer = new JobThread(onReply);
    this.analyser = new JobThread(onReply, ANALYSIS_IDLE_MS);
    this.tracer.start();
  }

  async close(): Promise<void> {
    await Promise.all([this.tracer.close(), this.analyser.close()]);
  }

  /** For an open document, whose buffer has `text`. Null where nothing can be known. */
  async reasonsOf(uri: string, text: string): Promise<BufferReasons | null> {
    const place = locateDocument(uri);
    if (!place) return null;
    const stamps = stampsOf(place);
    let entry = this.files.get(uri);
    const isCommitted = entry?.value?.isCommitted;
    if (!entry || stampFor(isCommitted, entry.stamps) !== stampFor(isCommitted, stamps))
      entry = cached(this.trace(place), stamps);
    setLatest(this.files, uri, entry, KEPT_FILES);
    entry.hurry();
    const traced = await entry.result;
    if (!traced || traced.known.size === 0) return null;
    if (entry.buffer?.text !== text) entry.buffer = new BufferReasons(place, traced, text);
    return entry.buffer;
  }

  /** Changes whenever an open document's reasons may have. */
  stampOf(uri: string): string {
    try {
      const place = locateDocument(uri);
      return place ? stampFor(this.files.get(uri)?.value?.isCommitted, stampsOf(place)) : "";
    } catch {
      // `reasonsOf` meets the same fault, and its caller tells it.
      return "";
    }
  }

  forget(uri: string): void {
    this.files.delete(uri);
  }

  /** Any file's reasons, which are not kept. */
  trace(place: ProjectFile): QueuedJob<TracedFile> {
    return this.tracer.add({ kind: "trace", ...place });
  }

  /** Starts the analysis of one of a file's changes, unless it is there or under way. */
  contextOf(place: ProjectFile, commit: string | null): CachedJob<ChangeContext> {
    const { location } = place;
    const stamps = stampsOf(place);
    // Saving a file moves its lines in the uncommitted work, so each file has its own analysis of that.
    const key = JSON.stringify([location.root, commit, commit ? "" : place.file]);
    const kind = commit ? "notes" : "pending";
    const kept = this.changes.get(key);
    const entry =
      kept?.stamps[kind] === stamps[kind]
        ? kept
        : cached(this.analyser.add({ kind: "analyse", location, commit }), stamps);
    entry.hurry();
    setLatest(this.changes, key, entry, KEPT_CHANGES);
    return entry;
  }

  /** Analyses a file's changes one after the other, for as long as they are wanted. */
  async contextsOf(
    { place, traced }: BufferReasons,
    isWanted: () => boolean,
  ): Promise<Map<string | null, ChangeContext>> {
    const contexts = new Map<string | null, ChangeContext>();
    for (const commit of changesOf(traced)) {
      if (!isWanted()) break;
      const context = await this.contextOf(place, commit).result;
      if (context) contexts.set(commit, context);
    }
    return contexts;
  }
}

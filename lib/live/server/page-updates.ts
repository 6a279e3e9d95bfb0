import type { ServerResponse } from "node:http";
import { escapeControls } from "../../support/text.js";
import { agentPresence } from "../agent/listen.js";
import type { PageRenderer } from "../page/pages.js";
import type { PageState } from "../page/protocol.js";
import { isPaused, type ReviewLog } from "../store/log.js";
import { openQuestions } from "../store/review.js";
import type { VersionReader } from "../version/reader.js";
import type { DriftWatcher } from "./drift.js";
import { writeHeaders } from "./http.js";

/** An open page, and what it has been sent. */
interface Tab {
  response: ServerResponse;
  version: number;
  sentState: string;
  /** The number of messages sent so far, by thread id. */
  sentMessages: Map<string, number>;
}

const MAX_DRIFT_PATHS = 5;

/**
 * Keeps open pages up to date with server-sent events. Events carry state, not deltas: a new page gets all threads, and
 * a changed thread is sent whole. So a page cannot miss an update or apply one twice.
 */
export class PageUpdates {
  private readonly tabs = new Set<Tab>();

  constructor(
    private readonly log: ReviewLog,
    private readonly versions: VersionReader,
    private readonly pages: PageRenderer,
    private readonly drift: DriftWatcher,
  ) {}

  get hasOpenTabs(): boolean {
    return this.tabs.size > 0;
  }

  add(response: ServerResponse, version: number): void {
    // This throws for an unreadable version now, so that it cannot break `publish` for the other tabs later.
    this.versions.get(version);
    const tab = { response, version, sentState: "", sentMessages: new Map<string, number>() };
    writeHeaders(response, 200, "text/event-stream").on("close", () => this.tabs.delete(tab));
    this.tabs.add(tab);
    this.publish();
  }

  publish(): void {
    for (const tab of this.tabs) this.update(tab);
  }

  end(): void {
    for (const { response } of this.tabs) response.end();
    this.tabs.clear();
  }

  private update(tab: Tab): void {
    const { review, folder } = this.log;
    const all = review.threadsOf(tab.version);
    const changed = all.filter(({ id, messages }) => tab.sentMessages.get(id) !== messages.length);
    const drifted = this.drift.changed;
    const state: Omit<PageState, "threads"> = {
      status: review.status(),
      latest: review.version,
      connected: this.versions.get(tab.version).connected,
      paused: isPaused(folder),
      ...agentPresence(review.id, folder),
      unheard: [...review.undelivered.messages],
      marks: [...review.marks],
      openQuestions: all.flatMap(openQuestions).length,
      drift: { count: drifted.length, paths: drifted.slice(0, MAX_DRIFT_PATHS).map(escapeControls) },
    };
    const stateJson = JSON.stringify(state);
    if (changed.length === 0 && stateJson === tab.sentState) return;
    const threads = changed.map((thread) => this.pages.thread(thread));
    tab.response.write(`data: ${JSON.stringify({ ...state, threads })}\n\n`);
    tab.sentState = stateJson;
    for (const { id, messages } of changed) tab.sentMessages.set(id, messages.length);
  }
}

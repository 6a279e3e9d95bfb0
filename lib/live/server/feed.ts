import type { ServerResponse } from "node:http";
import { escapeControls } from "../../support/text.js";
import { presenceOf } from "../agent/presence.js";
import type { Pages } from "../page/pages.js";
import { isPaused, type ReviewLog } from "../store/log.js";
import { openQuestions } from "../store/review.js";
import type { Versions } from "../version/reader.js";
import type { DriftWatch } from "./drift.js";
import { begin } from "./http.js";

/** An open page, and what it has been sent. */
interface Tab {
  response: ServerResponse;
  version: number;
  summary: string;
  /** How many messages of each thread. */
  sent: Map<string, number>;
}

const NAMED_FILES = 5;

/**
 * Keeps open pages up to date, with server-sent events. An event holds state, not a step: a page that connects gets all
 * of it, and a thread that has changed comes whole. So nothing can be missed or applied twice.
 */
export class Feed {
  private readonly tabs = new Set<Tab>();

  constructor(
    private readonly log: ReviewLog,
    private readonly versions: Versions,
    private readonly pages: Pages,
    private readonly drift: DriftWatch,
  ) {}

  get isWatched(): boolean {
    return this.tabs.size > 0;
  }

  add(response: ServerResponse, version: number): void {
    // A version that cannot be read is refused here, so that it cannot spoil what other pages are sent.
    this.versions.get(version);
    const tab = { response, version, summary: "", sent: new Map<string, number>() };
    begin(response, 200, "text/event-stream").on("close", () => this.tabs.delete(tab));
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
    const changed = all.filter(({ id, messages }) => tab.sent.get(id) !== messages.length);
    const state = {
      status: review.status(),
      latest: review.version,
      connected: this.versions.get(tab.version).connected,
      paused: isPaused(folder),
      ...presenceOf(review.id, folder),
      unheard: [...review.unheard.messages],
      marks: [...review.marks],
      openQuestions: all.flatMap(openQuestions).length,
      drift: { count: this.drift.changed.length, paths: this.drift.changed.slice(0, NAMED_FILES).map(escapeControls) },
    };
    const summary = JSON.stringify(state);
    if (changed.length === 0 && summary === tab.summary) return;
    const threads = changed.map((thread) => this.pages.thread(thread));
    tab.response.write(`data: ${JSON.stringify({ ...state, threads })}\n\n`);
    tab.summary = summary;
    for (const { id, messages } of changed) tab.sent.set(id, messages.length);
  }
}

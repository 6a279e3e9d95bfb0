// What the server sends to the page. The scripts in templates/live share these types, so this file imports nothing.

export type PageView = "files" | "chapters" | "since";

/** The JSON in the body's `data-settings` attribute. */
export interface PageSettings {
  review: string;
  version: number;
  view: PageView;
  /** The fingerprint of each file that can be marked as reviewed. */
  fingerprints: string[];
  /** Whether the version's connections had been found when the page was rendered. */
  connected: boolean;
}

/** What a thread is about. `lines` is null for a whole file. */
export interface ThreadLocation {
  section: number;
  file: string;
  lines: { side: "old" | "new"; from: number; to: number } | null;
}

export interface ShownThread extends ThreadLocation {
  id: string;
  awaitsReply: boolean;
  /** A message's `state` changes when its HTML does. */
  messages: { id: string; state: "answered" | ""; html: string }[];
}

/** One server-sent event. */
export interface PageState {
  status: "open" | "submitted" | "closed" | "expired";
  /** The number of the newest version. */
  latest: number;
  connected: boolean;
  paused: boolean;
  attached: boolean;
  listening: boolean;
  session: string | null;
  /** The ids of the messages that the agent has not received yet. */
  unheard: string[];
  /** The fingerprints of the files that are marked as reviewed. */
  marks: string[];
  openQuestions: number;
  /** The files that have changed since the version was frozen. `paths` names the first few. */
  drift: { count: number; paths: string[] };
  /** Only the threads that have changed since the last event. */
  threads: ShownThread[];
}

/** Unchanged lines that are not shown, by their numbers on the new side. Add `shift` to get those on the old side. */
export interface ContextGap {
  from: number;
  to: number;
  shift: number;
}

/** The answer to each GET request. */
export interface PageResponses {
  /** The HTML inside each card that was asked for. */
  cards: string[];
  /** It may hold fewer lines than were asked for: `to` is the last one. */
  context: { html: string; to: number };
}

// The lines of a review's log. docs/guide/live.md describes them; fields may be added, but never changed.

export interface LineRange {
  side: "old" | "new";
  from: number;
  to: number;
}

/** What a thread is about. */
export interface Anchor {
  /** A position in the version's sections. */
  section: number;
  /** Null for uncommitted work. */
  branch: string | null;
  file: string;
  /** Null for the file as a whole. */
  lines: LineRange | null;
  /** The first of those lines. */
  quote: string[];
  /** The entries that explain them. */
  entries: string[];
}

export interface AskOption {
  label: string;
  description: string;
  code?: string;
  language?: string;
  markdown?: string;
}

export interface Ask {
  header: string;
  options: AskOption[];
}

export type Said =
  | { by: "user"; kind: "comment"; text: string }
  /** `ask` is a message's id, `option` a position from 0, and `text` the user's notes. */
  | { by: "user"; kind: "pick"; text: string; ask: string; option: number; label: string }
  | { by: "agent"; kind: "question" | "clarification"; text: string }
  | ({ by: "agent"; kind: "ask"; text: string } & Ask);

export type ReviewEvent = (
  | {
      type: "start";
      /** A new version, or the latest one again. */
      version: number;
      /** The work tree as it was frozen, and when, in milliseconds. */
      tree: string;
      frozenAt: number;
      session: string | null;
    }
  | { type: "thread"; thread: string; anchor: Anchor; text: string }
  | { type: "message"; thread: string; said: Said }
  /** `print` identifies a file's diff, in whichever version it is. */
  | { type: "mark"; print: string; on: boolean }
  | { type: "submit"; summary: string }
  | { type: "answer"; question: string; text: string }
  | { type: "close" }
  /** The agent has been told all that came before. */
  | { type: "heard"; session: string | null }
) & {
  /** Chosen by the page, so that a request that is sent twice counts once. */
  key?: string;
};

export type LoggedEvent = ReviewEvent & { v: 1; at: string };

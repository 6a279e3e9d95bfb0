// The lines of a review's log. docs/reference/formats.md describes them. Fields may be added, but never changed.

export interface SelectedLines {
  side: "old" | "new";
  from: number;
  to: number;
}

/** The code that a thread is attached to. */
export interface ThreadAnchor {
  /** An index into the version's sections. */
  section: number;
  /** Null for uncommitted work. */
  branch: string | null;
  file: string;
  /** Null for the file as a whole. */
  lines: SelectedLines | null;
  /** The text of the first few selected lines. */
  quote: string[];
  /** The ids of the entries that explain the selected lines. */
  entries: string[];
}

export interface AskOption {
  label: string;
  description: string;
  code?: string;
  language?: string;
  markdown?: string;
}

export type MessageBody =
  | { by: "user"; kind: "comment"; text: string }
  /** `ask` is the id of the ask message, `option` is an index, and `text` is what the user added. */
  | { by: "user"; kind: "pick"; text: string; ask: string; option: number; label: string }
  | { by: "agent"; kind: "question" | "clarification"; text: string }
  | { by: "agent"; kind: "ask"; text: string; header: string; options: AskOption[] };

export type ReviewEvent = (
  | {
      type: "start";
      /** A new version, or the latest one again. */
      version: number;
      /** The git tree of the frozen work. `frozenAt` is in milliseconds since 1970. */
      tree: string;
      frozenAt: number;
      session: string | null;
    }
  | { type: "thread"; thread: string; anchor: ThreadAnchor; text: string }
  | { type: "message"; thread: string; said: MessageBody }
  /** Marks a file as reviewed. `print` is the fingerprint of its diff, so the mark carries over to later versions. */
  | { type: "mark"; print: string; on: boolean }
  | { type: "submit"; summary: string }
  | { type: "answer"; question: string; text: string }
  | { type: "close" }
  /** All earlier events have been delivered to the agent. */
  | { type: "heard"; session: string | null }
) & {
  /** An idempotency key from the page, so that a request that is sent twice counts once. */
  key?: string;
};

export type LoggedEvent = ReviewEvent & { v: 1; at: string };

import { DAY_MS } from "../support/time.js";

/** docs/reference/limits.md lists each of these limits. */
export const LIVE_LIMITS = {
  /** A request to the server, or an ask's JSON. */
  bodyBytes: 128 * 1024,
  /** A comment, a reply, notes or a preview. */
  textChars: 20_000,
  /** An ask's header, or an option's label. */
  labelChars: 120,
  options: 6,
  logBytes: 32 * 1024 * 1024,
  versions: 200,
  branches: 50,
  /** How much of the selected code goes to the agent with a comment. */
  quotedLines: 12,
  /** One request for unchanged lines. */
  contextLines: 2000,
  idleMs: DAY_MS,
  /** How long a review is kept after its last activity. */
  keptMs: 30 * DAY_MS,
} as const;

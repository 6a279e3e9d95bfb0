import type { CommitInfo, TargetInfo } from "../change/change.js";
import { splitLines } from "../support/text.js";
import { paragraphsOf } from "./markup.js";

/** As in `Co-Authored-By: Ada <ada@example.com>` or `Change-Id: I8473`. `Trade-off: it is slower at first` is prose. */
const TRAILER =
  /^([a-z]+(-[a-z]+)+|cc|link|refs?|fixes|closes|resolves): *(.*<.*>|\S+( \S+)?)$|^\W*Generated with \[.*\]\(.*\)$|^\(cherry picked from commit \w+\)$|^-{3,}$/i;
/** A line that goes on from the one before, rather than starting a list item or indented code. */
const WRAPPED_LINE = /(?<=^.{50,})\n(?! *([-*•+]|\d+[.)]) | {4}|\t) */gm;

/** A commit's body as prose: without its trailers, and with hard-wrapped lines joined. */
export function messageOfCommit({ body = "" }: Partial<CommitInfo>): string {
  return paragraphsOf(splitLines(body).join("\n"))
    .filter((paragraph) => !paragraph.split("\n").every((line) => TRAILER.test(line.trim())))
    .map((paragraph) => paragraph.replace(WRAPPED_LINE, " "))
    .join("\n\n");
}

/** The message that describes a whole target: that of a commit, or of a branch's only one. */
export function messageOfTarget({ kind, head, commits }: TargetInfo): string {
  const last = commits.at(-1);
  return last?.sha === head && (kind === "commit" || commits.length === 1) ? messageOfCommit(last) : "";
}

import { sameName } from "./address.js";
import type { Comment, PullRequest } from "./types.js";

/** A comment with hidden words, by which a later run knows what is there already. */
export function marked(marks: readonly string[], body: string): string {
  return `<!-- ccr:${marks.join(" ")} -->\n\n${body}`;
}

/** Only the first line counts: further down, a comment may quote code or another comment. */
export function marksOf({ body }: Pick<Comment, "body">): string[] {
  return /^<!-- ccr:([\w -]+) -->/.exec(body)?.[1]?.split(" ") ?? [];
}

/** Whoever sends a pull request from a fork could post marks, to keep findings off it. */
export function marksCount({ author }: Comment, pull: PullRequest, me: string | null): boolean {
  return !pull.fromFork || !sameName(author, pull.author) || sameName(author, me);
}

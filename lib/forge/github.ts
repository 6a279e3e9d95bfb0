import { parsePatch } from "diff";
import * as z from "zod/mini";
import { ForgeDiff } from "./diff.js";
import { Forge } from "./forge.js";
import { CommentReply, toComment } from "./replies.js";
import type { Comment, NewReview, PullRequest } from "./types.js";

export const GITHUB_HEADERS = { accept: "application/vnd.github+json", "x-github-api-version": "2022-11-28" };

/** A binary or very large file has no patch. */
const FileReply = z.object({ filename: z.string(), patch: z.nullish(z.string()) });

export class GitHub extends Forge {
  readonly kind = "github";
  protected readonly fullPage = { per_page: 100 };

  async openPulls(branch: string | null, owners: readonly string[]): Promise<PullRequest[]> {
    if (branch === null) return this.listPulls();
    const pulls: PullRequest[] = [];
    for (const owner of owners) pulls.push(...(await this.listPulls({ head: `${owner}:${branch}` })));
    return pulls;
  }

  /** File by file, since GitHub refuses to give a large pull request as one diff. */
  async diff(number: number): Promise<ForgeDiff> {
    const files = await this.api.list(this.paged(`/pulls/${number}/files`, "give the diff"), FileReply);
    const diff = new ForgeDiff();
    for (const { filename, patch } of files) diff.add(filename, parsePatch(patch ?? "")[0]?.hunks ?? []);
    return diff;
  }

  async inlineComments(number: number): Promise<Comment[]> {
    const call = this.paged(`/pulls/${number}/comments`, "list the review comments");
    return (await this.api.list(call, CommentReply)).map(toComment);
  }

  protected inlineComment({ path, side, line, body }: NewReview["comments"][number]): object {
    return { path, body, line, side: side === "new" ? "RIGHT" : "LEFT" };
  }

  protected ticketQuery(login: string | null): Record<string, string> {
    return login ? { creator: login } : {};
  }
}

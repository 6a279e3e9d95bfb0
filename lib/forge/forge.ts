import { CcrError } from "../support/errors.js";
import type { RemoteAddress } from "./address.js";
import type { ForgeDiff } from "./diff.js";
import { hostOf, isRefusal, noToken } from "./faults.js";
import type { Api, ForgeRequest } from "./http.js";
import { Account, CommentReply, IssueReply, PullReply, ReviewReply, toComment, toPull, toReview } from "./replies.js";
import type { Comment, ForgeKind, NewReview, PullRequest, ForgeReview } from "./types.js";

export interface Ticket {
  number: number;
  url: string;
  body: string;
}

/** One repository on a forge. What GitHub and Gitea do alike is here. */
export abstract class Forge {
  abstract readonly kind: ForgeKind;
  /** The query that asks for the longest page. */
  protected abstract readonly fullPage: Record<string, number>;
  protected readonly base: string;
  private login: Promise<string | null> | undefined;

  constructor(
    protected readonly api: Api,
    readonly address: RemoteAddress,
  ) {
    this.base = `/repos/${address.slug}`;
  }

  /** The open pull requests: at least those from the branches named `branch` of `owners`. */
  abstract openPulls(branch: string | null, owners: readonly string[]): Promise<PullRequest[]>;
  abstract diff(number: number): Promise<ForgeDiff>;
  abstract inlineComments(number: number, reviews: readonly ForgeReview[]): Promise<Comment[]>;
  protected abstract inlineComment(comment: NewReview["comments"][number]): object;
  /** The query that narrows issues to those by `login`. */
  protected abstract ticketQuery(login: string | null): Record<string, string>;

  /** `purpose` completes "A token is needed to …". */
  requireToken(purpose: string): void {
    if (!this.api.access.token) throw noToken(this.api.access, purpose);
  }

  /** The token's account. Null when the token may not ask, as that of a GitHub workflow. */
  whoAmI(): Promise<string | null> {
    this.login ??= this.api.json({ path: "/user", action: "tell whose token it is" }, Account).then(
      ({ login }) => login,
      (error: unknown) => {
        if (isRefusal(error, 403, 404)) return null;
        throw error;
      },
    );
    return this.login;
  }

  async pull(number: number): Promise<PullRequest> {
    const call = { path: `${this.base}/pulls/${number}`, action: `read pull request #${number}` };
    return toPull(await this.orNotFound(this.api.json(call, PullReply), `There is no pull request #${number} in`));
  }

  async comments(number: number): Promise<Comment[]> {
    const call = this.paged(`/issues/${number}/comments`, "list the comments");
    return (await this.api.list(call, CommentReply)).map(toComment);
  }

  async addComment(number: number, body: string): Promise<Comment> {
    const path = `${this.base}/issues/${number}/comments`;
    const call: ForgeRequest = { method: "POST", path, body: { body }, action: "post a comment" };
    return toComment(await this.api.json(call, CommentReply));
  }

  async editComment(id: number, body: string): Promise<void> {
    const path = `${this.base}/issues/comments/${id}`;
    await this.api.send({ method: "PATCH", path, body: { body }, action: "edit a comment" });
  }

  async reviews(number: number): Promise<ForgeReview[]> {
    return (await this.api.list(this.paged(`/pulls/${number}/reviews`, "list the reviews"), ReviewReply)).map(toReview);
  }

  async commentsOfReview(number: number, id: number): Promise<Comment[]> {
    const call = this.paged(`/pulls/${number}/reviews/${id}/comments`, "list a review's comments");
    return (await this.api.list(call, CommentReply)).map(toComment);
  }

  /** One request with all its comments: many small ones would run into GitHub's secondary rate limit. */
  async addReview(number: number, { commit, body, comments }: NewReview): Promise<ForgeReview> {
    const call: ForgeRequest = {
      method: "POST",
      path: `${this.base}/pulls/${number}/reviews`,
      body: { event: "COMMENT", commit_id: commit, body, comments: comments.map((one) => this.inlineComment(one)) },
      action: "post a review",
    };
    const review = toReview(await this.api.json(call, ReviewReply));
    if (!review.pending) return review;
    throw new CcrError("FORGE_FAILED", `${hostOf(this.api.access)} left the review pending, so nobody else sees it.`);
  }

  async deletePendingReview(number: number, id: number): Promise<void> {
    const path = `${this.base}/pulls/${number}/reviews/${id}`;
    await this.api.send({ method: "DELETE", path, action: "delete a pending review" });
  }

  /** The open issues by the token's account, or all open ones where that is not known. */
  async ownTickets(): Promise<Ticket[]> {
    const call = this.paged("/issues", "list the issues", { state: "open", ...this.ticketQuery(await this.whoAmI()) });
    const issues = await this.orNotFound(this.api.list(call, IssueReply), "There is no issue tracker for");
    return issues.map(({ number, html_url, body }) => ({ number, url: html_url, body: body ?? "" }));
  }

  async addTicket(title: string, body: string): Promise<Ticket> {
    const call: ForgeRequest = {
      method: "POST",
      path: `${this.base}/issues`,
      body: { title, body },
      action: "open an issue",
    };
    const { number, html_url } = await this.api.json(call, IssueReply);
    return { number, url: html_url, body };
  }

  protected paged(path: string, action: string, query: Record<string, string> = {}): ForgeRequest {
    return { path: this.base + path, query: { ...query, ...this.fullPage }, action };
  }

  protected async listPulls(query: Record<string, string> = {}): Promise<PullRequest[]> {
    const call = this.paged("/pulls", "list the pull requests", { state: "open", ...query });
    return (await this.orNotFound(this.api.list(call, PullReply), "There are no pull requests for")).map(toPull);
  }

  /** Both forges answer 404 also for a private repository that the caller may not see. */
  private async orNotFound<T>(reply: Promise<T>, opening: string): Promise<T> {
    try {
      return await reply;
    } catch (error) {
      if (!isRefusal(error, 404)) throw error;
      const { token, tokenAdvice } = this.api.access;
      const advice = token ? `check that the token from ${token.source} may read it` : tokenAdvice;
      const place = `${this.address.slug} on ${hostOf(this.api.access)}`;
      throw new CcrError("NOT_FOUND", `${opening} ${place}. If the repository is private, ${advice}.`);
    }
  }
}

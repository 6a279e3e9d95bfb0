import { currentAgentProcess } from "../../../lib/agents/current.js";
import { closeReview, closeStale } from "../../../lib/live/close.js";
import { runningServer, urlOf } from "../../../lib/live/server/address.js";
import { findReview, openAll, type Found } from "../../../lib/live/store/find.js";
import type { Status } from "../../../lib/live/store/review.js";
import { CcrError } from "../../../lib/support/errors.js";
import { escapeControls } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";

interface Listed {
  review: string;
  status: Status;
  version: number;
  threads: number;
  age_seconds: number;
  idle_seconds: number;
  repo: string;
  /** Null while its server is not running. */
  url: string | null;
  pid: number | null;
}

const UNITS = { d: 86_400, h: 3600, m: 60 };

function duration(seconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, length]) => seconds >= length) ?? ["s", 1];
  return `${Math.floor(seconds / size)}${unit}`;
}

async function describe({ listing, log: { review, folder } }: Found): Promise<Listed> {
  const secondsSince = (time: number): number => Math.max(0, Math.floor((Date.now() - time) / 1000));
  const address = review.status() === "open" ? await runningServer(folder) : null;
  return {
    review: review.id,
    status: review.status(),
    version: review.version,
    threads: review.threadsOf(review.version).length,
    age_seconds: secondsSince(review.createdAt),
    idle_seconds: secondsSince(review.activeAt),
    repo: listing.root,
    url: address && urlOf(address),
    pid: address?.pid ?? null,
  };
}

function table(reviews: readonly Listed[]): string[] {
  const row = (review: string, status: string, age: string, idle: string, repo: string): string =>
    `${review.padEnd(8)}${status.padEnd(11)}${age.padEnd(6)}${idle.padEnd(6)}${repo}`;
  const rows = reviews.flatMap(({ review, status, age_seconds, idle_seconds, repo, url }) => [
    row(review, status, duration(age_seconds), duration(idle_seconds), escapeControls(repo)),
    ...(status === "open" ? [row("", "", "", "", url ?? "Its server is down; ccr live start brings it back.")] : []),
  ]);
  return [row("REVIEW", "STATUS", "AGE", "IDLE", "REPO"), ...rows];
}

export async function list(_options: object, context: Context): Promise<void> {
  const reviews = await Promise.all(openAll().map(describe));
  await context.print({ reviews }, () => (reviews.length > 0 ? table(reviews) : ["There are no reviews."]));
}

export async function close({ review, stale }: { review?: string; stale?: boolean }, context: Context): Promise<void> {
  if (stale && review !== undefined) throw new CcrError("USAGE", "Name a review or pass --stale, not both.");
  const found = stale ? null : findReview(review, currentAgentProcess(), context.cwd);
  if (found) await closeReview(found.log);
  const closed = found ? [found.listing.id] : await closeStale();
  await context.print({ closed }, () => [closed.length > 0 ? `Closed ${closed.join(", ")}.` : "No review is stale."]);
}

import type { Change } from "../../change/change.js";
import type { OpenPull } from "../../change/pull/open.js";
import { sameName } from "../../forge/address.js";
import type { ForgeDiff } from "../../forge/diff.js";
import { FORGE_LIMITS } from "../../forge/limits.js";
import { marked, marksCount, marksOf } from "../../forge/marks.js";
import type { Comment, ForgeReview as ForgeReview } from "../../forge/types.js";
import { CcrError } from "../../support/errors.js";
import { pluralize } from "../../support/text.js";
import type { Finding } from "../finding.js";
import type { Review } from "../review.js";
import { anchorIn, followCode } from "./place.js";
import { findPosted, markOf } from "./posted.js";
import { findingText, reviewOpening } from "./wording.js";

const REVIEW_MARK = "review";

/** What became of each finding, by id. */
export interface Posted {
  /** Null when there was nothing new to say. */
  url: string | null;
  inline: string[];
  /** In the review's own text, since the forge's diff does not have their lines. */
  in_body: string[];
  already: string[];
  /** Their code is not in the pull request, or no longer. */
  outdated: string[];
  /** The review's text had no room for them. The next post takes them. */
  left: string[];
}

const idsOf = (findings: Iterable<Finding>): string[] => [...findings].map(({ id }) => id);

/** An account has one pending review at most. Gitea would publish it along with ccr's, and GitHub would refuse. */
async function clearPending({ forge, pull }: OpenPull, reviews: readonly ForgeReview[]): Promise<void> {
  const me = await forge.whoAmI();
  for (const review of reviews.filter(({ pending, author }) => pending && (me === null || sameName(author, me)))) {
    const comments = await forge.commentsOfReview(pull.number, review.id);
    if ([review, ...comments].some((comment) => comment.body !== "" && marksOf(comment).length === 0))
      throw new CcrError("CONFLICT", `You have a pending review of #${pull.number}. Submit or discard it: ${pull.url}`);
    await forge.deletePendingReview(pull.number, review.id);
  }
}

async function earlierPosts({ forge, pull }: OpenPull, reviews: readonly ForgeReview[]): Promise<Comment[]> {
  const me = await forge.whoAmI();
  const submitted = reviews.filter(({ pending }) => !pending);
  const all = [...submitted, ...(await forge.inlineComments(pull.number, submitted))];
  return all.filter((comment) => marksCount(comment, pull, me));
}

/** A forge gives only the diff of its present head. */
async function diffOfHead({ forge, pull }: OpenPull): Promise<ForgeDiff> {
  const diff = await forge.diff(pull.number);
  const now = await forge.pull(pull.number);
  if (now.state !== "open" || now.head.sha === pull.head.sha) return diff;
  throw new CcrError("CONFLICT", `Someone pushed to #${pull.number} just now, so the lines may have moved.`);
}

/** The review's text, and those of `findings` that fit in it. */
function bodyWith(opening: string, findings: readonly Finding[]): { body: string; held: Finding[] } {
  const build = (held: readonly Finding[]): string => {
    const texts = held.map((finding) => findingText(finding, { withPlace: true }));
    // Not a heading: Gitea lists the inline comments right below, and they would seem to be under it.
    const lead = held.length > 0 ? [`_${pluralize(held.length, "finding is", "findings are")} outside the diff:_`] : [];
    return marked([REVIEW_MARK, ...held.map(markOf)], [opening, ...lead, ...texts].join("\n\n"));
  };
  const held: Finding[] = [];
  for (const finding of findings) if (build([...held, finding]).length <= FORGE_LIMITS.commentChars) held.push(finding);
  return { body: build(held), held };
}

/** Posts the findings that are not on the pull request yet, as one review. `change` is that of its present head. */
export async function postFindings(open: OpenPull, change: Change, review: Review): Promise<Posted> {
  const { forge, pull, repo } = open;
  const hasMoved = review.target.head !== change.target.head || review.target.base !== change.target.base;
  const standing = hasMoved ? followCode(repo, pull.head.sha, change, review.findings) : review.findings;
  const outdated = idsOf(review.findings).filter((id) => !idsOf(standing).includes(id));
  const reviews = await forge.reviews(pull.number);
  const earlier = await earlierPosts(open, reviews);
  const already = findPosted(standing, earlier);
  const fresh = standing.filter((finding) => !already.has(finding));
  const nothing = { url: null, inline: [], in_body: [], already: idsOf(already.keys()), outdated, left: [] };
  // That a pull request is clean is worth saying once, and only when it is known.
  const isFirst = !earlier.some((comment) => marksOf(comment).includes(REVIEW_MARK));
  const isClean = review.verdict === "clean" && review.files.length > 0 && !hasMoved;
  if (fresh.length === 0 && !(isFirst && isClean)) return nothing;

  await clearPending(open, reviews);
  const diff = await diffOfHead(open);
  const inline = fresh.filter((finding) => anchorIn(diff, finding));
  const comments = inline.flatMap((finding) => {
    const anchor = anchorIn(diff, finding);
    return anchor ? [{ ...anchor, body: marked([markOf(finding)], findingText(finding, { withPlace: false })) }] : [];
  });
  const outside = fresh.filter((finding) => !inline.includes(finding));
  const opening = reviewOpening(review, pull.head.sha, { fresh: fresh.length, before: already.size, hasMoved });
  const { body, held } = bodyWith(opening, outside);
  const { url } = await forge.addReview(pull.number, { commit: pull.head.sha, body, comments });
  const left = idsOf(outside.filter((finding) => !held.includes(finding)));
  return { ...nothing, url, inline: idsOf(inline), in_body: idsOf(held), left };
}

import type { Change } from "../../change/change.js";
import { commitTree } from "../../diff/tree.js";
import { sameName } from "../../forge/address.js";
import type { ForgeDiff } from "../../forge/diff.js";
import { FORGE_LIMITS } from "../../forge/limits.js";
import { canTrustMarkers, markersOf, withMarkers } from "../../forge/markers.js";
import type { CommentPosition, ForgeComment, ForgeReview } from "../../forge/types.js";
import type { OpenPull } from "../../intent/share/open-pull.js";
import { range, unique } from "../../support/collections.js";
import { CcrError } from "../../support/errors.js";
import { pluralize } from "../../support/text.js";
import { redactFile } from "../calls/project-copy.js";
import type { Finding } from "../findings/finding.js";
import { findAnchor, nearestSpan } from "../findings/quote.js";
import { ReviewedLines } from "../findings/reviewed-lines.js";
import type { Review } from "../review.js";
import { findingMarker, findPosted } from "./fingerprints.js";
import { findingText, reviewOpening } from "./wording.js";

const REVIEW_MARKER = "review";

/** What became of each finding, by id. */
export interface PostedFindings {
  /** The URL of the posted review. Null when there was nothing new to post. */
  url: string | null;
  inline: string[];
  /** These are in the review's body, because the forge's diff does not have their lines. */
  in_body: string[];
  already: string[];
  /** Their code is not in the pull request, or no longer. */
  outdated: string[];
  /** These did not fit in the review's body. The next post includes them. */
  left: string[];
}

const idsOf = (findings: Iterable<Finding>): string[] => [...findings].map(({ id }) => id);

/** Moves findings from another version to their lines in `change`. A finding whose code changed is left out. */
function relocateFindings({ repo, pull }: OpenPull, change: Change, findings: readonly Finding[]): Finding[] {
  const files = commitTree(repo, pull.head.sha).read(unique(findings.map(({ file }) => file)));
  // Anchors were made from the redacted text that reviewers read.
  const texts = new Map([...files].map(([path, { text }]) => [path, redactFile(text)]));
  const source = new ReviewedLines({ text: (path) => texts.get(path) ?? null }, change.files);
  return findings.flatMap((finding) => {
    const span = finding.anchor && nearestSpan(findAnchor(source.lines(finding), finding.anchor), finding.line);
    return span ? [{ ...finding, ...span, also: [] }] : [];
  });
}

/** Returns the first of a finding's lines that can take an inline comment, or null if there is none. */
export function commentPosition(diff: ForgeDiff, finding: Finding): CommentPosition | null {
  const { file, side, line, end_line, quote } = finding;
  const positions = quote === "" ? [] : range(line, end_line + 1).map((at) => ({ path: file, side, line: at }));
  return positions.find((position) => diff.shows(position)) ?? null;
}

/** Deletes ccr's leftover pending review. Throws on the user's own, which Gitea would publish and GitHub rejects. */
async function clearPending({ forge, pull }: OpenPull, reviews: readonly ForgeReview[]): Promise<void> {
  const me = await forge.whoAmI();
  for (const review of reviews.filter(({ pending, author }) => pending && (me === null || sameName(author, me)))) {
    const comments = await forge.commentsOfReview(pull.number, review.id);
    if ([review, ...comments].some((comment) => comment.body !== "" && markersOf(comment).length === 0))
      throw new CcrError("CONFLICT", `You have a pending review of #${pull.number}. Submit or discard it: ${pull.url}`);
    await forge.deletePendingReview(pull.number, review.id);
  }
}

async function earlierPosts({ forge, pull }: OpenPull, reviews: readonly ForgeReview[]): Promise<ForgeComment[]> {
  const me = await forge.whoAmI();
  const submitted = reviews.filter(({ pending }) => !pending);
  const all = [...submitted, ...(await forge.inlineComments(pull.number, submitted))];
  return all.filter((comment) => canTrustMarkers(comment, pull, me));
}

/** A forge gives only the diff of the current head, so this throws if the head has moved. */
async function diffOfHead({ forge, pull }: OpenPull): Promise<ForgeDiff> {
  const diff = await forge.diff(pull.number);
  const now = await forge.pull(pull.number);
  if (now.state !== "open" || now.head.sha === pull.head.sha) return diff;
  throw new CcrError("CONFLICT", `Someone pushed to #${pull.number} just now, so the lines may have moved.`);
}

/** Builds the review's body from as many of `findings` as fit, and returns those too. */
function buildBody(opening: string, findings: readonly Finding[]): { body: string; included: Finding[] } {
  const build = (included: readonly Finding[]): string => {
    const texts = included.map((finding) => findingText(finding, { withPlace: true }));
    // This is not a heading, because Gitea lists the inline comments right below, and they would seem part of it.
    const lead =
      included.length > 0 ? [`_${pluralize(included.length, "finding is", "findings are")} outside the diff:_`] : [];
    return withMarkers([REVIEW_MARKER, ...included.map(findingMarker)], [opening, ...lead, ...texts].join("\n\n"));
  };
  const included: Finding[] = [];
  for (const finding of findings)
    if (build([...included, finding]).length <= FORGE_LIMITS.commentChars) included.push(finding);
  return { body: build(included), included };
}

/** Posts the findings that are not on the pull request yet, as one review. `change` is that of its present head. */
export async function postFindings(open: OpenPull, change: Change, review: Review): Promise<PostedFindings> {
  const { forge, pull } = open;
  const hasMoved = review.target.head !== change.target.head || review.target.base !== change.target.base;
  const current = hasMoved ? relocateFindings(open, change, review.findings) : review.findings;
  const outdated = idsOf(review.findings).filter((id) => !idsOf(current).includes(id));
  const reviews = await forge.reviews(pull.number);
  const earlier = await earlierPosts(open, reviews);
  const already = findPosted(current, earlier);
  const fresh = current.filter((finding) => !already.has(finding));
  const nothing = { url: null, inline: [], in_body: [], already: idsOf(already.keys()), outdated, left: [] };
  // A review with no findings is posted only once, and only if it is complete and of the current head.
  const isFirst = !earlier.some((comment) => markersOf(comment).includes(REVIEW_MARKER));
  const isClean = review.verdict === "clean" && review.files.length > 0 && !hasMoved;
  if (fresh.length === 0 && !(isFirst && isClean)) return nothing;

  await clearPending(open, reviews);
  const diff = await diffOfHead(open);
  const inline = fresh.filter((finding) => commentPosition(diff, finding));
  const comments = inline.flatMap((finding) => {
    const position = commentPosition(diff, finding);
    const body = withMarkers([findingMarker(finding)], findingText(finding, { withPlace: false }));
    return position ? [{ ...position, body }] : [];
  });
  const outside = fresh.filter((finding) => !inline.includes(finding));
  const opening = reviewOpening(review, pull.head.sha, { fresh: fresh.length, before: already.size, hasMoved });
  const { body, included } = buildBody(opening, outside);
  const { url } = await forge.addReview(pull.number, { commit: pull.head.sha, body, comments });
  const left = idsOf(outside.filter((finding) => !included.includes(finding)));
  return { ...nothing, url, inline: idsOf(inline), in_body: idsOf(included), left };
}

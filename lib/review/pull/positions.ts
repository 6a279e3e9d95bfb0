import type { Change } from "../../change/change.js";
import { commitTree } from "../../diff/tree.js";
import type { ForgeDiff } from "../../forge/diff.js";
import type { CommentPosition } from "../../forge/types.js";
import type { Repo } from "../../git/run.js";
import { range, unique } from "../../support/collections.js";
import { redactFile } from "../calls/project-copy.js";
import type { Finding } from "../finding.js";
import { nearestSpan, placesOfAnchor } from "../quote.js";
import { ReviewedLines } from "../findings/reviewed-lines.js";

/** Moves findings from another version to their lines in `change`. A finding whose code changed is left out. */
export function relocateFindings(repo: Repo, head: string, change: Change, findings: readonly Finding[]): Finding[] {
  const files = commitTree(repo, head).read(unique(findings.map(({ file }) => file)));
  // Anchors were made from the redacted text that reviewers read.
  const texts = new Map([...files].map(([path, { text }]) => [path, redactFile(text)]));
  const source = new ReviewedLines({ text: (path) => texts.get(path) ?? null }, change.files);
  return findings.flatMap((finding) => {
    const span = finding.anchor && nearestSpan(placesOfAnchor(source.lines(finding), finding.anchor), finding.line);
    return span ? [{ ...finding, ...span, also: [] }] : [];
  });
}

/** Returns the first of a finding's lines that can take an inline comment, or null if there is none. */
export function commentPosition(
  diff: ForgeDiff,
  { file, side, line, end_line, quote }: Finding,
): CommentPosition | null {
  const positions = quote === "" ? [] : range(line, end_line + 1).map((at) => ({ path: file, side, line: at }));
  return positions.find((position) => diff.shows(position)) ?? null;
}

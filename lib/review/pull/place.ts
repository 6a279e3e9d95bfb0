import type { Change } from "../../change/change.js";
import { commitTree } from "../../diff/tree.js";
import type { ForgeDiff } from "../../forge/diff.js";
import type { CommentPosition } from "../../forge/types.js";
import type { Repo } from "../../git/run.js";
import { range, unique } from "../../support/collections.js";
import { redactFile } from "../copy.js";
import type { Finding } from "../finding.js";
import { nearest, placesOfAnchor } from "../quote.js";
import { Source } from "../source.js";

/** The files of `head` as reviewers would read them. */
function sourceOf(repo: Repo, head: string, change: Change, paths: readonly string[]): Source {
  const files = commitTree(repo, head).read(unique(paths));
  const text = (path: string): string | null => {
    const file = files.get(path);
    return file ? redactFile(file.text) : null;
  };
  return new Source({ text }, change.files);
}

/** Findings about another version, at the lines where their code is in `change`. One whose code changed is left out. */
export function followCode(repo: Repo, head: string, change: Change, findings: readonly Finding[]): Finding[] {
  const paths = findings.map(({ file }) => file);
  const source = sourceOf(repo, head, change, paths);
  return findings.flatMap((finding) => {
    const span = finding.anchor && nearest(placesOfAnchor(source.lines(finding), finding.anchor), finding.line);
    return span ? [{ ...finding, ...span, also: [] }] : [];
  });
}

/** The first of a finding's lines that the forge shows. Null when it shows none, or the finding is about no line. */
export function anchorIn(diff: ForgeDiff, { file, side, line, end_line, quote }: Finding): CommentPosition | null {
  const anchors = quote === "" ? [] : range(line, end_line + 1).map((at) => ({ path: file, side, line: at }));
  return anchors.find((anchor) => diff.shows(anchor)) ?? null;
}

import type { Project } from "../../git/project.js";
import type { SharedDismissal } from "../../intent/notes/dismissal.js";
import { readDismissals, sharedDismissals } from "../store/dismissals.js";
import { isAtLeast, SEVERITIES, type DropReason, type Finding } from "./finding.js";
import { isSameCause } from "./group.js";
import { findAnchor, spansOverlap } from "./quote.js";
import type { ReviewedLines } from "./reviewed-lines.js";

/** The findings that were dismissed or refuted before. Each is suppressed until its code changes. */
export class Suppressions {
  private readonly records: (SharedDismissal & { dropReason: DropReason })[];

  constructor(
    project: Project,
    private readonly source: ReviewedLines,
    withRefuted: boolean,
  ) {
    const { dismissed, refuted } = readDismissals(project);
    const shared = [...sharedDismissals(project).values()].flat();
    this.records = [
      ...[...dismissed, ...shared].map((record) => ({ ...record, dropReason: "dismissed" as const })),
      ...(withRefuted ? refuted : []).map((record) => ({ ...record, dropReason: "refuted-before" as const })),
    ];
  }

  /** Returns why a finding is suppressed, or null. A finding with a higher severity than before counts as new. */
  reasonFor(finding: Finding): DropReason | null {
    const covers = (record: SharedDismissal): boolean =>
      record.file === finding.file &&
      record.side === finding.side &&
      isAtLeast(SEVERITIES.find((tier) => tier === record.severity) ?? "QUESTION", finding.severity) &&
      isSameCause(record, finding) &&
      findAnchor(this.source.lines(record), record.anchor).some((span) => spansOverlap(span, finding));
    return this.records.find(covers)?.dropReason ?? null;
  }

  /** Lists the suppressed findings for a prompt, so that reviewers do not raise them again in other words. */
  listFor(paths: readonly string[]): string[] {
    return this.records.flatMap((record) => {
      const [span] = paths.includes(record.file) ? findAnchor(this.source.lines(record), record.anchor) : [];
      return span ? [`${record.file}:${span.line} ${record.title}`] : [];
    });
  }
}

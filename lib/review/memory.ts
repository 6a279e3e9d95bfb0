import type { Project } from "../git/project.js";
import type { SharedDismissal } from "../intent/notes/dismissal.js";
import { readSettled, sharedDismissals } from "./dismissals.js";
import { isAtLeast, SEVERITIES, type DropReason, type Finding } from "./finding.js";
import { isSameCause } from "./group.js";
import { overlap, placesOfAnchor } from "./quote.js";
import type { Source } from "./source.js";

/** What was dismissed or refuted, as far as its code still stands. */
export class Memory {
  private readonly records: { record: SharedDismissal; reason: DropReason }[];

  constructor(
    project: Project,
    private readonly source: Source,
    withRefuted: boolean,
  ) {
    const { dismissed, refuted } = readSettled(project);
    this.records = [
      ...[...dismissed, ...[...sharedDismissals(project).values()].flat()].map((record) => ({
        record,
        reason: "dismissed" as const,
      })),
      ...(withRefuted ? refuted : []).map((record) => ({ record, reason: "refuted-before" as const })),
    ];
  }

  /** Why a finding is not raised again, if it is not. One that is now held to be worse is a new finding. */
  objectionTo(finding: Finding): DropReason | null {
    const covers = (record: SharedDismissal): boolean =>
      record.file === finding.file &&
      record.side === finding.side &&
      isAtLeast(SEVERITIES.find((tier) => tier === record.severity) ?? "QUESTION", finding.severity) &&
      isSameCause(record, finding) &&
      placesOfAnchor(this.source.lines(record), record.anchor).some((span) => overlap(span, finding));
    return this.records.find(({ record }) => covers(record))?.reason ?? null;
  }

  /** For reviewers, who could otherwise raise the same again in other words. */
  standingIn(paths: readonly string[]): string[] {
    return this.records.flatMap(({ record }) => {
      const [span] = paths.includes(record.file) ? placesOfAnchor(this.source.lines(record), record.anchor) : [];
      return span ? [`${record.file}:${span.line} ${record.title}`] : [];
    });
  }
}

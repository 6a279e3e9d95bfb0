// Adds up saved reviews over runs, and words the result.
import type { Review } from "../../lib/review/review.js";
import { groupBy, sum } from "../../lib/support/collections.js";
import { pluralize } from "../../lib/support/text.js";
import type { Case, Kind } from "./case.js";
import { figuresOf, markReview, spreadOf, type Bar, type Figures, type Spread } from "./score.js";
import type { Arm, Trial } from "./trial.js";

export interface Outcome extends Trial {
  review: Pick<Review, "findings" | "unverified" | "usage">;
}

export interface ArmSummary {
  reasons: Arm;
  figures: Record<keyof Figures, Spread | null>;
  runs: ({ run: number } & Figures)[];
  /** Over all runs: in how many the fault was found, and how many findings were wrong. */
  cases: { id: string; kind: Kind; found: number; wrong: number }[];
  tokens: number;
  cost_usd: number;
}

export interface Summary {
  schema: 1;
  bar: Bar;
  /** How many runs were scored. */
  runs: number;
  /** Reviews of runs that are not complete. */
  left_out: number;
  arms: ArmSummary[];
}

const LABELS: Record<keyof Figures, string> = {
  precision: "Precision",
  recall: "Recall",
  recall_bugs: "  of bugs",
  recall_contradictions: "  of contradictions",
  false_alarms: "False alarms on correct code",
};

function summariseArm(arm: Arm, outcomes: Outcome[], bar: Bar): ArmSummary {
  const marksOf = (group: Outcome[]) => group.map((outcome) => markReview(outcome.case, outcome.review, bar));
  const runs = [...groupBy(outcomes, ({ run }) => run)].map(([run, group]) => ({ run, ...figuresOf(marksOf(group)) }));
  const spreads = Object.keys(LABELS).map((name) => [name, spreadOf(runs.map((run) => run[name]))]);
  const cases = [...groupBy(outcomes, (outcome) => outcome.case)].map(([{ id, kind }, group]) => {
    const marks = marksOf(group);
    return { id, kind, found: marks.filter(({ found }) => found).length, wrong: sum(marks, ({ wrong }) => wrong) };
  });
  return {
    reasons: arm,
    figures: Object.fromEntries(spreads),
    runs,
    cases,
    tokens: sum(outcomes, ({ review }) => review.usage.input_tokens + review.usage.output_tokens),
    cost_usd: sum(outcomes, ({ review }) => review.usage.cost_usd),
  };
}

/** A run counts only once it has every case in every arm, so that all figures are of the same cases. */
export function summarise(cases: Case[], arms: readonly Arm[], outcomes: Outcome[], bar: Bar): Summary {
  const runs = [...groupBy(outcomes, ({ run }) => run).values()];
  const complete = runs.filter((run) => run.length === cases.length * arms.length);
  const scored = complete.flat();
  const ofArm = (arm: Arm): Outcome[] => scored.filter((outcome) => outcome.arm === arm);
  return {
    schema: 1,
    bar,
    runs: complete.length,
    left_out: outcomes.length - scored.length,
    arms: arms.map((arm) => summariseArm(arm, ofArm(arm), bar)),
  };
}

function row(label: string, cells: string[]): string {
  return `${label.padEnd(46)}${cells.map((cell) => cell.padEnd(22)).join("")}`.trimEnd();
}

function describeSpread(spread: Spread | null, runs: number): string {
  if (spread === null) return "-";
  const mean = spread.mean.toFixed(2);
  return runs > 1 ? `${mean} (${spread.min.toFixed(2)}-${spread.max.toFixed(2)})` : mean;
}

function caseRows({ arms, runs }: Summary): string[] {
  return arms[0].cases.map(({ id, kind }, index) => {
    const cells = arms.map(({ cases }) => {
      const { found, wrong } = cases[index];
      const parts = [kind !== "correct" && `found ${found}/${runs}`, wrong > 0 && `${wrong} wrong`];
      return parts.filter(Boolean).join(", ") || "quiet";
    });
    return row(`${id} (${kind})`, cells);
  });
}

export function describeSummary(summary: Summary): string[] {
  const { arms, bar, runs, left_out } = summary;
  const across = (label: string, cell: (arm: ArmSummary) => string): string => row(label, arms.map(cell));
  const heading = across("", ({ reasons }) => `${reasons} reasons`);
  return [
    heading,
    ...caseRows(summary),
    "",
    heading,
    ...Object.entries(LABELS).map(([name, label]) =>
      across(label, ({ figures }) => describeSpread(figures[name], runs)),
    ),
    across("Tokens", ({ tokens }) => tokens.toLocaleString("en")),
    across("Cost at list prices", ({ cost_usd }) => `$${cost_usd.toFixed(2)}`),
    "",
    `${runs > 1 ? "The mean (lowest-highest) of" : "From"} ${pluralize(runs, "run")} of ${pluralize(arms[0].cases.length, "case")}.`,
    `Findings count from ${bar.severity} up, ${bar.unverified ? "also" : "but not"} when unverified.`,
    ...(left_out > 0 ? [`Left out: ${pluralize(left_out, "review")} of runs that are not complete.`] : []),
  ];
}

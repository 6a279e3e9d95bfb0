import type { Project } from "../git/project.js";
import { unique } from "../support/collections.js";
import { codeOf, messageOf } from "../support/errors.js";
import { redact } from "../support/redact.js";
import type { ReasonsByEntry } from "./lessons/reasons.js";
import { cautionsOf } from "./memory/cautions.js";
import { diffOf } from "./memory/edit.js";
import type { ExistingRule } from "./memory/existing-rules.js";
import { displayPath } from "./memory/paths.js";
import type { Offer } from "./offers.js";
import { planAccept, type AcceptOptions, type AcceptPlan } from "./plan.js";
import type { QueueItem } from "./queue/item.js";
import { timesSaid } from "./queue/topics.js";

export interface OfferEvidence extends Pick<QueueItem, "text" | "at" | "source" | "files" | "skill"> {
  /** The reasons of the edits that the remark corrects. */
  reasons: string[];
}

export type RulePreview = Pick<ExistingRule, "line" | "text"> & { file: string };

export interface EditPreview {
  file: string;
  /** The diff is empty when the file already has the content. */
  diff: string;
}

export interface PlanSummary {
  rule: string | null;
  changes: EditPreview[];
  cautions: string[];
}

/** An offer as the user sees it, and as `--json` prints it. */
export interface OfferPreview extends PlanSummary {
  id: string;
  kind: Offer["kind"];
  /** A skill has a name, where a lesson has a rule. */
  name: string | null;
  judged_by: Offer["judgedBy"];
  confidence: number | null;
  times: number;
  in_other_projects: number;
  evidence: OfferEvidence[];
  repeats: RulePreview | null;
  contradicts: RulePreview | null;
  not_working: boolean;
  skill: string | null;
  /** The error that accepting the offer would end in, if any. */
  problem: string | null;
}

/** Call this before the plan is applied, since the cautions depend on which files exist. */
export function summarizePlan(project: Project, { rule, edits }: AcceptPlan): PlanSummary {
  const changes = edits.map((edit) => ({ file: displayPath(project, edit.file.path), diff: diffOf(project, edit) }));
  return { rule, changes, cautions: edits.flatMap((edit) => cautionsOf(project, edit)) };
}

function previewRule(project: Project, rule: ExistingRule | null): RulePreview | null {
  return rule && { file: displayPath(project, rule.path), line: rule.line, text: redact(rule.text) };
}

export function previewOf(
  project: Project,
  offer: Offer,
  reasons: ReasonsByEntry,
  choice: AcceptOptions = {},
): OfferPreview {
  const lesson = offer.kind === "lesson" ? offer : null;
  const evidence =
    offer.kind === "skill"
      ? offer.evidence.map((prompt) => ({ ...prompt, source: "prompt", files: [], reasons: [], skill: null }))
      : offer.items.map(({ text, at, source, files, entries, skill }) => {
          return { text, at, source, files, reasons: unique(entries.flatMap((id) => reasons.get(id) ?? [])), skill };
        });
  const preview: OfferPreview = {
    id: offer.id,
    kind: offer.kind,
    rule: lesson?.rule ?? null,
    name: offer.kind === "skill" ? (choice.name ?? offer.name) : null,
    judged_by: offer.judgedBy,
    confidence: lesson?.confidence ?? null,
    times: lesson ? timesSaid(lesson) : evidence.length,
    in_other_projects: lesson?.elsewhere.length ?? 0,
    evidence,
    repeats: previewRule(project, lesson?.repeats ?? null),
    contradicts: previewRule(project, lesson?.contradicts ?? null),
    not_working: lesson?.notWorking ?? false,
    skill: lesson?.skill ?? null,
    changes: [],
    cautions: [],
    problem: null,
  };
  try {
    return { ...preview, ...summarizePlan(project, planAccept(project, offer, choice)) };
  } catch (error) {
    // One file that cannot be written must not hide the other lessons.
    if (!codeOf(error)) throw error;
    return { ...preview, problem: messageOf(error) };
  }
}

import type { Change } from "../../change/change.js";
import type { ChangedFile } from "../../change/changed-file.js";
import type { ReplacedReason } from "../../change/history/replaced-reason.js";
import { hasText, type ShownEntry } from "../../change/shown-entry.js";
import { treeAt } from "../../diff/tree.js";
import type { Project } from "../../git/project.js";
import { goalsOf, type Goal } from "../../intent/store/goal.js";
import { CcrError } from "../../support/errors.js";
import { planChecks, type PlannedCheck } from "../checks/plan.js";
import { REVIEW_LIMITS } from "../limits.js";
import { labelReasons, type LabelledReason } from "../prompts/labels.js";
import type { Review, ReviewOptions } from "../review.js";
import { chooseAxes, readsPurpose, type Axis } from "./axes.js";
import { findMentions, type NameMention } from "./mentions.js";
import { openRuleFiles } from "./rule-files.js";
import {
  isBuiltInRule,
  loadInstructions,
  loadLanguageRules,
  loadProjectRules,
  WHOLE_PROJECT,
  type ReviewRule,
} from "./rules.js";
import { selectFiles, splitIntoParts } from "./select-files.js";

/** Everything that is decided before a review runs. */
export interface ReviewPlan {
  change: Change;
  files: ChangedFile[];
  /** `files`, split into groups that each fit one prompt. */
  parts: ChangedFile[][];
  /** The entries whose reasons or goals a model may see. */
  reasons: ShownEntry[];
  /** The reasons among them, as prompts name them. */
  labelled: LabelledReason[];
  /** The earlier reasons of the lines that the change removes or rewrites. */
  replaces: ReplacedReason[];
  /** The goals that the intent axis and its verifiers are given. */
  goals: Goal[];
  mentions: NameMention[];
  instructions: ReviewRule | null;
  rules: ReviewRule[];
  languageRules: ReviewRule[];
  checks: PlannedCheck[];
  axes: Axis[];
  hasSummary: boolean;
  skipped: Review["skipped"];
}

/** Planning runs no check and calls no model. */
export async function planReview(project: Project, change: Change, options: ReviewOptions): Promise<ReviewPlan> {
  const { files, skipped } = selectFiles(change.files, options, project.config.review.maxFileDiffBytes);
  const paths = files.map(({ path }) => path);
  const entryIds = new Set(files.flatMap(({ entries }) => entries));
  const showsReasons = options.reasons !== false;
  const usable = change.entries.filter((entry) => showsReasons && hasText(entry) && entryIds.has(entry.id));
  const ruleFiles = openRuleFiles(project, options.rulesFrom);
  const changed = change.files.flatMap(({ path, old_path }) => [path, old_path ?? path]);
  const instructions = loadInstructions(project, ruleFiles, changed);
  const approved = (options.extraRules ?? []).map(({ file, rule }) => ({ file, text: rule, ...WHOLE_PROJECT }));
  const rules = [...loadProjectRules(project, ruleFiles, paths), ...approved];
  const languageRules = loadLanguageRules(project, ruleFiles, paths);
  const facts = {
    files,
    tree: treeAt(project, change.target.head),
    hasReasons: usable.length > 0,
    hasOwnRules: instructions !== null || rules.length > 0 || !languageRules.every(isBuiltInRule),
    hasBuiltInRules: languageRules.some(isBuiltInRule),
  };
  const chosen = chooseAxes(project, ruleFiles, facts, options);
  if (files.length > 0 && chosen.axes.length === 0)
    throw new CcrError("USAGE", "No axis is left to review this change. See skipAgents and --axes.");
  const parts = splitIntoParts(files);
  const most = `${REVIEW_LIMITS.parts} parts of ${REVIEW_LIMITS.partBytes / 1000} kB`;
  const tooLarge = `The diff is too large for one review (${most}). Narrow it with paths or --exclude.`;
  if (parts.length > REVIEW_LIMITS.parts) throw new CcrError("TOO_LARGE", tooLarge);
  const goals = chosen.axes.some(({ name }) => readsPurpose(name)) ? goalsOf(usable, change.goals) : [];
  const reasons = usable.filter(({ intent }) => intent !== null || goals.length > 0);
  return {
    change,
    files,
    parts,
    reasons,
    labelled: labelReasons(reasons, files),
    replaces: change.replaces.filter(({ file }) => showsReasons && paths.includes(file)),
    goals,
    mentions: await findMentions(project, change, files),
    instructions,
    rules,
    languageRules,
    hasSummary: options.summary !== false && files.length > 0,
    checks: options.checks === false ? [] : planChecks(project, change.target, files),
    axes: files.length > 0 ? chosen.axes : [],
    skipped: { files: skipped, axes: files.length > 0 ? chosen.skipped : [] },
  };
}

import type { Project } from "../git/project.js";
import { groupBy } from "../support/collections.js";
import { CcrError } from "../support/errors.js";
import { normalizeKey } from "../support/schema.js";
import type { Lesson } from "./lessons/lesson.js";
import { planNewFile, planRuleEdit, type MemoryEdit } from "./memory/edit.js";
import { validateRule } from "./memory/rule.js";
import { resolveMemoryTarget } from "./memory/target.js";
import type { Offer } from "./offers.js";
import { draftFile, draftText, type SkillDraft } from "./skills/draft.js";

/** The user's changes to an offer, from the options of `accept` and `preview`. */
export interface AcceptOptions {
  rule?: string;
  to?: string[];
  replace?: boolean;
  name?: string;
}

/** The edits that accepting an offer would make to the current files. */
export interface AcceptPlan {
  /** The rule is null for a skill. */
  rule: string | null;
  edits: MemoryEdit[];
}

function chosenAction({ action, repeatsOwn }: Lesson, { replace, to, rule }: AcceptOptions): Lesson["action"] {
  if (replace) return "replace";
  if (to) return "add";
  // A rule that a person wrote is replaced only with --replace.
  if (rule !== undefined && action === "none") return repeatsOwn ? "replace" : "add";
  return action;
}

function planLesson(project: Project, lesson: Lesson, choice: AcceptOptions): AcceptPlan {
  if (choice.name !== undefined) throw new CcrError("USAGE", "--name is for a skill. Use --rule to reword a lesson.");
  const rule = choice.rule === undefined ? lesson.rule : validateRule(choice.rule);
  const old = lesson.repeats ?? lesson.contradicts;
  if (choice.replace && !old) throw new CcrError("USAGE", `Lesson ${lesson.id} has no existing rule to replace.`);
  const action = chosenAction(lesson, choice);
  const targets = choice.to ?? (action === "add" ? [lesson.target] : []);
  const edits = [
    ...(action === "replace" && old ? [planRuleEdit(project, old, rule, old.text)] : []),
    ...targets.map((target) => planRuleEdit(project, resolveMemoryTarget(project, target, lesson), rule)),
  ];
  // A link can make two targets the same file.
  const editsByPath = groupBy(edits, ({ file }) => file.path);
  return { rule, edits: [...editsByPath.values()].map(([first]) => first) };
}

function planSkill(project: Project, draft: SkillDraft, choice: AcceptOptions): AcceptPlan {
  const { rule, replace, to = [], name = draft.name } = choice;
  const [place = "project", ...more] = to.map(normalizeKey);
  if (rule !== undefined || replace || more.length > 0 || !["project", "root", "global"].includes(place)) {
    throw new CcrError("USAGE", "A skill takes only --name, and --to project or global. Edit its file afterwards.");
  }
  const path = draftFile(project, name, place === "global");
  return { rule: null, edits: [planNewFile(project, path, draftText({ ...draft, name }))] };
}

export function planAccept(project: Project, offer: Offer, choice: AcceptOptions): AcceptPlan {
  return offer.kind === "lesson" ? planLesson(project, offer, choice) : planSkill(project, offer, choice);
}

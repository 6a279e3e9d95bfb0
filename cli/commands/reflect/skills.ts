import { projectAt } from "../../../lib/git/project.js";
import { replaceOffers } from "../../../lib/reflect/offers.js";
import { discoverSkills } from "../../../lib/reflect/skills/discover.js";
import { recentPrompts } from "../../../lib/reflect/skills/recent-prompts.js";
import { withReflectLock } from "../../../lib/reflect/state.js";
import { showProgress } from "../../../lib/support/progress.js";
import { pluralize } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import { NO_MODEL_NOTICE, presentOffers, type JudgingOptions } from "./present.js";

const DEFAULT_DAYS = 14;

export async function skills(options: JudgingOptions, context: Context): Promise<void> {
  const { days = DEFAULT_DAYS, dryRun, model } = options;
  const project = projectAt(context);
  const prompts = recentPrompts(project, days);
  showProgress("Looking for work that repeats");
  const { judgedBy, drafts } = await discoverSkills(project, prompts, model);
  if (!dryRun) await withReflectLock(project, () => replaceOffers(project, ({ kind }) => kind === "skill", drafts));

  const found = drafts.length > 0 ? `${pluralize(drafts.length, "skill")} drafted from` : "Nothing repeats enough in";
  const heading = [`${found} ${pluralize(prompts.length, "prompt")} of the last ${pluralize(days, "day")}.`];
  if (judgedBy === "patterns" && prompts.length > 1)
    heading.push(`${NO_MODEL_NOTICE}. They see only what shares its words.`);
  const facts = { judged_by: judgedBy, days, prompts: prompts.length };
  await presentOffers(project, { key: "skills", offers: drafts, heading, facts, mayAsk: true }, options, context);
}

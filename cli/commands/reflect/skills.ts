import { projectAt } from "../../../lib/git/project.js";
import { locked } from "../../../lib/reflect/home.js";
import { replaceOffers } from "../../../lib/reflect/offers.js";
import { discoverSkills } from "../../../lib/reflect/skills/discover.js";
import { recentRequests } from "../../../lib/reflect/skills/requests.js";
import { pluralize } from "../../../lib/support/text.js";
import { printProgress, type Context } from "../../context.js";
import { BY_PATTERNS, present, type JudgingOptions } from "./present.js";
import { scanProgress } from "./progress.js";

const DAYS = 14;

export async function skills(options: JudgingOptions, context: Context): Promise<void> {
  const { days = DAYS, dryRun, model } = options;
  const project = projectAt(context);
  const requests = recentRequests(project, days, scanProgress());
  if (model && requests.length > 1) printProgress("ccr: looking for what repeats…");
  const { judgedBy, drafts } = await discoverSkills(project, requests, model);
  if (!dryRun) await locked(project, () => replaceOffers(project, ({ kind }) => kind === "skill", drafts));

  const found = drafts.length > 0 ? `${pluralize(drafts.length, "skill")} drafted from` : "Nothing repeats enough in";
  const heading = [
    `${found} ${pluralize(requests.length, "prompt")} of the last ${pluralize(days, "day")}.`,
    ...(judgedBy === "patterns" && requests.length > 1 ? [`${BY_PATTERNS}. They see only what shares its words.`] : []),
  ];
  const facts = { judged_by: judgedBy, days, prompts: requests.length };
  await present(project, { key: "skills", offers: drafts, heading, facts, mayAsk: true }, options, context);
}

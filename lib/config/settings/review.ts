import * as z from "zod/mini";
import { flag, model, numeric, setting, texts, userSetting, wholeNumber } from "./setting.js";

const between = (least: number, most: number): z.ZodMiniType<number> =>
  numeric(z.int().check(z.gte(least), z.lte(most)));

const seconds = between(1, 86_400);

/** A switch for the built-in packs, or a map from a glob to the project's own rule file for it. */
const languageRules = z.union([flag, z.record(z.string(), z.string())]);

export const REVIEW = {
  verifierModel: setting(model, "haiku", "The model that tries to disprove each finding"),
  verifierVotes: setting(between(1, 5), 1, "How many verifiers vote on a CRITICAL or IMPORTANT finding"),
  skipAgents: setting(texts, [], "Axes that do not run"),
  extraAgents: setting(texts, [], "Prompt files in the project, each one more axis"),
  quotaDebt: setting(wholeNumber, 5, "The most DEBT findings from one axis; 0 for no cap"),
  quotaSuggested: setting(wholeNumber, 3, "The most SUGGESTED findings from one axis; 0 for no cap"),
  suggestedGlobalCap: setting(wholeNumber, 10, "The most SUGGESTED findings in all; 0 for no cap"),
  maxFileDiffBytes: setting(wholeNumber, 160_000, "A file with a larger diff is skipped; 0 for no cap"),
  languageRules: setting(languageRules, true, "Whether to use the rule packs, or more of them as {glob: file}"),
  budgetUsd: setting(numeric(z.number().check(z.gte(0))), 0, "The most that one review may cost; 0 for no cap"),
  callSeconds: setting(seconds, 600, "The deadline of one reviewer or verifier"),
  checkSeconds: setting(seconds, 300, "The deadline of one type check, lint or test run"),
  commitGate: userSetting(flag, false, "Review each commit for bugs first, and stop it on a verified one"),
  commitGateSeconds: userSetting(seconds, 180, "After this long the commit gate lets the commit through"),
};

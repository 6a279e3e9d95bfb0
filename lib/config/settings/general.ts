import { LEVELS } from "../levels.js";
import { choice, flag, model, setting, texts, userSetting } from "./setting.js";

export const GENERAL = {
  intent: setting(choice(["ask", "insist", "passive"]), "ask", "How the agent is asked for its reasons"),
  default_level: setting(choice(LEVELS), "standard", "Who reports are written for"),
  sensitive: setting(texts, [], "More globs for files that are never recorded or shown"),
  not_sensitive: userSetting(texts, [], "Globs that are exempt from the sensitive patterns"),
  share_narrated: userSetting(flag, false, "Also share reasons that were taken from the agent's narration"),
  report_on_stop: setting(flag, false, "Write a report of the session after each turn that changed it"),
  narrate_on_commit: userSetting(flag, false, "Have claude -p write a story for each commit with a report"),
  narrate_model_quick: setting(model, "haiku", "The model for --narrate"),
  narrate_model_deep: setting(model, "sonnet", "The model for --narrate --deep"),
};

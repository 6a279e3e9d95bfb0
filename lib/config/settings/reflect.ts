import * as z from "zod/mini";
import { flag, model, numeric, setting } from "./setting.js";

export const REFLECT = {
  decay_days: setting(numeric(z.int().check(z.gte(1))), 90, "How many days a correction waits in the queue"),
  model: setting(model, "sonnet", "The model that judges the queue and drafts skills"),
  reminders: setting(flag, true, "Say at session start and after a commit that lessons wait"),
};

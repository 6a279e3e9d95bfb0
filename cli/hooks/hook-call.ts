import type { ProjectLocation } from "../../lib/git/locate.js";
import type { Warn } from "../../lib/support/errors.js";

/** One run of `ccr hook NAME ARGS…`. */
export interface HookCall {
  name: string;
  args: string[];
  place: ProjectLocation;
  warn: Warn;
}

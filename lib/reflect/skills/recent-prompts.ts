import type { Project } from "../../git/project.js";
import { redact } from "../../support/redact.js";
import { oneLine, truncate } from "../../support/text.js";
import { pastTranscriptItems } from "../capture/history.js";
import { detect } from "../detect/detect.js";
import { REFLECT_LIMITS } from "../limits.js";

/** A prompt, and what the agent ran for it. */
export interface PastPrompt {
  session: string;
  at: string;
  text: string;
  commands: string[];
  isCorrection: boolean;
}

const MIN_PROMPT_CHARS = 8;
const MAX_PROMPT_CHARS = 300;
const MAX_COMMANDS = 6;
const MAX_COMMAND_CHARS = 120;

/** Lists the project's latest prompts, oldest first. Slash commands are left out, since they are skills already. */
export function recentPrompts(project: Project, days: number): PastPrompt[] {
  const requests: PastPrompt[] = [];
  let isLatestTurn = false;
  for (const { session, step } of pastTranscriptItems(project, days)) {
    const current = isLatestTurn ? requests.at(-1) : undefined;
    if (step.kind === "command" && current?.session === session && current.commands.length < MAX_COMMANDS) {
      if (!step.text.startsWith("ccr ")) current.commands.push(truncate(oneLine(redact(step.text)), MAX_COMMAND_CHARS));
    }
    if (step.kind !== "prompt" && step.kind !== "rejection") continue;
    const { text: typed, sentiment } = detect(redact(step.text));
    const [at, text] = [new Date(step.timeMs).toISOString(), truncate(oneLine(typed), MAX_PROMPT_CHARS)];
    // A forked session begins with a copy of its parent's rows.
    const isNew = text.length >= MIN_PROMPT_CHARS && !requests.some((one) => one.at === at && one.text === text);
    const isCorrection = step.kind === "rejection" || sentiment === "correction";
    if (isNew) requests.push({ session, at, text, commands: [], isCorrection });
    isLatestTurn = isNew;
    if (requests.length > REFLECT_LIMITS.skillPrompts) requests.shift();
  }
  return requests;
}

import * as z from "zod/mini";
import { describeModelFailure } from "../agents/model-failure.js";
import { shortId, type Commit } from "../git/commits.js";
import type { Project } from "../git/project.js";
import { saveDistilled } from "../intent/save-distilled.js";
import { ForgottenList } from "../intent/store/forgotten.js";
import { askModel, type Usage } from "../model/ask.js";
import { fence } from "../model/fence.js";
import { chunks } from "../support/collections.js";
import { clearProgress, showProgress } from "../support/progress.js";
import { checkAnswer, DistillAnswer, SYSTEM_PROMPT, type CheckedAnswer } from "./answer.js";
import type { Digest } from "./digest.js";
import type { DistillPlan } from "./plan.js";

const DEADLINE_MS = 120_000;
const CALLS_AT_ONCE = 4;

export interface DistilledCommit extends Pick<CheckedAnswer, "dropped"> {
  /** Null for uncommitted work. */
  commit: Commit | null;
  /** How many edits the model was asked about, and how many of them got a reason. */
  edits: number;
  explained: number;
  /** Why the call failed. */
  error: string | null;
}

export interface DistillListener {
  /** Called once some reasons are saved, with the commits whose notes changed. */
  onSaved: (commits: string[]) => void;
  onUsage?: (usage: Usage) => void;
}

async function ask(project: Project, digest: Digest, { onUsage }: DistillListener): Promise<CheckedAnswer> {
  const answer = await askModel({
    model: project.config.distill_model,
    system: SYSTEM_PROMPT,
    prompt: fence("digest", digest.text),
    schema: z.toJSONSchema(DistillAnswer, { target: "draft-7" }),
    accept: (given) => DistillAnswer.parse(given),
    deadlineMs: DEADLINE_MS,
    attempts: 1,
    onUsage,
    warn: project.warn,
  });
  const forgotten = new ForgottenList(project.stateDir);
  return checkAnswer(answer, digest, {
    keepsRequests: project.config.keep_requests,
    isForgotten: (text) => forgotten.hasText(text),
  });
}

/** Makes the planned calls, a few at a time, and saves their reasons as they come. It stops once all of a round fail. */
export async function distillAll(
  project: Project,
  plan: DistillPlan,
  listener: DistillListener,
): Promise<DistilledCommit[]> {
  const results: DistilledCommit[] = [];
  for (const calls of chunks(plan.calls, CALLS_AT_ONCE)) {
    showProgress("Distilling commits", results.length, plan.calls.length);
    const answers = await Promise.allSettled(calls.map(({ digest }) => ask(project, digest, listener)));
    const reasons = answers.flatMap((answer) => (answer.status === "fulfilled" ? [...answer.value.reasons] : []));
    const revisions = reasons.map(([id, reason]) => ({ id, reason }));
    if (revisions.length > 0) listener.onSaved(await saveDistilled(project, revisions, plan.notedIn));
    for (const [index, { commit, digest }] of calls.entries()) {
      const answer = answers[index];
      const { reasons, dropped = [] } = answer?.status === "fulfilled" ? answer.value : {};
      const error = answer?.status === "rejected" ? describeModelFailure(answer.reason) : null;
      results.push({ commit, edits: digest.edits.flat().length, explained: reasons?.size ?? 0, dropped, error });
      if (error)
        project.warn(`No reasons were distilled for ${commit ? shortId(commit.id) : "the uncommitted work"}: ${error}`);
    }
    if (answers.every(({ status }) => status === "rejected")) break;
  }
  clearProgress();
  return results;
}

import { CcrError } from "../../support/errors.js";
import { truncate, oneLine, splitLines, escapeControls } from "../../support/text.js";
import { plainId } from "../store/find.js";
import type { ReviewLog } from "../store/log.js";
import { openQuestions, type Message, type Review, type Submission, type Thread } from "../store/review.js";
import { threadLines, wordsOf } from "./wording.js";

export type OpenQuestion = Message & { thread: string };

/** All but `answers` is frozen at Submit. */
export interface Feedback {
  review: string;
  version: number;
  submitted_at: string;
  summary: string;
  threads: Thread[];
  open_questions: OpenQuestion[];
  answers: { question: string; text: string }[];
}

function lastSubmission(review: Review): Submission {
  const submission = review.submissions.at(-1);
  if (submission) return submission;
  const why = review.status() === "closed" ? "was closed without submitting" : "has not been submitted yet";
  throw new CcrError("CONFLICT", `Review ${review.id} ${why}, so it has no feedback.`);
}

export function feedbackOf(review: Review): Feedback {
  const { version, at, summary, threads, answers } = lastSubmission(review);
  return {
    review: review.id,
    version,
    submitted_at: at,
    summary,
    threads,
    open_questions: threads.flatMap((thread) => openQuestions(thread).map((one) => ({ ...one, thread: thread.id }))),
    answers: [...answers].map(([question, text]) => ({ question, text })),
  };
}

/** `id` names an open question, or a thread that has just one. Returns the question's id. */
export function recordAnswer(log: ReviewLog, id: string, text: string): Promise<string> {
  return log.locked((review) => {
    const open = feedbackOf(review).open_questions;
    const [question, another] = open.filter((one) => [one.id, one.thread].includes(plainId(id)));
    if (!question || another) {
      const choices = open.length > 0 ? `They are ${open.map((one) => one.id).join(", ")}.` : "It has none.";
      throw new CcrError("NOT_FOUND", `"${truncate(id, 40)}" is not one of the review's open questions. ${choices}`);
    }
    log.append({ type: "answer", question: question.id, text });
    return question.id;
  });
}

function nextSteps({ summary, threads, open_questions, answers }: Feedback): string[] {
  if (threads.length === 0 && summary === "") return ["The user asked for no changes."];
  const unanswered = open_questions.some(({ id }) => !answers.some(({ question }) => question === id));
  return [
    unanswered &&
      "Before any edit, ask the user the open questions here, and record each answer: ccr live answer QUESTION 'what they said'",
    "Make the changes that the user asked for. Before each thread's edits run: ccr intent 'why' --beat 'title' --thread THREAD",
    threads.some(({ branch }) => branch !== null) && "Fix a thread that names a branch on that branch, then restack.",
    "When done, run ccr live start to show the user the next version.",
  ].filter((step) => step !== false);
}

/** `status` is the review's now: the steps are for an agent that may edit. */
export function feedbackLines(feedback: Feedback, status: string): string[] {
  const { review, version, summary, threads, open_questions, answers } = feedback;
  const questions = open_questions.map((asked) => {
    const answer = answers.find(({ question }) => question === asked.id);
    return escapeControls(
      `  ${asked.id} ${oneLine(wordsOf(asked))}${answer ? ` (answered: ${oneLine(answer.text)})` : ""}`,
    );
  });
  return [
    `Review ${review}, version ${version}, as submitted.`,
    ...(summary ? ["Summary:", ...splitLines(summary).map((line) => `  ${escapeControls(line)}`)] : []),
    ...threads.flatMap(threadLines),
    ...(questions.length > 0 ? ["Open questions:", ...questions] : []),
    ...(status === "submitted" ? nextSteps(feedback) : [`The review is now ${status}.`]),
  ];
}

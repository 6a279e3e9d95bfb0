// What hooks/ask-ahead.sh had git answer while this process was starting.
import { chunks } from "../support/collections.js";

export interface PrefetchedResult {
  status: number;
  stdout: Buffer;
}

const SEPARATOR = "\n\0\0";

const answers = new Map<string, PrefetchedResult>();
let answeredIn: string | undefined;

const questionOf = (args: string, input: string): string => `${args}\0${input}`;

/** An answer that is cut short, or tells of a fault, is dropped: the question is then put to git again. */
export function savePrefetched(root: string, stream: Buffer): void {
  answeredIn = root;
  const fields = stream.toString("latin1").split(SEPARATOR).slice(0, -1);
  if (fields.length % 4 !== 0) return;
  for (const [args = "", input = "", output = "", status = ""] of chunks(fields, 4)) {
    if (status === "0" || status === "1")
      answers.set(questionOf(args, input), { status: Number(status), stdout: Buffer.from(output, "latin1") });
  }
}

/** Each answer is given once, so a step that is tried again sees the repository as it is by then. */
export function takePrefetched(root: string, args: readonly string[], input = ""): PrefetchedResult | undefined {
  if (root !== answeredIn) return undefined;
  const question = questionOf(args.join(" "), input);
  const answer = answers.get(question);
  answers.delete(question);
  return answer;
}

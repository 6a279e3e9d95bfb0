import * as z from "zod/mini";
import { CcrError } from "../../support/errors.js";
import { checkJson } from "../../support/json.js";
import { redact } from "../../support/redact.js";
import { describeIssue } from "../../support/schema.js";
import { LIVE_LIMITS } from "../limits.js";
import type { MessageBody } from "../store/events.js";

const label = z.string().check(z.trim(), z.minLength(1), z.maxLength(LIVE_LIMITS.labelChars), z.overwrite(redact));
const text = z.string().check(z.maxLength(LIVE_LIMITS.textChars), z.overwrite(redact));

const OptionSchema = z
  .strictObject({
    label,
    description: z.prefault(text, ""),
    code: z.optional(text),
    language: z.optional(label),
    markdown: z.optional(text),
  })
  .check(z.refine(({ code, markdown }) => !(code && markdown), 'must have "code" or "markdown", not both'));

const hasValidCount = ({ length }: unknown[]): boolean => length >= 2 && length <= LIVE_LIMITS.options;
const AskSchema = z.strictObject({
  header: label,
  question: z.prefault(text, ""),
  options: z.array(OptionSchema).check(z.refine(hasValidCount, `must be 2 to ${LIVE_LIMITS.options}`)),
});

const SHAPE = '{"header","question","options":[{"label","description","code" or "markdown"}]}';

export function parseAsk(json: string): MessageBody & { kind: "ask" } {
  if (Buffer.byteLength(json) > LIVE_LIMITS.bodyBytes) {
    const limit = `${LIVE_LIMITS.bodyBytes / 1024} KiB`;
    throw new CcrError("TOO_LARGE", `The ask is larger than ${limit}. Shorten its previews.`);
  }
  const { value, fault } = checkJson(json, "typed");
  if (fault) throw new CcrError("USAGE", `The ask ${fault}. Its shape is ${SHAPE}.`);
  const { data, error } = AskSchema.safeParse(value);
  if (error) throw new CcrError("USAGE", `In the ask, ${describeIssue(error, "the whole")}. Its shape is ${SHAPE}.`);
  return { by: "agent", kind: "ask", text: data.question, header: data.header, options: data.options };
}

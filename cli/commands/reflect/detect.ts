import { detect as detectRule, type Detection } from "../../../lib/reflect/detect/detect.js";
import { REFLECT_LIMITS } from "../../../lib/reflect/limits.js";
import { CcrError } from "../../../lib/support/errors.js";
import { redact } from "../../../lib/support/redact.js";
import { isRecord, normalizeKey, parseJson } from "../../../lib/support/schema.js";
import { readStdin } from "../../../lib/support/stdin.js";
import { escapeControls, oneLine, pluralize, truncate } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";

const FORMAT_HINT = 'Each line must be a JSON object such as {"prompt":"never push to main"}.';
const MAX_WARNINGS = 10;

/** Returns the line's prompt, or an error that says what is wrong with the line. */
function parseLine(line: string, number: number): { prompt: string; error?: string } {
  const json = parseJson(line);
  const prompt =
    isRecord(json) && (json.prompt ?? Object.entries(json).find(([key]) => normalizeKey(key) === "prompt")?.[1]);
  if (typeof prompt === "string") return { prompt };
  const problem = json === undefined ? "is not valid JSON" : 'has no "prompt" with text';
  return { prompt: "", error: `Line ${number} ${problem}.` };
}

function detectionLine({ type, confidence, text }: Detection): string {
  const quote = escapeControls(truncate(oneLine(redact(text)), 100));
  return `${(type ?? "-").padEnd(10)} ${confidence.toFixed(2)}  ${quote}`;
}

export async function detect(_options: object, { print, warn }: Context): Promise<void> {
  if (process.stdin.isTTY) throw new CcrError("USAGE", `Pipe JSON Lines into it. ${FORMAT_HINT}`);
  const input = await readStdin(REFLECT_LIMITS.inputBytes, "Split it.");
  const lines = input.split(/\r\n?|\n/).map((line) => line.trim());
  const records = lines.flatMap((line, index) => (line === "" ? [] : parseLine(line, index + 1)));
  const errors = records.flatMap(({ error }) => error ?? []);
  if (errors[0] && errors.length === records.length) throw new CcrError("BAD_FILE", `${errors[0]} ${FORMAT_HINT}`);
  for (const error of errors.slice(0, MAX_WARNINGS)) warn(`${error} It counts as not reusable.`);
  if (errors.length > MAX_WARNINGS) warn(`${pluralize(errors.length, "line")} in all could not be read.`);
  // A bad line gets an answer too, so that the answers line up with the input.
  const detections = records.map(({ prompt, error }) => ({ ...detectRule(prompt), ...(error && { error }) }));
  const verdicts = detections.map(({ text, ...verdict }) => verdict);
  await print(verdicts, () => detections.map(detectionLine));
}

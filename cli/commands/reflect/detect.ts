import { detect } from "../../../lib/reflect/detect/detect.js";
import { REFLECT_LIMITS } from "../../../lib/reflect/limits.js";
import { CcrError } from "../../../lib/support/errors.js";
import { redact } from "../../../lib/support/redact.js";
import { isRecord, looseName, parseJson } from "../../../lib/support/schema.js";
import { readStdin } from "../../../lib/support/stdin.js";
import { truncate, pluralize, oneLine, escapeControls } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";

const SHAPE = 'Each line must be a JSON object such as {"prompt":"never push to main"}.';
const NAMED_ERRORS = 10;

function readInput(): Promise<string> {
  if (process.stdin.isTTY) throw new CcrError("USAGE", `Pipe JSON Lines into it. ${SHAPE}`);
  return readStdin(REFLECT_LIMITS.inputBytes, "Split it.");
}

/** The line's prompt, or what is wrong with it. */
function readLine(line: string, number: number): { prompt: string; error?: string } {
  const json = parseJson(line);
  const prompt =
    isRecord(json) && (json.prompt ?? Object.entries(json).find(([key]) => looseName(key) === "prompt")?.[1]);
  if (typeof prompt === "string") return { prompt };
  return {
    prompt: "",
    error: `Line ${number} ${json === undefined ? "is not valid JSON" : 'has no "prompt" with text'}.`,
  };
}

export async function detectPrompts(_options: object, { print, warn }: Context): Promise<void> {
  const lines = (await readInput()).split(/\r\n?|\n/).map((line) => line.trim());
  const records = lines.flatMap((line, index) => (line === "" ? [] : readLine(line, index + 1)));
  const errors = records.flatMap(({ error }) => error ?? []);
  if (errors[0] && errors.length === records.length) throw new CcrError("BAD_FILE", `${errors[0]} ${SHAPE}`);
  for (const error of errors.slice(0, NAMED_ERRORS)) warn(`${error} It counts as not reusable.`);
  if (errors.length > NAMED_ERRORS) warn(`${pluralize(errors.length, "line")} in all could not be read.`);
  // A bad line gets an answer too, so that the answers line up with the input.
  const detections = records.map(({ prompt, error }) => ({ ...detect(prompt), ...(error && { error }) }));
  await print(
    detections.map(({ text, ...verdict }) => verdict),
    () =>
      detections.map(
        ({ type, confidence, text }) =>
          `${(type ?? "-").padEnd(10)} ${confidence.toFixed(2)}  ${escapeControls(truncate(oneLine(redact(text)), 100))}`,
      ),
  );
}

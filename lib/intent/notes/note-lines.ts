import { hashId } from "../../support/hash.js";
import { LIMITS } from "../../support/limits.js";
import { isRecord, parseJson } from "../../support/schema.js";
import { printableJson, splitLines, truncate, withoutBom } from "../../support/text.js";

// A note as lines. One long reason for thousands of files would make a note that is too large to read.
// Such a note states the reason once, on a line of the kind `reason`, and its entries name that line and keep
// only the start of the text.

const PREVIEW_CHARS = 80;

/** One line of a note, with the text that it came from. */
export interface NoteLine {
  text: string;
  /** Null when the line is not a record. */
  record: Record<string, unknown> | null;
}

export function linesOf(note: string): NoteLine[] {
  const lines = splitLines(note)
    .map(withoutBom)
    .filter((text) => text.trim() !== "")
    .map((text) => {
      const json = parseJson(text);
      return { text, record: isRecord(json) && typeof json.kind === "string" ? json : null };
    });
  return withFullReasons(lines);
}

/** Undoes `shortened`, for the records of one note. */
function withFullReasons(lines: NoteLine[]): NoteLine[] {
  const reasons = new Map(
    lines.flatMap(({ record }) => (record?.kind === "reason" ? [[record.id, record] as const] : [])),
  );
  if (reasons.size === 0) return lines;
  return lines.flatMap((line) => {
    const { full_reason: id, ...entry } = line.record ?? {};
    const reason = reasons.get(id);
    if (!reason) return line.record?.kind === "reason" ? [] : [line];
    const record = {
      ...entry,
      intent: reason.intent,
      instead_of: reason.instead_of,
      triggered_by: reason.triggered_by,
    };
    return [{ text: printableJson(record), record }];
  });
}

function shortened(lines: readonly NoteLine[]): string[] {
  const stated = new Set<string>();
  return lines.flatMap(({ text, record }) => {
    if (record?.kind !== "entry" || typeof record.intent !== "string") return [text];
    const reason = { intent: record.intent, instead_of: record.instead_of, triggered_by: record.triggered_by };
    const id = hashId(JSON.stringify(reason));
    const preview = { intent: truncate(record.intent, PREVIEW_CHARS), instead_of: null, triggered_by: [] };
    const entry = printableJson({ ...record, ...preview, full_reason: id });
    if (stated.has(id)) return [entry];
    stated.add(id);
    return [printableJson({ v: record.v, kind: "reason", id, ...reason }), entry];
  });
}

/** A note's text within the size that readers accept. `rest` has the lines that do not fit even so, written out. */
export function fitNote(text: string): { note: string; rest: string } {
  const fits = (candidate: string): boolean => Buffer.byteLength(candidate) <= LIMITS.noteBytes;
  if (fits(text)) return { note: text, rest: "" };
  const lines = linesOf(text);
  const joined = (texts: readonly string[]): string => texts.map((line) => `${line}\n`).join("");
  let kept = lines.length;
  while (!fits(joined(shortened(lines.slice(0, kept))))) kept = Math.floor(kept * 0.8);
  return { note: joined(shortened(lines.slice(0, kept))), rest: joined(lines.slice(kept).map((line) => line.text)) };
}

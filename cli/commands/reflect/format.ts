import type { Colors } from "picocolors/types";
import { currentSession } from "../../../lib/agents/current.js";
import { REFLECT_LIMITS } from "../../../lib/reflect/limits.js";
import type { EditPreview, OfferEvidence, OfferPreview, RulePreview } from "../../../lib/reflect/preview.js";
import { escapeControls, oneLine, pluralize, truncate } from "../../../lib/support/text.js";
import { readableTime } from "../../../lib/support/time.js";

const SHOWN_EVIDENCE = 3;
const SOURCES: Record<string, string> = {
  rejection: "rejecting a tool call",
  live: "in live review",
  dismissal: "dismissing a finding",
  import: "imported",
};

/** Shortens a long list when an agent runs the command. `rest` then says how many were left out. */
export function limitForAgent<T>(list: readonly T[]): { shown: readonly T[]; rest: string[] } {
  const shown = currentSession() ? list.slice(0, REFLECT_LIMITS.listedForAgent) : list;
  const more = list.length - shown.length;
  return { shown, rest: more > 0 ? [`${more} more will be listed once these are dealt with.`] : [] };
}

export function dayOf(time: string): string {
  return readableTime(new Date(time)).slice(0, "YYYY-MM-DD".length);
}

function evidenceLines({ text, at, source, files, reasons, skill }: OfferEvidence, { dim }: Colors): string[] {
  const origin = [dayOf(at), SOURCES[source], skill && `after /${skill}`].filter(Boolean).join(", ");
  const why = reasons.length > 0 ? `, made because: ${truncate(oneLine(reasons.join("; ")), 200)}` : "";
  const quote = `  “${escapeControls(truncate(oneLine(text), 300))}” ${dim(`(${escapeControls(origin)})`)}`;
  if (files.length === 0) return [quote];
  return [quote, dim(escapeControls(`    about the edit of ${truncate(files.join(", "), 150)}${why}`))];
}

function formatRule({ file, line, text }: RulePreview): string {
  return escapeControls(`${file}:${line}: ${truncate(text, 300)}`);
}

export function diffLines({ file, diff }: EditPreview, { green, red, dim }: Colors): string[] {
  if (diff === "") return [`  ${escapeControls(file)} says so already.`];
  return diff.split("\n").map((line, index) => {
    const paint =
      index < 2 || line.startsWith("@") ? dim : line.startsWith("+") ? green : line.startsWith("-") ? red : String;
    return `  ${paint(escapeControls(line))}`;
  });
}

function relationLines({ repeats, contradicts, not_working, skill }: OfferPreview, { red, yellow }: Colors): string[] {
  const repetition = not_working ? `${red("Not working:")} you had to say it again despite` : yellow("Repeats");
  return [
    repeats && `  ${repetition} ${formatRule(repeats)}`,
    contradicts && `  ${red("Contradicts")} ${formatRule(contradicts)}`,
    skill && `  It followed /${escapeControls(skill)}, so it can go to the skill, to CLAUDE.md (root), or to both.`,
  ].flatMap((line) => line || []);
}

export function previewLines(preview: OfferPreview, colors: Colors): string[] {
  const { id, rule, name, times, in_other_projects, confidence, evidence, changes, cautions, problem } = preview;
  const facts = [
    `${rule ? "Said" : "Asked for"} ${times === 1 ? "once" : `${times} times`}`,
    ...(in_other_projects > 0 ? [`${in_other_projects} of them in other projects`] : []),
    ...(confidence === null ? [] : [`confidence ${confidence.toFixed(2)}`]),
  ];
  const unshown = evidence.length - SHOWN_EVIDENCE;
  return [
    `${colors.yellow(escapeControls(id))}  ${colors.bold(escapeControls(rule ?? `/${name}`))}`,
    `  ${facts.join(", ")}:`,
    ...evidence.slice(0, SHOWN_EVIDENCE).flatMap((one) => evidenceLines(one, colors)),
    ...(unshown > 0 ? [colors.dim(`  and ${pluralize(unshown, "more time")}`)] : []),
    ...relationLines(preview, colors),
    ...changes.flatMap((change) => diffLines(change, colors)),
    ...(changes.length === 0 && !problem ? ["  Accepting it changes no file, unless you reword or reroute it."] : []),
    ...cautions.map((caution) => `  ${colors.yellow("Note:")} ${escapeControls(caution)}`),
    ...(problem ? [`  ${colors.red("Cannot be written:")} ${escapeControls(problem)}`] : []),
  ];
}

export function acceptedLines(changes: readonly EditPreview[], cautions: readonly string[]): string[] {
  const lines = changes.map(({ file, diff }) => (diff ? `Wrote ${file}.` : `${file} says so already.`));
  if (changes.length === 0) lines.push("A rule says so already, so no file was changed.");
  return [...lines, ...cautions.map((caution) => `Note: ${caution}`)].map(escapeControls);
}

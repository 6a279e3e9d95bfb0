import type { ChangedFile } from "../change/change.js";
import { compareText } from "../support/collections.js";
import { idOf } from "../support/hash.js";
import { truncate, escapeControls } from "../support/text.js";
import type { Axis } from "./axes.js";
import type { Finding } from "./finding.js";
import { fenced, materialOf } from "./material.js";
import type { Plan } from "./plan.js";
import type { CheckResult } from "./review.js";
import type { Rule } from "./rules.js";
import { promptfuls } from "./select.js";
import { shippedText } from "./shipped.js";

const SUMMARY_CHARS = 60_000;

const joined = (...blocks: (string | null | false)[]): string => blocks.filter(Boolean).join("\n\n");

function opening({ instructions }: Plan): string | null {
  return instructions && `<REVIEW.md>\n${instructions.text}\n</REVIEW.md>`;
}

function rulesBlock(title: string, rules: readonly Rule[], paths: readonly string[]): string | false {
  const blocks = rules
    .filter(({ covers }) => paths.some(covers))
    .map(
      ({ file, scope, text }) =>
        `From ${escapeControls(file)}${scope ? `, for ${escapeControls(scope)}` : ""}:\n${fenced(text.trim(), "rules")}`,
    );
  return blocks.length > 0 && joined(`# ${title}`, ...blocks);
}

/** A model attends most to what it reads first and last, so each axis starts at another file. */
function inOrderFor(plan: Plan, axis: Axis, files: readonly ChangedFile[]): ChangedFile[] {
  const shuffled = files.toSorted((a, b) => compareText(idOf(a.path), idOf(b.path)));
  const turn = plan.axes.indexOf(axis);
  const start = turn % files.length;
  const [first, ...rest] = [...shuffled.slice(start), ...shuffled.slice(0, start)];
  const mixed = rest.sort((a, b) => compareText(idOf(a.path, axis.name), idOf(b.path, axis.name)));
  return first ? [first, ...mixed] : [];
}

export function reviewerPrompt(plan: Plan, axis: Axis, files: readonly ChangedFile[]): string {
  const paths = files.map(({ path }) => path);
  const isPart = plan.parts.length > 1;
  return joined(
    opening(plan),
    `# Task: review (${axis.name})`,
    axis.prompt,
    shippedText("reviewer"),
    shippedText("reading"),
    rulesBlock("The project's rules", plan.rules, paths),
    rulesBlock("What to look for in these kinds of file", plan.packs, paths),
    isPart ? "# One part of the change. Other calls review the rest, which you can open." : "# The change",
    materialOf(plan, inOrderFor(plan, axis, files)),
  );
}

/** `vote` counts from 1. It keeps each vote a call of its own. */
export function verifierPrompt(plan: Plan, finding: Finding, vote: number, isEarlier: boolean): string {
  const { file, line, side, severity, title, detail, quote, rule, observation } = finding;
  const paths = new Set([file, ...finding.also.map((place) => place.file)]);
  // The cause may be a change to what the finding's file uses.
  const causes = [
    ...plan.change.impact.filter((use) => use.file === file).map(({ declared_in }) => declared_in),
    ...plan.mentions.filter(({ files }) => files.includes(file)).map(({ declaredIn }) => declaredIn),
  ];
  const own = plan.files.filter(({ path }) => paths.has(path));
  // One prompt's worth, so that a file which names many changed things cannot outgrow it.
  const [related] = promptfuls([...own, ...plan.files.filter(({ path }) => !paths.has(path) && causes.includes(path))]);
  const claim = { title, severity, file, line, side, quote, detail, rule, observation };
  return joined(
    opening(plan),
    `# Task: verify (vote ${vote})`,
    shippedText("verifier"),
    shippedText("reading"),
    isEarlier && shippedText("verifier-again"),
    rulesBlock("The rules", [...plan.rules, ...plan.packs.filter((pack) => pack.file === rule?.file)], [file]),
    "# The finding",
    fenced(JSON.stringify(claim, null, 1)),
    "# The change",
    materialOf(plan, related ?? plan.parts[0] ?? [], paths),
  );
}

export function summaryPrompt(plan: Plan): string {
  const { files } = plan;
  const list = files
    .map(({ path, additions, deletions }) => `${escapeControls(path)} +${additions} -${deletions}`)
    .join("\n");
  const facts = truncate(`${list}\n\n${materialOf(plan, files)}`, SUMMARY_CHARS);
  return joined("# Task: summarise", shippedText("summary"), fenced(facts));
}

export function checksContext(checks: readonly CheckResult[]): string {
  const lines = checks
    .filter(({ status }) => status !== "skipped")
    .map(({ command, status, output }) => `$ ${command}\n${status}${output && `:\n${output}`}`);
  const note = "A failure is reported already. It may be older than the change, or the change may be its cause.";
  return lines.length > 0
    ? joined("# The project's checks, run after the change", note, fenced(lines.join("\n\n")))
    : "";
}

/** `settled` names what was dismissed or refuted before. */
export function reviewerContext(
  summary: string | null,
  checks: readonly CheckResult[],
  settled: readonly string[],
): string {
  return joined(
    summary && `# A summary of the whole change\n\n${fenced(summary)}`,
    checksContext(checks),
    settled.length > 0 && `# Settled already. Do not raise these again.\n\n${fenced(settled.join("\n"))}`,
  );
}

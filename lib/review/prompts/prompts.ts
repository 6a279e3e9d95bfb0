import type { ChangedFile } from "../../change/changed-file.js";
import { fence } from "../../model/fence.js";
import { compareText } from "../../support/collections.js";
import { hashId } from "../../support/hash.js";
import { escapeControls, truncate } from "../../support/text.js";
import type { Finding } from "../findings/finding.js";
import { readsPurpose, type Axis } from "../plan/axes.js";
import type { ReviewPlan } from "../plan/plan.js";
import type { ReviewRule } from "../plan/rules.js";
import { splitIntoParts } from "../plan/select-files.js";
import type { CheckResult } from "../review.js";
import { describeChange, describePurpose } from "./describe-change.js";
import { readPrompt } from "./read-prompt.js";

const SUMMARY_CHARS = 60_000;
const FIRST_FILES = 3;

/** The client puts a hash of a message's first characters before the system prompt, so all tasks start alike. */
const OPENING = "This is your step of the review.";

const joinBlocks = (...blocks: (string | null | false)[]): string => blocks.filter(Boolean).join("\n\n");

function instructionsBlock({ instructions }: ReviewPlan): string | null {
  return instructions && `<REVIEW.md>\n${instructions.text}\n</REVIEW.md>`;
}

function rulesBlock(title: string, rules: readonly ReviewRule[], paths: readonly string[]): string | false {
  const block = ({ file, scope, text }: ReviewRule): string =>
    `From ${escapeControls(file)}${scope ? `, for ${escapeControls(scope)}` : ""}:\n${fence("rules", text.trim())}`;
  const blocks = rules.filter(({ covers }) => paths.some(covers)).map(block);
  return blocks.length > 0 && joinBlocks(`# ${title}`, ...blocks);
}

/** A model attends most to what it reads first, so each axis is sent to other files first. */
function readingOrder(plan: ReviewPlan, axis: Axis, files: readonly ChangedFile[]): string | false {
  const paths = files.map(({ path }) => path).sort((a, b) => compareText(hashId(a), hashId(b)));
  const start = plan.axes.indexOf(axis) % paths.length;
  const first = [...paths.slice(start), ...paths.slice(0, start)].slice(0, FIRST_FILES).map(escapeControls);
  return (
    plan.axes.length > 1 &&
    paths.length > 1 &&
    `Read all of the change, these first:\n${fence("data", first.join("\n"))}`
  );
}

/** All that the reviewers of one part share. It is their system prompt, so that the prompt cache can serve it. */
export function reviewerSystem(plan: ReviewPlan, files: readonly ChangedFile[]): string {
  const paths = files.map(({ path }) => path);
  return joinBlocks(
    instructionsBlock(plan),
    readPrompt("system"),
    readPrompt("reviewer"),
    readPrompt("reading"),
    rulesBlock("The project's rules", plan.rules, paths),
    rulesBlock("What to look for in these kinds of file", plan.languageRules, paths),
    plan.parts.length > 1
      ? "# One part of the change. Other calls review the rest, which you can open."
      : "# The change",
    describeChange(plan, files),
  );
}

export function reviewerTask(plan: ReviewPlan, axis: Axis, files: readonly ChangedFile[]): string {
  const purpose = readsPurpose(axis.name) && describePurpose(plan);
  return joinBlocks(OPENING, `# Task: review (${axis.name})`, axis.prompt, purpose, readingOrder(plan, axis, files));
}

export function verifierSystem(plan: ReviewPlan): string {
  return joinBlocks(instructionsBlock(plan), readPrompt("system"), readPrompt("verifier"), readPrompt("reading"));
}

/** A finding as a verifier gets it. */
export interface NumberedFinding {
  number: number;
  finding: Finding;
  /** Whether an earlier review raised it. */
  isEarlier: boolean;
}

function findingRecord({ number, finding, isEarlier }: NumberedFinding): string {
  const { file, line, side, severity, title, detail, quote, rule, observation, replacement } = finding;
  const record = { finding: number, title, severity, file, line, quote, detail, rule, observation, replacement };
  const rare = { side: side === "old" ? side : null, earlier: isEarlier || null };
  return JSON.stringify({ ...record, ...rare }, (_, value: unknown) => value ?? undefined);
}

/** The diffs of the findings' files, and of the changed files that those use, since the cause may be there. */
function changeAround(plan: ReviewPlan, findings: readonly Finding[]): string {
  const paths = new Set(findings.flatMap((finding) => [finding, ...finding.also]).map(({ file }) => file));
  const causes = [
    ...plan.change.impact.filter(({ file }) => paths.has(file)).map(({ declared_in }) => declared_in),
    ...plan.mentions.filter(({ files }) => files.some((file) => paths.has(file))).map(({ declaredIn }) => declaredIn),
  ];
  const findingFiles = plan.files.filter(({ path }) => paths.has(path));
  const causeFiles = plan.files.filter(({ path }) => !paths.has(path) && causes.includes(path));
  // Only the first part is used, so that a file which uses many changed symbols cannot overflow the prompt.
  const [related] = splitIntoParts([...findingFiles, ...causeFiles]);
  return describeChange(plan, related ?? plan.parts[0] ?? [], paths);
}

/** `vote` counts from 1. `others` are judged by other calls, and are listed so that a repeat can be named. */
export function verifierTask(
  plan: ReviewPlan,
  batch: readonly NumberedFinding[],
  vote: number,
  others: readonly NumberedFinding[] = [],
): string {
  const findings = batch.map(({ finding }) => finding);
  const cited = [...plan.rules, ...plan.languageRules].filter(({ file }) =>
    findings.some(({ rule }) => rule?.file === file),
  );
  const otherLines = others.map(({ number, finding }) =>
    escapeControls(`${number}. ${finding.file}:${finding.line} ${finding.title}`),
  );
  return joinBlocks(
    OPENING,
    `# Task: verify (vote ${vote})`,
    batch.some(({ isEarlier }) => isEarlier) && readPrompt("verifier-again"),
    rulesBlock(
      "The rules that are cited",
      cited,
      findings.map(({ file }) => file),
    ),
    "# The findings",
    fence("data", batch.map(findingRecord).join("\n")),
    others.length > 0 &&
      `# Findings that others judge. They are here only for \`same_as\`.\n\n${fence("data", otherLines.join("\n"))}`,
    findings.some(({ axes }) => axes.some(readsPurpose)) && describePurpose(plan),
    "# The change",
    changeAround(plan, findings),
  );
}

export function summaryPrompt(plan: ReviewPlan): string {
  const list = plan.files.map((file) => `${escapeControls(file.path)} +${file.additions} -${file.deletions}`);
  const facts = truncate(`${list.join("\n")}\n\n${describeChange(plan, plan.files)}`, SUMMARY_CHARS);
  return joinBlocks("# Task: summarise", readPrompt("summary"), fence("data", facts));
}

export function checksContext(checks: readonly CheckResult[]): string {
  const lines = checks
    .filter(({ status }) => status !== "skipped")
    .map(({ command, status, output }) => `$ ${command}\n${status}${output && `:\n${output}`}`);
  const note = "A failure is reported already. It may be older than the change, or the change may be its cause.";
  if (lines.length === 0) return "";
  return joinBlocks("# The project's checks, run after the change", note, fence("data", lines.join("\n\n")));
}

/** `suppressed` lists the findings that were dismissed or refuted before. */
export function reviewerContext(
  summary: string | null,
  checks: readonly CheckResult[],
  suppressed: readonly string[],
): string {
  return joinBlocks(
    summary && `# A summary of the whole change\n\n${fence("data", summary)}`,
    checksContext(checks),
    suppressed.length > 0 && `# Settled already. Do not raise these again.\n\n${fence("data", suppressed.join("\n"))}`,
  );
}

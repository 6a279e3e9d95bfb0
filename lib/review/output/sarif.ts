import { version } from "../../../package.json";
import { unique } from "../../support/collections.js";
import { splitLines } from "../../support/text.js";
import type { Finding, Place, Severity } from "../findings/finding.js";
import type { Review } from "../review.js";
import { detailRows, failureLines } from "./wording.js";

const LEVELS: Record<Severity, string> = {
  CRITICAL: "error",
  IMPORTANT: "warning",
  DEBT: "note",
  SUGGESTED: "note",
  QUESTION: "note",
};

/** Escapes a SARIF message, in which braces mark a placeholder and brackets a link. */
function sarifMessage(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, "$&$&").replace(/[[\]]/g, "\\$&") };
}

/** GitHub requires a region with columns. `quote` has the lines of that place, where they are known. */
function locationOf({ file, line, end_line, side, quote = "" }: Place & { quote?: string }): object {
  const artifactLocation = { uri: file.split("/").map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" };
  // Removed lines are not in the current file, so their finding stands at its top, and its message says where they were.
  const [startLine, endLine] = side === "new" ? [Math.max(line, 1), Math.max(end_line, 1)] : [1, 1];
  const endColumn = (side === "new" ? (splitLines(quote).at(-1)?.length ?? 0) : 0) + 1;
  return { physicalLocation: { artifactLocation, region: { startLine, startColumn: 1, endLine, endColumn } } };
}

function resultOf(finding: Finding): object {
  const { id, severity, title, detail, axes, score, also, side, line } = finding;
  const notes = detailRows(finding).map(({ label, text }) => `${label}: ${text}`);
  const removed = side === "old" && `This is about code that was removed, from line ${line} on.`;
  return {
    ruleId: axes[0],
    kind: "fail",
    level: LEVELS[severity],
    message: sarifMessage([title, removed, detail, ...notes].filter(Boolean).join("\n\n")),
    locations: [locationOf(finding)],
    ...(also.length > 0 && { relatedLocations: also.map((place, index) => ({ id: index, ...locationOf(place) })) }),
    // GitHub tells alerts apart only by the first.
    partialFingerprints: { primaryLocationLineHash: `${id}:1`, "ccrFinding/v1": id },
    properties: { severity, standing: "reported", score, axes },
  };
}

function ruleOf(axis: string): object {
  return {
    id: axis,
    shortDescription: sarifMessage(`Findings of ccr's ${axis} axis`),
    fullDescription: sarifMessage(`A fault that ccr review found on its ${axis} axis, and checked against the code.`),
    help: sarifMessage(
      "The message says what is wrong and how to fix it. If it is not a fault, run ccr review dismiss.",
    ),
  };
}

/** SARIF 2.1.0, with a rule for each axis. GitHub makes an alert of every result, so only reported findings are results. */
export function reviewSarif(review: Review): object {
  const { findings, partial, verdict, tally } = review;
  const rules = unique(findings.flatMap(({ axes }) => axes.slice(0, 1))).map(ruleOf);
  const notifications = failureLines(review).map((line) => ({ level: "error", message: sarifMessage(line) }));
  const run = {
    tool: { driver: { name: "ccr", version, rules } },
    invocations: [{ executionSuccessful: !partial, endTimeUtc: review.at, toolExecutionNotifications: notifications }],
    results: findings.map(resultOf),
    properties: { verdict, tally },
  };
  return { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
}

import { version } from "../../../package.json";
import { unique } from "../../support/collections.js";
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

/** A removed line is not in the current file, so its location has no region. */
function locationOf({ file, line, end_line, side }: Place): object {
  const artifactLocation = { uri: file.split("/").map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" };
  const region = side === "new" && { region: { startLine: line, endLine: end_line } };
  return { physicalLocation: { artifactLocation, ...region } };
}

function resultOf(finding: Finding, standing: "reported" | "unverified" | "appendix"): object {
  const { id, severity, title, detail, axes, score, also } = finding;
  const notes = detailRows(finding).map(({ label, text }) => `${label}: ${text}`);
  return {
    ruleId: axes[0],
    ...(standing === "reported" ? { kind: "fail", level: LEVELS[severity] } : { kind: "review", level: "none" }),
    message: sarifMessage([title, detail, ...notes].filter(Boolean).join("\n\n")),
    locations: [locationOf(finding)],
    ...(also.length > 0 && { relatedLocations: also.map((place, index) => ({ id: index, ...locationOf(place) })) }),
    partialFingerprints: { "ccrFinding/v1": id },
    properties: { severity, standing, score, axes },
  };
}

/** SARIF 2.1.0, with a rule for each axis. */
export function reviewSarif(review: Review): object {
  const { findings, unverified, appendix, partial, verdict, tally } = review;
  const axes = unique([...findings, ...unverified, ...appendix].flatMap((finding) => finding.axes.slice(0, 1)));
  const rules = axes.map((id) => ({ id, shortDescription: sarifMessage(`Findings of ccr's ${id} axis`) }));
  const notifications = failureLines(review).map((line) => ({ level: "error", message: sarifMessage(line) }));
  const run = {
    tool: { driver: { name: "ccr", version, rules } },
    invocations: [{ executionSuccessful: !partial, endTimeUtc: review.at, toolExecutionNotifications: notifications }],
    results: [
      ...findings.map((finding) => resultOf(finding, "reported")),
      ...unverified.map((finding) => resultOf(finding, "unverified")),
      ...appendix.map((finding) => resultOf(finding, "appendix")),
    ],
    properties: { verdict, tally },
  };
  return { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
}

import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ChangedFile } from "../../change/change.js";
import { groupBy } from "../../support/collections.js";
import { truncate } from "../../support/text.js";
import { ownFinding, type Finding, type Severity } from "../finding.js";
import type { CheckResult } from "../review.js";
import type { Check } from "./plan.js";

export const CHECKS = "checks";

const KINDS: Record<CheckResult["kind"], { severity: Severity; title: string }> = {
  typecheck: { severity: "CRITICAL", title: "The type check fails" },
  test: { severity: "CRITICAL", title: "The tests fail" },
  lint: { severity: "DEBT", title: "The linter fails" },
};

/** As in a.ts:3, a.ts(3,1), A.java:[3,1] or "a.py", line 3. */
const PLACE = /([\w@./-]{1,300})(?::\[?|\(|", line )(\d{1,7})/g;

const UNKNOWN_BEFORE =
  "Only the work tree was checked, so the cause may be older than the change, or an edit outside it.";

/** The first line of a changed file that the output names. A JVM's stack trace and go test give no folder. */
function placeIn(
  { output, folder }: CheckResult,
  files: readonly ChangedFile[],
): Pick<Finding, "file" | "line"> | null {
  const present = files.filter(({ status }) => status !== "deleted");
  for (const [, name = "", line] of output.matchAll(PLACE)) {
    const file =
      present.find(({ path }) => posix.join(folder, name) === path || name.endsWith(`/${path}`)) ??
      present.find(({ path }) => /^\w+(\.java|\.kt|_test\.go)$/.test(name) && path.endsWith(`/${name}`));
    if (file) return { file: file.path, line: Math.max(Number(line), 1) };
  }
  return null;
}

function endingOf({ command, folder, exit_code }: CheckResult): string {
  const ending = exit_code === null ? "was killed" : `exited ${exit_code}`;
  return `\`${truncate(command, 200)}\` ${ending}${folder === "." ? "" : ` in ${folder}`}.`;
}

/**
 * A finding for each check that failed. `results` are in the order of `checks`. Code that does not compile fails all
 * its checks, so those that name the type check's line are part of its finding.
 */
export function checkFindings(
  checks: readonly Check[],
  results: readonly CheckResult[],
  files: readonly ChangedFile[],
): Finding[] {
  const failed = checks.flatMap(({ marker }, index) => {
    const result = results[index];
    return result?.status === "failed" ? [{ marker, result, place: placeIn(result, files) }] : [];
  });
  const compileErrors = failed.filter(({ result }) => result.kind === "typecheck");
  const byCause = groupBy(
    failed,
    (one) => compileErrors.find(({ place }) => place && isDeepStrictEqual(place, one.place)) ?? one,
  );
  return [...byCause].map(([{ marker, result, place }, alike]) =>
    ownFinding(CHECKS, place?.file ?? marker, place?.line ?? 1, {
      ...KINDS[result.kind],
      detail: [
        ...alike.map((one) => endingOf(one.result)),
        place ? "The output is under Checks." : "The output, under Checks, names no line of a changed file.",
        UNKNOWN_BEFORE,
      ].join(" "),
      cause: `${result.kind} ${marker}`,
      quote: "",
    }),
  );
}

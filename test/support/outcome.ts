/** Tells the runner that a suite cannot run on this machine, and why. */
export function skipSuite(name, missing) {
  console.log(`SKIP ${name} (needs ${missing})`);
}

/** Counts from the output of one uvu file. uvu exits 0 when a file runs nothing; here that is a failure. */
export function readOutcome(stdout, exitedCleanly, skipsFail) {
  const figure = (label) => Number(new RegExp(`^ +${label}: +(\\d+)`, "m").exec(stdout)?.[1] ?? 0);
  const skips = [...stdout.matchAll(/^SKIP (.+)$/gm)].map((match) => match[1]);
  if (figure("Skipped") > 0) skips.push(`${figure("Skipped")} marked with test.skip or passed over by test.only`);
  const passed = figure("Passed");
  const broken = !exitedCleanly || (passed === 0 && skips.length === 0) || (skipsFail && skips.length > 0);
  return { passed, failed: Math.max(figure("Total") - passed, broken ? 1 : 0), skips };
}

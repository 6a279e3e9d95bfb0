// Prints each waiting time as a ratio to `node -e 0`, for the installed tarball. Arguments narrow the cases by substring.
import { installPackage } from "../support/packed.js";
import { Sandbox } from "../support/sandbox.js";
import { CASES } from "./cases.js";
import { ratio } from "./measure.js";
import { REPORT_CASES } from "./report-cases.js";

async function main(filters) {
  const { bin } = installPackage();
  console.log(`${"".padEnd(44)}  ratio  budget  node -e 0`);
  for (const { name, budget, rounds = 21, prepare } of [...CASES, ...REPORT_CASES]) {
    if (filters.length > 0 && !filters.some((part) => name.includes(part))) continue;
    const sandbox = Sandbox.create({ bin });
    const result = await ratio(sandbox, rounds, await prepare(sandbox));
    sandbox.dispose();
    const over = budget !== undefined && result.ratio > budget;
    if (over) process.exitCode = 1;
    const figures = [
      result.ratio.toFixed(2).padStart(6),
      String(budget ?? "").padStart(7),
      `${result.unit.toFixed(0)} ms`.padStart(10),
    ];
    console.log(`${name.padEnd(44)} ${figures.join(" ")}${over ? "  OVER" : ""}`);
  }
}

main(process.argv.slice(2));

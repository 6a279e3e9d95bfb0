// run-file.ts BIN FILE [FILTER…]: measures the cases of one file with the ccr in BIN. It exits 1 if one is over budget.
//
// Each *-cases.ts exports CASES. A case's `prepare(sandbox)` returns one of:
//   a function         that takes one sample in milliseconds, which is compared with `node -e 0`
//   { sample, against, peak, dispose }   where all but `sample` are optional: `against` samples what it is compared
//                      with, and `peak` gives the megabytes to print. Without it, they are the most of any program that the sample timed.
import { createRequire } from "node:module";
import { Sandbox } from "../support/sandbox.js";
import { peakOf, ratio } from "./measure.js";
import { printRow } from "./table.js";

async function measure(bin, { rounds = 21, prepare }) {
  const sandbox = Sandbox.create({ bin });
  const prepared = await prepare(sandbox);
  const { sample, against, peak, dispose } = typeof prepared === "function" ? { sample: prepared } : prepared;
  try {
    const result = await ratio(sandbox, rounds, sample, against);
    return { ...result, megabytes: await (peak ? peak() : peakOf(() => sample(rounds + 1))) };
  } finally {
    await dispose?.();
    sandbox.dispose();
  }
}

async function main([bin, file, ...filters]) {
  for (const one of createRequire(__filename)(`./${file}`).CASES) {
    const { name, budget = Infinity, megabytes: cap = Infinity } = one;
    if (filters.length > 0 && !filters.some((part) => name.includes(part))) continue;
    const { ratio, unit, megabytes } = await measure(bin, one);
    const over = ratio > budget || megabytes > cap;
    if (over) process.exitCode = 1;
    printRow(
      name,
      ratio.toFixed(2),
      one.budget ?? "",
      unit.toFixed(0),
      megabytes?.toFixed(0) ?? "",
      over ? "OVER" : "",
    );
  }
}

main(process.argv.slice(2));

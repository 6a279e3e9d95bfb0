// Prints each figure of docs/reference/performance.md for the installed tarball. Arguments narrow the cases by substring.
//
// Each *-cases.ts exports CASES. A case's `prepare(sandbox)` returns one of:
//   a function         that takes one sample in milliseconds, which is compared with `node -e 0`
//   { sample, against, peak, dispose }   where all but `sample` are optional: `against` samples what it is compared
//                      with, and `peak` gives the megabytes to print. Without it, they are the most of any program that the sample timed.
import { readdirSync } from "node:fs";
import { installPackage } from "../support/packed.js";
import { Sandbox } from "../support/sandbox.js";
import { peakOf, ratio } from "./measure.js";

const row = (name, ...cells) => console.log(name.padEnd(64), ...cells.map((cell) => String(cell).padStart(9)));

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

async function main(filters) {
  const files = readdirSync(__dirname).filter((file) => file.endsWith("-cases.ts"));
  const cases = (await Promise.all(files.map((file) => import(`./${file}`)))).flatMap(({ CASES }) => CASES);
  const { bin } = installPackage();
  row("", "ratio", "budget", "unit, ms", "peak, MB");
  for (const one of cases) {
    const { name, budget = Infinity, megabytes: cap = Infinity } = one;
    if (filters.length > 0 && !filters.some((part) => name.includes(part))) continue;
    const { ratio, unit, megabytes } = await measure(bin, one);
    const over = ratio > budget || megabytes > cap;
    if (over) process.exitCode = 1;
    row(name, ratio.toFixed(2), one.budget ?? "", unit.toFixed(0), megabytes?.toFixed(0) ?? "", over ? "OVER" : "");
  }
}

main(process.argv.slice(2));

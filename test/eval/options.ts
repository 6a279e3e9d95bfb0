import { resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { SEVERITIES, type Severity } from "../../lib/review/findings/finding.js";
import { CcrError } from "../../lib/support/errors.js";
import { readUserText } from "../../lib/support/files.js";
import { configText, mergeConfig } from "../../lib/config/config.js";
import type { Bar } from "./score.js";
import { ARMS, type Arm, type Setup } from "./trial.js";

export interface Options {
  filters: string[];
  runs: number;
  arms: readonly Arm[];
  jobs: number;
  out: string;
  setup: Setup;
  bar: Bar;
  yes?: boolean;
  json?: boolean;
  list?: boolean;
  prove?: boolean;
  score?: boolean;
}

const MAX_RUNS = 100;
const MAX_JOBS = 8;

function upTo(max: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${max}.`);
  };
}

/** `npm run` moves to the package's root, but a path is meant from where it was typed. */
function typedPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? ".", path);
}

/** ccr would only warn of a bad setting, and every review would then measure the default. */
function readConfig(path: string): string {
  const text = readUserText(path);
  if (text === null) throw new CcrError("NOT_FOUND", `There is no settings file at ${path}.`);
  const refuse = (message: string): never => {
    throw new CcrError("BAD_FILE", message);
  };
  mergeConfig([configText(path, text, false, refuse)], refuse);
  return text;
}

export function parseOptions(): Options {
  const tiers = SEVERITIES.map((severity) => severity.toLowerCase());
  const command = new Command("npm run eval --")
    .description("Measure ccr review on cases with known answers, using your Claude Code login.")
    .argument("[cases...]", "only cases of this kind, or with this in their name")
    .option("--runs <n>", "how often to review each case (default: 3)", upTo(MAX_RUNS))
    .addOption(new Option("--reasons <which>", "only with the recorded reasons, or only without").choices(ARMS))
    .option("--jobs <n>", "how many reviews run at once", upTo(MAX_JOBS), 1)
    .option("--out <folder>", "where reviews are saved (default: .eval)", typedPath)
    .option("--config <file>", "a .claude/reviewer.json for every case", typedPath)
    .option("--axes <a,b>", "only these axes of ccr review")
    .addOption(new Option("--severity <tier>", "the lowest tier that counts").choices(tiers).default("important"))
    .option("--unverified", "count unverified findings too")
    .option("--yes", "start without asking")
    .option("--json", "print one JSON document")
    .addOption(new Option("--score", "score the saved reviews, and run none").conflicts(["list", "prove"]))
    .addOption(new Option("--list", "name the cases").conflicts("prove"))
    .option("--prove", "check each case's answer by running its code")
    .addHelpText("after", "\nExample:\n  npm run eval -- python --runs 1")
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .parse();
  const { runs, reasons, jobs, out, config, axes, severity, unverified, ...switches } = command.opts();
  if (axes?.trim().toLowerCase() === "intent" && reasons !== "with" && !switches.score) {
    throw new CcrError("USAGE", "The intent axis cannot run without reasons. Add --reasons with, or another axis.");
  }
  return {
    ...switches,
    filters: command.args,
    runs: runs ?? (switches.score ? MAX_RUNS : 3),
    arms: reasons ? [reasons] : ARMS,
    jobs,
    out: out ?? resolve(".eval"),
    setup: { config: config ? readConfig(config) : null, flags: axes === undefined ? [] : [`--axes=${axes}`] },
    bar: { severity: severity.toUpperCase() as Severity, unverified: unverified === true },
  };
}

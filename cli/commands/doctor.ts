import { projectAt } from "../../lib/git/project.js";
import { runChecks, type DoctorCheck } from "../../lib/setup/doctor.js";
import { clearLog, recentLog } from "../../lib/state/log.js";
import { escapeControls } from "../../lib/support/text.js";
import type { Context } from "../context.js";

const SHOWN_FAULTS = 10;

export async function doctor({ fix = false }: { fix?: boolean }, context: Context): Promise<number> {
  const configWarnings: string[] = [];
  const project = projectAt({ cwd: context.cwd, warn: (message) => configWarnings.push(message) });
  const config = configWarnings.map((detail): DoctorCheck => ({
    name: "Config",
    status: "problem",
    detail,
    fix: "Correct that setting, or remove it.",
  }));
  const checks = [...(await runChecks({ ...project, warn: context.warn }, fix)), ...config];
  const healthy = checks.every(({ status }) => status !== "problem");
  const log = recentLog(project.stateDir).slice(-SHOWN_FAULTS);
  if (fix && healthy) clearLog(project.stateDir);

  const { green, yellow, red } = context.colors;
  const marks = { ok: green("ok     "), warning: yellow("warning"), problem: red("problem") };
  await context.print({ ok: healthy, checks, log }, () => [
    ...checks.flatMap(({ name, status, detail, fix: advice }) => [
      `${marks[status]} ${name}: ${escapeControls(detail)}`,
      ...(advice?.split("\n").map((line) => `        ${escapeControls(line)}`) ?? []),
    ]),
    ...(log.length > 0
      ? ["", "Faults in hooks during the last week:", ...log.map((line) => `  ${escapeControls(line)}`)]
      : []),
  ]);
  return healthy ? 0 : 1;
}

import { resolve } from "node:path";
import { buildChange } from "../../lib/change/build.js";
import { resolveTarget, UNCOMMITTED } from "../../lib/change/target.js";
import { projectAt } from "../../lib/git/project.js";
import { readRecord } from "../../lib/intent/sync.js";
import { writeReport } from "../../lib/report/write.js";
import { openInBrowser } from "../../lib/support/background.js";
import type { Level } from "../../lib/support/levels.js";
import { count, visible } from "../../lib/support/text.js";
import type { Context } from "../context.js";

interface ReportOptions {
  target?: string;
  deep?: boolean;
  level?: Level;
  out?: string;
  open?: boolean;
}

export async function report(options: ReportOptions, context: Context): Promise<void> {
  const project = projectAt(context);
  const { store } = await readRecord(project);
  const change = await buildChange(
    project,
    store,
    resolveTarget(project, options.target ?? UNCOMMITTED),
    context.warnings,
  );
  if (change.files.length === 0 && change.target.head === null) {
    return context.print({ ...change, report: null }, () => [
      "No changes detected in this session — nothing to review.",
    ]);
  }
  const depth = {
    mode: options.deep ? "deep" : "quick",
    level: options.level ?? project.config.default_level,
  } as const;
  const path = writeReport(project, change, depth, options.out && resolve(context.cwd, options.out));
  if (options.open) openInBrowser(path, context.warn);
  await context.print({ ...change, warnings: context.warnings, report: path }, () => [
    `Review generated in ${depth.mode} mode.`,
    `${count(change.files.length, "file")} changed.`,
    `Report written to: ${visible(path)}`,
  ]);
}

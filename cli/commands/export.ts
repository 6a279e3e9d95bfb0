import { resolve } from "node:path";
import { traceRecords } from "../../lib/change/agent-trace.js";
import { resolveTarget } from "../../lib/change/target.js";
import { requireRepo } from "../../lib/git/locate.js";
import { projectAt } from "../../lib/git/project.js";
import { includingLocal } from "../../lib/intent/share/shareable.js";
import { sync } from "../../lib/intent/sync.js";
import { saveOutput } from "../../lib/report/write.js";
import { escapeControls, pluralize, printableJson } from "../../lib/support/text.js";
import type { Context } from "../context.js";

async function exportTrace(
  { target, out, includeLocal }: { target?: string; out?: string; includeLocal?: boolean },
  context: Context,
): Promise<void> {
  const project = includingLocal(projectAt(context), { includeLocal });
  const repo = requireRepo(project, "ccr export");
  const { store, sessions } = await sync(project);
  const records = traceRecords(
    project,
    store,
    repo,
    target ? resolveTarget(project, target, sessions).commits : undefined,
  );
  const lines = records.map((record) => printableJson(record));
  const path = out && resolve(context.cwd, out);
  if (path) saveOutput(path, lines.map((line) => `${line}\n`).join(""));
  await context.print(records, () =>
    path ? [`Wrote ${pluralize(records.length, "record")} to ${escapeControls(path)}.`] : lines,
  );
}

export { exportTrace as export };

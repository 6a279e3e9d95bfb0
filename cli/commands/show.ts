import { buildChange } from "../../lib/change/build.js";
import { resolveTarget, UNCOMMITTED } from "../../lib/change/target.js";
import { projectAt } from "../../lib/git/project.js";
import { readRecord } from "../../lib/intent/sync.js";
import { renderTerminal } from "../../lib/view/terminal.js";
import type { Context } from "../context.js";

export async function show({ target }: { target?: string }, context: Context): Promise<void> {
  const project = projectAt(context);
  const { store } = await readRecord(project);
  const resolved = resolveTarget(project, target ?? (project.repo ? "HEAD" : UNCOMMITTED));
  const change = await buildChange(project, store, resolved, context.warnings);
  await context.print(change, () => renderTerminal(change, context.colors), { paged: true });
}

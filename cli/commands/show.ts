import { loadChange } from "../../lib/change/load.js";
import { projectAt } from "../../lib/git/project.js";
import { renderTerminal } from "../../lib/view/terminal.js";
import type { Context } from "../context.js";

export async function show({ target }: { target?: string }, context: Context): Promise<void> {
  const project = projectAt(context);
  const { change } = await loadChange(project, target ?? (project.repo ? "HEAD" : undefined), context.warnings);
  await context.print(change, () => renderTerminal(change, context.colors), { paged: true });
}

import { projectAt } from "../../lib/git/project.js";
import { renderTerminal } from "../../lib/view/terminal.js";
import type { Context } from "../context.js";
import { loadTarget } from "./load-target.js";

export async function show({ target }: { target?: string }, context: Context): Promise<void> {
  const project = projectAt(context);
  const { change } = await loadTarget(project, target ?? (project.repo ? "HEAD" : undefined));
  await context.print(change, () => renderTerminal(change, context.colors), { paged: true });
}

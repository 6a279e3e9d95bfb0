import { resolve } from "node:path";
import { projectAt } from "../../../lib/git/project.js";
import { importLearnings, learningsFile } from "../../../lib/reflect/queue/import.js";
import { pluralize } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";

async function importQueue({ file }: { file?: string }, context: Context): Promise<void> {
  const project = projectAt(context);
  const result = await importLearnings(project, file ? resolve(context.cwd, file) : learningsFile());
  const details: [number, string][] = [
    [result.for_other_projects, "for other projects (ccr reflect queue --all)"],
    [result.known, "imported before"],
    [result.decayed, "older than their decay_days"],
    [result.left_out, "left out: unreadable, twice in the file, or past the queue's cap"],
  ];
  await context.print(result, () => [
    `Imported ${pluralize(result.imported, "item")}. The file is unchanged.`,
    ...details.filter(([amount]) => amount > 0).map(([amount, what]) => `  ${amount} ${what}`),
  ]);
}

export { importQueue as import };

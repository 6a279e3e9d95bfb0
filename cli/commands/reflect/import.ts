import { resolve } from "node:path";
import { projectAt } from "../../../lib/git/project.js";
import { changeQueue } from "../../../lib/reflect/queue/change.js";
import { learningsFile, readLearnings } from "../../../lib/reflect/queue/import.js";
import { freshness } from "../../../lib/reflect/queue/item.js";
import { projectKey } from "../../../lib/reflect/state.js";
import { pluralize } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";

async function importQueue({ file }: { file?: string }, context: Context): Promise<void> {
  const project = projectAt(context);
  const { items, unreadable } = readLearnings(project, file ? resolve(context.cwd, file) : learningsFile());
  const current = items.filter((item) => freshness(item) > 0);
  const { added, known } = await changeQueue(project, (queue) => {
    queue.warnAboutUnreadableLines(project.warn);
    const known = current.filter(({ id }) => queue.hasSeen(id)).length;
    return { added: queue.add(current), known };
  });
  const result = {
    imported: added.length,
    for_other_projects: added.filter((item) => item.project !== projectKey(project)).length,
    known,
    decayed: items.length - current.length,
    left_out: unreadable + current.length - known - added.length,
  };
  const details: [number, string][] = [
    [result.for_other_projects, "for other projects (ccr reflect queue --all)"],
    [result.known, "imported before"],
    [result.decayed, "older than their decay_days"],
    [result.left_out, "left out: unreadable, twice in the file, or past the queue's cap"],
  ];
  await context.print(result, () => [
    `Imported ${pluralize(added.length, "item")}. The file is unchanged.`,
    ...details.filter(([amount]) => amount > 0).map(([amount, what]) => `  ${amount} ${what}`),
  ]);
}

export { importQueue as import };

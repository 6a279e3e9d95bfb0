// Agents in many work trees of one repository.
import { readdirSync } from "node:fs";
import { isPlaceholder } from "../../lib/report/folder.js";
import { range } from "../../lib/support/collections.js";
import { lines } from "../support/sandbox.js";
import { block, notedIn } from "../support/work.js";
import { repoWith, sources } from "./commits.js";
import { timed } from "./measure.js";

const TREES = 20;

/** The time until the last commit returns. It fails unless each has its note by then, and gets exactly one report. */
function commitsAtOnce(sandbox) {
  const repo = repoWith(sandbox.at("repo"), sources(10), { init: true });
  const trees = range(0, TREES).map(
    (index) => (repo.git("worktree", "add", `../tree${index}`), repo.at(`../tree${index}`)),
  );
  const agents = trees.map((tree) => tree.agent());

  const sample = async (round) => {
    const names = trees.map((_, index) => `tree${index}round${round}`);
    names.forEach((name, index) => {
      const tool_input = { command: `ccr intent 'Why ${name}'` };
      agents[index].send("PreToolUse", { tool_name: "Bash", tool_use_id: name, tool_input });
      agents[index].write(`${name}.js`, lines(...block(name)));
      trees[index].git("add", "--all");
    });
    const elapsed = timed(repo, "sh", ["-c", 'for tree in ../tree*; do git -C "$tree" commit -qm Work & done; wait']);
    const notes = trees.filter((tree, index) => notedIn(tree, "HEAD")[0] === names[index]).length;

    await repo.jobsDone();
    const reports = trees.filter((tree, index) => {
      const ending = `-${tree.git("rev-parse", "HEAD").slice(0, 7)}-review.html`;
      const pages = readdirSync(tree.path(".claude/reviews")).filter((name) => name.endsWith(ending));
      const path = tree.path(`.claude/reviews/${pages[0]}`);
      return pages.length === 1 && !isPlaceholder(path) && tree.read(path).includes(`Why ${names[index]}`);
    }).length;
    if (notes < TREES || reports < TREES)
      throw new Error(`${TREES} commits gave ${notes} notes and ${reports} reports.`);
    return elapsed;
  };
  return { sample, peak: () => undefined };
}

export const CASES = [
  { name: "twenty work trees commit at once, each with a note and a report", rounds: 1, prepare: commitsAtOnce },
];

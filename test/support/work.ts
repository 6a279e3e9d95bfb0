import * as assert from "uvu/assert";
import { lines } from "./sandbox.js";

/** Three lines that nothing else has. */
export const block = (name) => [
  `export function ${name}(request) {`,
  `  return handle(request, "${name} handler");`,
  `} // end of the ${name} handler`,
];

/** The agent writes `<name>.js` for the reason "Why <name>". */
export function agentAdds(repo, name) {
  repo.agentWrites(`Why ${name}`, { [`${name}.js`]: lines(...block(name)) });
}

/** The same, with a commit for each name. */
export function agentCommits(repo, ...names) {
  for (const name of names) {
    agentAdds(repo, name);
    repo.commit(name);
  }
}

export function assertExplained(repo, ...names) {
  for (const name of names) assert.equal(repo.reasons(`${name}.js`), Array(3).fill(`Why ${name}`), name);
}

/** The reasons in each commit's own note, as "a b". */
export function notedIn(repo, ...commits) {
  return commits.map((commit) =>
    repo
      .note(commit)
      .filter(({ kind }) => kind === "entry")
      .map(({ intent }) => intent?.replace("Why ", ""))
      .sort()
      .join(" "),
  );
}

/** Adds a commit to main, and goes back to the branch. */
export function moveMain(repo, script = "echo more >> upstream.txt") {
  repo.sh(`git switch -q main; ${script}; git add -A; git commit -qm Upstream; git switch -q -`);
}

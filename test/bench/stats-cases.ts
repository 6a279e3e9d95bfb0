import { pathRules } from "../../lib/config/path-rules.js";
import { readCommitDiffs } from "../../lib/diff/files.js";
import { listCommits } from "../../lib/git/commits.js";
import { locateProject } from "../../lib/git/locate.js";
import { buildNotesCommit, NOTES_REF } from "../../lib/git/notes.js";
import { fingerprintOf } from "../../lib/intent/match/fingerprint.js";
import { spanAt } from "../../lib/intent/match/spans.js";
import { hashId } from "../../lib/support/hash.js";
import { timed } from "./measure.js";
import { realProject } from "./real-projects.js";

/** A note that gives one reason for all that a commit did to each of its files. */
function noteOf({ id, subject, committedAt }, files) {
  const entries = files.map(({ path, blocks, oldLines, newLines }) => ({
    ...{ v: 1, kind: "entry", id: hashId(id, path), file: path, at: new Date(committedAt - 1000).toISOString() },
    ...{ intent: subject, source: "declared", agent: "claude", model: "scripted" },
    spans: blocks.map(({ oldStart, oldEnd, newStart, newEnd }) =>
      spanAt(newLines, newStart, newEnd, oldLines.slice(oldStart, oldEnd).map(fingerprintOf)),
    ),
  }));
  return entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
}

/** A real history in which every third commit has a note, so that the others must be searched for borrowed reasons. */
export function partlyNoted(sandbox) {
  const clone = realProject(sandbox, "honojs/hono", "28a9c128912de19f3fb28b00ae289c9b93f6f392");
  const { repo } = locateProject(clone.root);
  const commits = listCommits(repo, ["--no-merges", "HEAD"]).filter((_, index) => index % 3 === 0);
  const diffs = readCommitDiffs(repo, commits, pathRules());
  const notes = new Map(commits.map((commit) => [commit.id, noteOf(commit, diffs.next().value)]));
  const tip = buildNotesCommit(repo, null, [...notes.keys()], (_, commit) => notes.get(commit));
  clone.git("update-ref", NOTES_REF, tip);
  return clone;
}

export const CASES = [
  {
    name: "stats of hono's 2,700 commits, over git log --numstat",
    rounds: 1,
    prepare(sandbox) {
      const clone = partlyNoted(sandbox);
      return {
        sample: () => timed(clone, "ccr", ["stats"]),
        against: () => timed(clone, "git", ["log", "--no-merges", "--numstat"]),
      };
    },
  },
  {
    name: "why of hono's src/context.ts, over git blame",
    rounds: 1,
    prepare(sandbox) {
      const clone = partlyNoted(sandbox);
      return {
        sample: () => timed(clone, "ccr", ["why", "src/context.ts"]),
        against: () => timed(clone, "git", ["blame", "src/context.ts"]),
      };
    },
  },
];

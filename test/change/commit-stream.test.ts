import { test } from "uvu";
import * as assert from "uvu/assert";
import { streamCommits } from "../../lib/change/commit-stream.js";
import { matchStreamed, matchTarget } from "../../lib/change/match-target.js";
import { commitTarget } from "../../lib/change/target.js";
import { listCommits } from "../../lib/git/commits.js";
import { NOTES_REF, remoteNotesRef } from "../../lib/git/notes.js";
import { projectAt } from "../../lib/git/project.js";
import { NoteReader } from "../../lib/intent/notes/note-reader.js";
import { Store } from "../../lib/intent/store/store.js";
import { LIMITS } from "../../lib/support/limits.js";
import { historyFile, historyReason, notedHistory } from "../support/noted-history.js";
import { withFolder } from "../support/sandbox.js";

function open(folder) {
  const project = projectAt({ cwd: folder.root, warn: assert.unreachable });
  const { repo, warn, stateDir } = project;
  const commits = listCommits(repo, ["HEAD"]).reverse();
  return { project, repo, commits, reader: new NoteReader(repo, warn), store: new Store(stateDir, warn) };
}

test(
  "a long history streams with the reasons that each commit has by itself: its own, a remote's or borrowed ones",
  withFolder(async (folder) => {
    notedHistory(folder, 600);
    // One note is only the remote's, and the last two commits are squashed into one that has none.
    folder.git("update-ref", remoteNotesRef("origin"), NOTES_REF);
    folder.git("notes", `--ref=${NOTES_REF}`, "remove", "HEAD~2");
    folder.sh("git reset -q --hard $(git commit-tree -p HEAD~2 -m Squash HEAD^{tree})");
    const { project, repo, commits, reader, store } = open(folder);
    const streamed = [...streamCommits(project, repo, reader, commits)].map((one) =>
      matchStreamed(project, store, { repo, reader }, one),
    );
    assert.equal(
      streamed.flatMap(({ entries }) => [...entries.values()].map(({ intent }) => intent)),
      Array.from({ length: 600 }, (_, number) => historyReason(number)),
    );
    for (const index of [0, 597, 598])
      assert.equal(streamed[index], await matchTarget(project, store, commitTarget(project, repo, commits[index])));

    // Where only one file is wanted, the squash still borrows by all of its files.
    const [squash] = streamCommits(project, repo, reader, [{ ...commits.at(-1), paths: [historyFile(599)] }]);
    assert.is(squash.sources.length, 2);
  }),
);

test(
  "the large files of some commits do not make those of the next too large to read",
  withFolder((folder) => {
    const count = LIMITS.diffBytes / LIMITS.fileBytes + 2;
    const filler = "x".repeat(LIMITS.fileBytes - 100);
    folder.git("init");
    const commit = (number) =>
      `commit refs/heads/main\ncommitter T <t@example.invalid> ${number} +0000\ndata 0\n` +
      `M 100644 inline data.txt\ndata <<END\n${number}\n${filler}\nEND\n`;
    const input = Array.from({ length: count }, (_, number) => commit(number)).join("");
    folder.must("git", ["-c", "pack.compression=1", "fast-import", "--quiet"], { input });
    const { project, repo, commits, reader } = open(folder);
    const opaque = Array.from(streamCommits(project, repo, reader, commits), ({ files }) => files[0].opaque);
    assert.equal(opaque, Array(count).fill(null));
  }),
);

test(
  "log, export and a range find what was squashed long ago, also where many squashes followed",
  withFolder((folder) => {
    const [squashes, later] = [210, 1000];
    notedHistory(folder, squashes);
    // Each commit is made again under another id, as a forge's squash does, and loses its note.
    const script = folder
      .git("fast-export", "main")
      .replace(/^(committer .*> )(\d+)/gm, (_, who, at) => who + (+at + 60));
    const commit = (number) =>
      `commit refs/heads/main\ncommitter T <t@example.invalid> ${1_710_000_000 + number} +0000\ndata 0\n` +
      `M 100644 inline counter.txt\ndata <<END\n${number}\nEND\n`;
    const input = `${script}\n${Array.from({ length: later }, (_, number) => commit(number)).join("")}`;
    folder.must("git", ["fast-import", "--quiet", "--force"], { input });
    folder.git("reset", "--quiet", "--hard");

    const reasonsIn = ({ entries }) => entries.map(({ intent }) => intent);
    assert.equal(folder.json("log", "--grep", "rule 7 so").commits.map(reasonsIn), [[historyReason(7)]]);
    assert.equal(folder.json("log", historyFile(8)).commits.map(reasonsIn), [[historyReason(8)]]);
    assert.equal(folder.json("log", "--grep", "no such reason").commits, []);
    assert.is(folder.json("export").length, squashes);
    const range = `HEAD~${later + squashes - 1}..HEAD~${later}`;
    assert.is(reasonsIn(folder.json("show", range)).length, squashes - 1);
  }),
);

test.run();

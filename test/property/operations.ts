// What the agent, a person and git can do to a World. An operation that does not apply does nothing.
import { renameSync } from "node:fs";
import { sync } from "../../lib/intent/sync.js";
import { textOf } from "./world.js";

const isImport = ({ text }) => text.startsWith("import ");

function withSortedImports(lines) {
  const sorted = lines.filter(isImport).sort((a, b) => (a.text < b.text ? -1 : 1));
  return lines.map((line) => (isImport(line) ? sorted.shift() : line));
}

const edited = (world, lines, { at, removed, texts, reason = null }) =>
  world.spliced(lines, at, removed, world.newLines(texts, reason));

/** Puts another version of a file in its place, as `git restore` or `cp` does. */
const replaceFile = (world, file, lines) =>
  world.write(file, world.spliced(world.work[file], 0, world.work[file].length, lines));

async function squash(world, withHooks) {
  await world.commit();
  if (!world.hasChange(world.commits.length - 1)) return;
  const sources = world.repo.sh(
    "git rev-list --reverse main..topic; git switch -q main; git merge -q --squash topic >/dev/null 2>&1; git commit -qm Squashed; git switch -qC topic",
  );
  world.commits = [world.work];
  if (withHooks) await world.afterCommit("committed", sources.trim().split("\n"));
}

/** Adds a commit to main, which changes the first line of `file` unless the branch has renamed it. */
async function moveUpstream(world, file, text) {
  await world.commit();
  world.repo.git("switch", "-q", "main");
  if (world.commits.every((tree) => tree[file]?.[0].text === world.commits[0][file]?.[0].text && tree[file])) {
    const [line] = world.newLines([text], null);
    world.commits = world.commits.map((tree) => ({ ...tree, [file]: tree[file].with(0, line) }));
    world.work = world.head;
    world.repo.write({ [file]: textOf(world.commits[0][file]) });
  } else world.repo.write({ "upstream.txt": `${text}\n` });
  world.repo.sh("git add -A; git commit -qm Upstream");
  await world.afterCommit();
}

export const OPERATIONS = {
  agent: (world, edit) => world.agentWrites(edit.file, edit.reason, edited(world, world.work[edit.file], edit)),
  human: (world, edit) => world.write(edit.file, edited(world, world.work[edit.file], edit)),
  agentUndoes(world, { reason }) {
    const { file, before, after } = world.lastAgentEdit ?? {};
    if (!file || world.work[file] !== after) return;
    // A line that is put back was written twice, so either reason is right.
    const restored = before.map((line) => (after.includes(line) ? line : { ...line, also: [...line.also, reason] }));
    world.agentWrites(file, reason, restored);
  },
  humanDiscards(world, { file }) {
    if (!world.head[file]) return;
    world.repo.git("checkout", "HEAD", "--", file);
    world.work = { ...world.work, [file]: world.head[file] };
  },
  /** A person rewrites all but one line of the agent's last edit. */
  humanRewritesMost(world, { kept, texts }) {
    const { file, before } = world.lastAgentEdit ?? {};
    const own = (world.work[file] ?? []).filter((line) => line.reason && !before.includes(line));
    const rewritten = own.toSpliced(kept % own.length, 1);
    const fresh = world.newLines(texts, null);
    if (own.length > 2)
      world.write(
        file,
        world.work[file].map((line) => (rewritten.includes(line) && fresh.pop()) || line),
      );
  },
  /** With a reason it is the agent that sorts them. */
  sortImports(world, { file, reason }) {
    const lines = withSortedImports(world.work[file]);
    if (textOf(lines) === textOf(world.work[file])) return;
    if (reason) world.agentWrites(file, reason, lines);
    else world.write(file, lines);
  },
  moveBlock(world, { file, at, count, to, toAt }) {
    const block = world.work[file].slice(at, at + count);
    world.write(file, world.spliced(world.work[file], at, count, []));
    world.write(to, world.spliced(world.work[to], Math.min(toAt, world.work[to].length), 0, block));
  },
  rename(world, { file, to }) {
    const { [file]: lines, ...others } = world.work;
    renameSync(world.repo.path(file), world.repo.path(to));
    world.work = { ...others, [to]: lines };
  },
  /** A subagent edits a file in a work tree of its own, and the file is copied from there. */
  async copyFromWorkTree(world, { removesTree, ...edit }) {
    const { file, reason } = edit;
    await world.commit();
    const name = `../subagent/${++world.serial}`;
    world.repo.git("worktree", "add", "-q", "--detach", name);
    const [place, lines] = [world.repo.at(name), edited(world, world.work[file], edit)];
    world.recordEdit(place, file, reason, world.work[file], lines);
    await sync(world.projectAt(place), { leavesJobs: true });
    world.write(file, lines);
    if (removesTree) world.repo.git("worktree", "remove", "--force", name);
  },
  /** The agent adds lines. Their first half is committed while the second is in a stash. */
  async stashHalf(world, edit) {
    const { file, at, texts } = edit;
    await world.commit();
    OPERATIONS.agent(world, edit);
    const [whole, half] = [world.work[file], texts.length >> 1];
    world.write(file, whole.toSpliced(at + half, texts.length - half));
    const committed = world.work;
    world.repo.git("add", file);
    world.write(file, whole);
    await world.commitWith("git stash -q --keep-index; git commit -qm Half", committed);
    world.repo.sh(`git checkout -q stash -- ${file}; git stash drop -q; git reset -q`);
  },
  async revertTwice(world) {
    await world.commit();
    if (!world.hasChange(1)) return;
    for (let times = 0; times < 2; times++) await world.commitWith("git revert --no-edit HEAD", world.commits.at(-2));
  },
  restoreFromPast(world, { file, back }) {
    const lines = world.commits.at(-1 - back)?.[file];
    if (lines) replaceFile(world, file, lines);
  },
  /** The agent edits both files on another branch, and one of them is taken from there. */
  async restoreFromBranch(world, { edits }) {
    await world.commit();
    world.repo.git("switch", "-qc", `side-${++world.serial}`);
    for (const edit of edits) OPERATIONS.agent(world, edit);
    await world.commitWith("git commit -qam Side --allow-empty", world.work);
    const side = world.commits.pop();
    world.repo.git("switch", "-q", "topic");
    world.work = world.head;
    world.write(edits[0].file, side[edits[0].file]);
  },

  commit: (world) => world.commit(),
  async commitOneFile(world, { file }) {
    if (!world.head[file] || textOf(world.head[file]) === textOf(world.work[file])) return;
    await world.commitWith(`git add ${file}; git commit -qm Part ${file}`, { ...world.head, [file]: world.work[file] });
  },
  async amend(world) {
    if (!world.hasChange(1)) return;
    world.repo.sh(`git add -A; git commit -q --amend -m Amended${++world.serial}`);
    world.commits.splice(-1, 1, world.work);
    await world.afterCommit();
  },
  reset(world, { count, mode }) {
    if (count >= world.commits.length) return;
    world.repo.git("reset", "-q", mode, `HEAD~${count}`);
    world.commits.splice(-count);
  },
  dropLast(world) {
    if (world.commits.length < 2) return;
    world.repo.git("reset", "-q", "--hard", "HEAD~");
    world.commits.pop();
    world.resetWorkTree();
  },
  async stashAndPop(world) {
    if (!world.isDirty()) return;
    const script = "git add -A; git stash -q; echo x >> other.txt; git add other.txt; git commit -qm Other";
    await world.commitWith(script, world.head);
    world.repo.git("stash", "pop", "-q");
  },
  async fixup(world) {
    await world.commit();
    if (!world.hasChange(2)) return;
    await world.rebase("GIT_SEQUENCE_EDITOR='sed -i.bak 2s/^pick/fixup/' git rebase -qi HEAD~2");
    world.commits.splice(-2, 1);
  },
  async rebase(world, { file, text }) {
    await moveUpstream(world, file, text);
    await world.rebase("git rebase -q main topic");
  },
  async cherryPick(world, { file, text }) {
    await moveUpstream(world, file, text);
    const picks = world.repo.sh("git rev-list --reverse main..topic; git switch -qC topic");
    for (const id of picks.split("\n").filter(Boolean)) {
      world.repo.git("cherry-pick", "--allow-empty", id);
      await world.afterCommit("picked", [id]);
    }
  },
  mergeSquash: (world) => squash(world, true),
  squashWithoutHooks: (world) => squash(world, false),
};

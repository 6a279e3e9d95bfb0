// One seeded run of agent edits, human edits and history operations, on real git and ccr's real git hooks.
import { whyLines } from "../../lib/change/why.js";
import { appendEvent } from "../../lib/events/spool.js";
import { projectAt } from "../../lib/git/project.js";
import { normalizeLine } from "../../lib/intent/match/fingerprint.js";
import { sync } from "../../lib/intent/sync.js";
import { NO_JOBS } from "../support/sandbox.js";

const FILES = ["a.js", "b.js"];
const REPEATED = [
  "}",
  "",
  "return null;",
  "break;",
  "await connection.release(handle);",
  "throw new Error('not implemented');",
];
/** The first lines of a file are left to the upstream branch, so that a rebase has no conflict. */
const HEADER = 4;

function randomFrom(seed) {
  let state = seed * 2654435761 + 1;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** The model is each file as a list of {text, reason}: in the work tree, and in each commit of the branch. */
class World {
  serial = 0;
  agentTexts = new Set();
  lastAgentEdit = null;
  log = [];

  constructor(
    readonly repo,
    readonly random,
  ) {
    const start = () => Array.from({ length: 16 }, (_, index) => this.newLine(null, index < HEADER));
    this.work = Object.fromEntries(FILES.map((file) => [file, start()]));
    this.commits = [this.work];
    this.save();
    repo.sh("git add -A; git commit -qm Start; git switch -qc topic");
  }

  pick(items) {
    return items[this.random(items.length)];
  }

  newLine(reason, unique = false) {
    const repeated = !unique && this.random(10) < 3;
    const text = repeated ? this.pick(REPEATED) : `const value${++this.serial} = compute(input, ${this.random(1e6)});`;
    if (reason) this.agentTexts.add(text);
    return { text, reason, retyped: !reason && this.agentTexts.has(text), also: [] };
  }

  textOf(file, tree = this.work) {
    return tree[file].map(({ text }) => `${text}\n`).join("");
  }

  save() {
    this.repo.write(Object.fromEntries(FILES.map((file) => [file, this.textOf(file)])));
  }

  /** Inserts, replaces or deletes a few lines. */
  edited(file, reason) {
    const at = HEADER + this.random(this.work[file].length - HEADER + 1);
    const [removed, added] = this.pick([
      [0, 1],
      [0, 3],
      [0, 6],
      [1, 1],
      [2, 3],
      [3, 1],
      [1, 0],
      [3, 0],
    ]);
    const fresh = Array.from({ length: added }, () => this.newLine(reason));
    const lines = this.work[file].toSpliced(at, removed, ...fresh);
    // A line that is written over its own text, or next to it, has two authors: no diff can tell which one stays.
    const replaced = this.work[file].slice(at, at + removed);
    lines.forEach((line, index) => {
      const twins = [lines[index - 1], lines[index + 1], ...(fresh.includes(line) ? replaced : [])];
      for (const twin of twins)
        if (twin?.text === line.text) line.also = [...new Set([...line.also, twin.reason, ...twin.also])];
    });
    return lines;
  }

  agentWrites(file, reason, lines) {
    const originalFile = this.textOf(file);
    this.lastAgentEdit = { file, before: this.work[file], after: lines };
    this.work = { ...this.work, [file]: lines };
    this.save();
    const send = (hook_event_name, tool_name, tool_input, tool_response) =>
      appendEvent(this.repo.path(".git/ccr"), {
        session_id: "s",
        cwd: this.repo.root,
        hook_event_name,
        tool_name,
        tool_use_id: `call-${++this.serial}`,
        tool_input,
        tool_response,
      });
    send("PreToolUse", "Bash", { command: `ccr intent '${reason}'` }, {});
    send("PostToolUse", "Write", { file_path: this.repo.path(file), content: this.textOf(file) }, { originalFile });
  }

  isDirty(file) {
    return (file ? [file] : FILES).some((one) => this.textOf(one) !== this.textOf(one, this.commits.at(-1)));
  }

  commit(script = `git commit -qam C${++this.serial}`) {
    if (!this.isDirty()) return;
    this.repo.sh(script);
    this.commits.push(this.work);
  }

  /** Whether the branch's last `count` commits add up to a change. */
  hasChange(count) {
    return (
      count > 0 &&
      count < this.commits.length &&
      FILES.some((file) => this.textOf(file) !== this.textOf(file, this.commits.at(-1 - count)))
    );
  }

  squash(script) {
    this.commit();
    if (!this.hasChange(this.commits.length - 1)) return;
    this.repo.sh(`git switch -q main; ${script}; git branch -qD topic; git switch -qc topic`);
    this.commits = [this.work];
  }

  moveUpstream(script) {
    this.commit();
    const [file, line] = [this.pick(FILES), this.newLine(null, true)];
    const moved = (tree) => ({ ...tree, [file]: tree[file].with(0, line) });
    [this.work, this.commits] = [moved(this.work), this.commits.map(moved)];
    this.repo.git("switch", "-q", "main");
    this.repo.write({ [file]: this.textOf(file, this.commits[0]) });
    this.repo.sh(`git commit -qam Upstream; ${script}`);
  }
}

const EDITS = {
  agent(world) {
    const [file, reason] = [world.pick(FILES), `Reason ${++world.serial}`];
    world.agentWrites(file, reason, world.edited(file, reason));
  },
  human(world) {
    const file = world.pick(FILES);
    world.work = { ...world.work, [file]: world.edited(file, null) };
    world.save();
  },
  agentUndoes(world) {
    const { file, before, after } = world.lastAgentEdit ?? {};
    if (!file || world.work[file] !== after) return;
    // A line that is put back was written twice, so either reason is right.
    const reason = `Undo ${++world.serial}`;
    const restored = before.map((line) => (after.includes(line) ? line : { ...line, also: [...line.also, reason] }));
    world.agentWrites(file, reason, restored);
  },
  humanDiscards(world) {
    const file = world.pick(FILES);
    world.repo.git("checkout", "HEAD", "--", file);
    world.work = { ...world.work, [file]: world.commits.at(-1)[file] };
  },
};

const HISTORY = {
  commit: (world) => world.commit(),
  commitOneFile(world) {
    const file = world.pick(FILES);
    if (!world.isDirty(file)) return;
    world.repo.git("commit", "-qm", "Part", file);
    world.commits.push({ ...world.commits.at(-1), [file]: world.work[file] });
  },
  amend(world) {
    if (!world.hasChange(1)) return;
    world.repo.git("commit", "-qa", "--amend", "-m", `Amended ${++world.serial}`);
    world.commits.splice(-1, 1, world.work);
  },
  reset(world) {
    const count = 1 + world.random(2);
    if (count >= world.commits.length) return;
    world.repo.git("reset", "-q", world.pick(["--soft", "--mixed"]), `HEAD~${count}`);
    world.commits.splice(-count);
  },
  dropLast(world) {
    if (world.commits.length < 2) return;
    world.repo.git("reset", "-q", "--hard", "HEAD~");
    world.commits.pop();
    world.work = world.commits.at(-1);
  },
  stashAndPop(world) {
    if (world.isDirty())
      world.repo.sh("git stash -q; echo x >> other.txt; git add other.txt; git commit -qm Other; git stash pop -q");
    if (world.isDirty()) world.commits.push(world.commits.at(-1));
  },
  fixup(world) {
    world.commit();
    if (!world.hasChange(2)) return;
    world.repo.sh("GIT_SEQUENCE_EDITOR='sed -i.bak 2s/^pick/fixup/' git rebase -qi HEAD~2");
    world.commits.splice(-2, 1);
  },
  rebase: (world) => world.moveUpstream("git switch -q topic; git rebase -q main"),
  cherryPick: (world) =>
    world.moveUpstream(
      "git switch -qc picked; for c in $(git rev-list --reverse main..topic); do git cherry-pick $c; done; git branch -M topic",
    ),
  mergeSquash: (world) => world.squash("git merge -q --squash topic; git commit -qm Squashed"),
  squashWithoutHooks: (world) =>
    world.squash("git merge -q --squash topic; git -c core.hooksPath=/dev/null commit -qm Squashed"),
};

const STEPS = [
  ...["agent", "agent", "agent", "agent", "agent", "agent", "agent", "agent", "agent", "agent"],
  ...["human", "human", "human", "human", "agentUndoes", "humanDiscards", "commit", "commit", "commit"],
  ...Object.keys(HISTORY),
];

/** Plays a sequence in a repository with ccr set up. Returns a verdict on each line of the work tree. */
export async function playSequence(sandbox, seed) {
  const repo = sandbox.at(".", NO_JOBS);
  const world = new World(repo, randomFrom(seed));
  for (let step = 0; step < 14; step++) {
    const name = step === 0 ? "agent" : world.pick(STEPS);
    world.log.push(name);
    (EDITS[name] ?? HISTORY[name])(world);
  }

  const project = projectAt({ cwd: repo.root, warn: (message) => world.log.push(message) });
  const { store } = await sync(project);
  const verdicts = [];
  for (const file of FILES) {
    if (repo.read(file) !== world.textOf(file))
      throw new Error(`The model has lost track in sequence ${seed}: ${world.log}`);
    const { reasons: answers } = await whyLines(project, store, file, null);
    world.work[file].forEach(({ text, reason, also, retyped }, index) => {
      const answer = answers[index].entries[0]?.intent ?? null;
      const right = answer === reason || also.includes(answer);
      const distinctive =
        normalizeLine(text).length >= 20 && world.work[file].filter((line) => line.text === text).length === 1;
      const detail = `sequence ${seed}, ${file}:${index + 1} "${text}" has ${answer}, not ${reason}, after ${world.log}`;
      verdicts.push({
        distinctive,
        byAgent: reason !== null,
        right,
        wrong: !right && answer !== null,
        retyped,
        detail,
      });
    });
  }
  return verdicts;
}

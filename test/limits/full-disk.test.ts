// Where user namespaces are allowed, this file runs itself again in one, on a real file system. Elsewhere, or with
// CCR_TEST_DISK=limit, a limit on the size of files stands in for that.
import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { NO_JOBS, withFolder } from "../support/sandbox.js";
import { agentAdds, assertExplained, block, notedIn } from "../support/work.js";
import { FILLER, SIZE_LIMIT, TMPFS } from "./disks.js";

const NAMESPACE = ["--user", "--map-root-user", "--mount"];
const disk = process.env.CCR_TEST_DISK === "tmpfs" ? TMPFS : SIZE_LIMIT;

/** A repository with a reason in a note, one that is pending, and one that is still in the spool. */
function withRecordedWork(body) {
  return withFolder((scratch) =>
    disk.around(scratch, async (folder) => {
      const repo = folder.at("repo");
      repo.sh("git init -q; git commit -q --allow-empty -m Start; ccr init");
      agentAdds(repo, "noted");
      await repo.report(repo.commit());
      agentAdds(repo, "pending");
      const agent = repo.agent();
      agent.intent("Why spooled");
      agent.write("spooled.js", `${block("spooled").join("\n")}\n`);
      await body(repo, agent);
    }),
  );
}

function assertNothingLost(repo) {
  rmSync(repo.path(FILLER));
  assertExplained(repo, "noted", "pending", "spooled");
  assert.not.match(readdirSync(repo.path(".git/ccr")).join(" "), "damaged");
}

test(
  `${disk.name}, hooks say so, readers still read, and all is there once room is made`,
  withRecordedWork((repo, agent) => {
    disk.fill(repo, 0);
    agent.stop();
    assert.match(agent.replies.at(-1), "its state folder is full");
    const shown = repo.must("sh", ["-c", "ccr show"]);
    assert.match(shown.stdout, "Why noted");
    assert.match(shown.stderr, disk.said);
    for (const command of ["report HEAD", "intent 'Why else' --file pending.js", "status", "init"]) {
      const { status, stderr } = repo.run("sh", ["-c", `ccr ${command}`]);
      assert.ok(status === 0 || disk.said.test(stderr), `${command}: ${stderr}`);
    }
    assertNothingLost(repo);
    repo.commit();
    assert.equal(notedIn(repo, "HEAD"), ["pending spooled"]);
    assert.is(repo.git("status", "--porcelain"), "");
  }),
);

test(
  `${disk.name}, wherever the room runs out during a commit's hook`,
  withRecordedWork((repo) => {
    repo.sh("git add .; git -c core.hooksPath=/dev/null commit -qm Change");
    const before = repo.path("../../before");
    repo.must("cp", ["-a", repo.root, before]);
    let faults = 0;
    for (let room = 0, printed = ""; !/^ccr: report at \S+\n$/.test(printed); room++) {
      assert.ok(room < 40, `The hook still fails with room to spare: ${printed}`);
      repo.sh(`find . -mindepth 1 -delete; cp -a '${before}/.' .`);
      disk.fill(repo, room);
      printed = repo.at(".", NO_JOBS).must("sh", [".git/hooks/post-commit"]).output;
      if (disk.said.test(printed)) faults++;
      else assert.match(printed, /^ccr: report at/);
      rmSync(repo.path(FILLER));
      repo.at(".", NO_JOBS).ccr("status");
      assert.equal(notedIn(repo, "HEAD~", "HEAD"), ["noted", "pending spooled"], `with room for ${room}: ${printed}`);
      assert.equal(repo.git("status", "--porcelain"), "");
    }
    assert.ok(faults > 0);
  }),
);

test(
  `${disk.name}, ccr init costs the user no ignore rule, and can be run again`,
  withFolder((scratch) =>
    disk.around(scratch, (folder) => {
      const repo = folder.at("repo");
      const rules = "/notes.txt\n".repeat(2000);
      repo.git("init");
      repo.write({ ".git/info/exclude": rules });
      for (let room = 0, done = false; !done; room += 4) {
        assert.ok(room < 200, "It still fails with room to spare");
        disk.fill(repo, room);
        done = repo.run("sh", ["-c", "ccr init"]).status === 0;
        rmSync(repo.path(FILLER));
        assert.ok(repo.read(".git/info/exclude").endsWith(rules), `with room for ${room}`);
      }
      assert.is(repo.must("ccr", ["init"]).stderr, "");
      assert.is(repo.run("ccr", ["doctor"]).status, 0);
    }),
  ),
);

/** Some systems allow the namespace, and then refuse the mount. */
function mayMount() {
  return spawnSync("unshare", [...NAMESPACE, "mount", "-t", "tmpfs", "tmpfs", tmpdir()]).status === 0;
}

if (!process.env.CCR_TEST_DISK && mayMount()) {
  const again = [...NAMESPACE, process.execPath, "--require", "tsx/cjs", __filename];
  const env = { ...process.env, CCR_TEST_DISK: "tmpfs" };
  process.exitCode = spawnSync("unshare", again, { env, stdio: "inherit" }).status ?? 1;
} else {
  console.log(`Note: it ran ${disk.name}.`);
  test.run();
}

import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { StateFile } from "../../lib/state/json-file.js";
import { isLocked, withLock } from "../../lib/state/lock.js";
import { withFolder } from "../support/sandbox.js";

test(
  "a lock is taken from an owner whose process id has gone to another program, and from no live one",
  withFolder(async (folder) => {
    const lock = folder.path("lock");
    const [own] = await withLock(lock, () => (assert.ok(isLocked(lock)), readdirSync(lock)));
    const [pid, , startTick, namespace] = own.split("-");
    // This process stands for the other program. Waiting for any of these would end in LOCKED.
    const owners = [
      [pid, Date.now() - 60_000, Number(startTick) - 1, namespace],
      [pid, Date.now() - 60_000],
      [pid, Date.now() - 60_000, startTick, Number(namespace) + 1],
    ];
    for (const owner of owners) {
      mkdirSync(lock);
      writeFileSync(join(lock, owner.join("-")), "");
      assert.not.ok(isLocked(lock));
      assert.is(await withLock(lock, () => "taken"), "taken");
    }
  }),
);

test(
  "an owner in another sandbox, which cannot be seen, keeps its lock for a while",
  withFolder(async (folder) => {
    const since = Date.now() - 2700;
    folder.write({ [`lock/${2 ** 30}-${since}-1-1`]: "" });
    assert.ok((await withLock(folder.path("lock"), () => Date.now())) >= since + 3000);
  }),
);

test(
  "an emptied state file is reported, and a missing one is not",
  withFolder((folder) => {
    folder.write({ "empty.json": "", "blank.json": "\n" });
    const warnings = [];
    for (const name of ["empty", "blank", "missing"])
      assert.equal(new StateFile(folder.path(`${name}.json`), { list: [] }, (text) => warnings.push(text)).data, {
        list: [],
      });
    assert.equal(
      warnings.map((text) => /(\w+)\.json was damaged/.exec(text)[1]),
      ["empty", "blank"],
    );
  }),
);

test.run();

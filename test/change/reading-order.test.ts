import { test } from "uvu";
import * as assert from "uvu/assert";
import { withRepo } from "../support/sandbox.js";
import { chaptersOf, committed, edgesOf } from "./shown.js";

/** For each name, a module whose function calls those of the modules that are listed. */
function modules(uses) {
  const sourceOf = (name, others) =>
    others.map((other) => `import { ${other} } from "./${other}";\n`).join("") +
    `export function ${name}() { ${others.map((other) => `${other}();`).join(" ")} }\n`;
  return Object.fromEntries(Object.entries(uses).map(([name, others]) => [`${name}.ts`, sourceOf(name, others)]));
}

const filesOf = (change) => change.chapters.map(({ files }) => files);

test(
  "a chapter comes after the one that it depends on, whichever was written first",
  withRepo({}, (repo) => {
    repo.agentWrites("Show it", modules({ page: ["store"] }), "--beat", "Page");
    repo.agentWrites("Stands alone", modules({ clock: [] }), "--beat", "Clock");
    repo.agentWrites("Keep it", modules({ store: ["table"], table: [] }), "--beat", "Store");
    assert.equal(chaptersOf(committed(repo, modules({ byHand: [] }))), [
      ["Clock", "clock.ts"],
      ["Store", "table.ts", "store.ts"],
      ["Page", "page.ts"],
      ["No recorded reason", "byHand.ts"],
    ]);
  }),
);

test(
  "inside a chapter, a reason comes after the one that it depends on",
  withRepo({}, (repo) => {
    repo.agentWrites("Show it", modules({ page: ["store"] }), "--beat", "Orders");
    repo.agentWrites("Keep it", modules({ store: [] }), "--beat", "Orders");
    assert.equal(chaptersOf(committed(repo, {})), [["Orders", "store.ts", "page.ts"]]);
  }),
);

test(
  "chapters that depend on each other keep the order in which they were written",
  withRepo({}, (repo) => {
    repo.agentWrites("Use both", modules({ main: ["even"] }), "--beat", "Main");
    repo.agentWrites("Odd", modules({ odd: ["even"] }), "--beat", "Odd");
    repo.agentWrites("Even", modules({ even: ["odd"] }), "--beat", "Even");
    assert.equal(filesOf(committed(repo, {})), [["odd.ts"], ["even.ts"], ["main.ts"]]);
  }),
);

test(
  "a cycle of files waits for another cycle that it depends on",
  withRepo({}, (repo) => {
    const change = committed(repo, modules({ a: ["b"], b: ["a", "x"], x: ["y"], y: ["x"] }));
    assert.equal(filesOf(change), [["x.ts", "y.ts", "a.ts", "b.ts"]]);
  }),
);

test(
  "tests and then docs follow the code, also code in a cycle",
  withRepo({}, (repo) => {
    const change = committed(repo, {
      "README.md": "Call `retryLater` when it fails.\n",
      "a.test.ts": 'import { wait } from "./wait";\nwait();\n',
      ...modules({ queue: ["retryLater"], retryLater: ["queue", "wait"], wait: [] }),
    });
    assert.equal(filesOf(change), [["wait.ts", "queue.ts", "retryLater.ts", "a.test.ts", "README.md"]]);
  }),
);

test(
  "a shared name orders files that nothing else does",
  withRepo({}, (repo) => {
    const change = committed(repo, {
      "app.yml": "max_retry_count: 3\n",
      "settings.ts": "export const maxRetryCount = 1;\n",
    });
    assert.equal(edgesOf(change), ["app.yml shares a name with settings.ts"]);
    assert.equal(filesOf(change), [["settings.ts", "app.yml"]]);
  }),
);

test.run();

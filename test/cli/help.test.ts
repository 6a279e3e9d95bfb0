import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { checkout, withFolder } from "../support/sandbox.js";

/** The help of a command and of all below it, by name. */
function helpBelow(folder, words) {
  const help = folder.ccr(...words, "--help");
  const listed = /^Commands:\n((?: .*\n)+)/m.exec(help)?.[1] ?? "";
  const names = [...listed.matchAll(/^ {2}([a-z-]+)/gm)].map(([, name]) => name).filter((name) => name !== "help");
  return [[words.join(" "), help], ...names.flatMap((name) => helpBelow(folder, [...words, name]))];
}

test(
  "each command's help has an example with its own flags, and the manual lists the command",
  withFolder((folder) => {
    const [, ...commands] = helpBelow(folder, []);
    const helpOf = new Map(commands);
    const manual = readFileSync(join(checkout, "docs/reference/commands.md"), "utf8");
    assert.ok(helpOf.has("why") && helpOf.has("live start"));
    for (const [name, help] of commands) {
      const example = /^Examples?:\n +(.*)/m.exec(help)?.[1] ?? "";
      assert.match(example, `ccr ${name}`, `the example of ${name}`);
      const [group] = name.split(" ");
      for (const flag of example.match(/(?<= )--[a-z-]+/g) ?? [])
        assert.match(`${help}${helpOf.get(group)}`.replaceAll(example, ""), flag, `${flag} in the example of ${name}`);
      assert.match(manual, new RegExp(`\`(ccr )?${group}\\b`), `${group} in docs/reference/commands.md`);
    }
  }),
);

test.run();

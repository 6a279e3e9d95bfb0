import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { commandsIn, helpSections } from "../support/help.js";
import { checkout, withFolder } from "../support/sandbox.js";

/** The help of a command and of all below it, by name. */
function helpBelow(folder, words) {
  const help = folder.ccr(...words, "--help");
  return [[words.join(" "), help], ...commandsIn(help).flatMap((name) => helpBelow(folder, [...words, name]))];
}

test(
  "each command's help has an example with its own flags, and the manual lists the command",
  withFolder((folder) => {
    const [, ...commands] = helpBelow(folder, []);
    const helpOf = new Map(commands);
    const manual = readFileSync(join(checkout, "docs/reference/commands.md"), "utf8");
    assert.ok(helpOf.has("why") && helpOf.has("live start"));
    for (const [name, help] of commands) {
      const example = /^Examples?:\n((?: .*\n)+)/m.exec(help)?.[1] ?? "";
      assert.match(example, `ccr ${name}`, `the example of ${name}`);
      const [group] = name.split(" ");
      for (const flag of example.match(/(?<= )--[a-z-]+/g) ?? [])
        assert.match(`${help}${helpOf.get(group)}`.replaceAll(example, ""), flag, `${flag} in the example of ${name}`);
      assert.match(manual, new RegExp(`\`(ccr )?${group}\\b`), `${group} in docs/reference/commands.md`);
    }
  }),
);

test(
  "ccr --help lists the commands by task, init first, each on one line of a narrow terminal",
  withFolder((folder) => {
    const help = folder.ccr("--help");
    const sections = helpSections(help);
    assert.is(commandsIn(help)[0], "init");
    assert.not.ok(sections.has("Commands"), "each command is under a task");
    assert.match(sections.get("Find out why code is there")[0], /^ {2}why /);
    for (const row of [...sections.values()].flat()) assert.match(row, /^.{1,80}$/);
  }),
);

test.run();

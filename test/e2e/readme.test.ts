// The commands come from README.md itself, so the two cannot drift apart.
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertShowsRealOutput } from "../docs/console-blocks.js";
import { copyAsRepository, npmEnv } from "../support/packed.js";
import { checkout, lines, withFolder } from "../support/sandbox.js";

const readme = readFileSync(join(checkout, "README.md"), "utf8");
const shellBlocks = (page) =>
  [...page.matchAll(/```sh\n([^]*?)\n```/g)].map(([, block]) =>
    block.split("\n").map((line) => line.replace(/\s+#.*/, "")),
  );
const [setUp, [demo, tests]] = shellBlocks(readme);
const ownPrefix = shellBlocks(readFileSync(join(checkout, "docs/guide/setup.md"), "utf8")).find(([first]) =>
  first.includes("--prefix"),
);
const everyday = [...readme.matchAll(/^\| `((?:ccr|git) [^`]+)` /gm)].map(([, command]) => command);

test(
  "the README's commands work in a fresh clone and an empty HOME",
  withFolder(
    async (folder) => {
      const prefix = join(folder.scratch, "npm");
      const env = {
        ...npmEnv(),
        npm_config_prefix: prefix,
        npm_config_prefer_offline: "true",
        npm_config_audit: "false",
      };
      const clone = folder.at(".", { ...env, PATH: `${prefix}/bin:${folder.env.PATH}` });
      cpSync(join(checkout, "test"), clone.path("test"), { recursive: true });
      copyAsRepository(clone);
      const report = clone.must("sh", ["-c", demo]).stdout.trim().split("\n").at(-1);
      assert.ok(existsSync(report));
      const shop = clone.at(join(report, "../../.."), { PATH: `${clone.path("bin")}:${clone.env.PATH}` });
      assertShowsRealOutput(join(checkout, "README.md"), shop);
      // The first command has installed all, and the whole suite would run this test again.
      assert.is(tests.split(" && ")[0], demo.split(" && ")[0]);
      assert.match(clone.sh(`${tests.split(" && ")[1]} -- diff/blocks`), /^[1-9]\d* passed, 0 failed$/m);

      const repo = clone.at("your-project");
      repo.sh("git init && git init --bare ../../remote.git && git remote add origin ../../remote.git");
      clone.sh(setUp.join("\n"));
      const source = lines(...Array.from({ length: 50 }, (_, index) => `export const limit${index} = ${index};`));
      repo.agentWrites("Cap retries so that an outage ends", { "src/http.ts": source });
      await repo.report(repo.commit());
      repo.git("push", "--set-upstream", "origin", "main");
      const printed = Object.fromEntries(
        everyday
          .filter((command) => command.startsWith("ccr"))
          .map((command) => [command.split(" ")[1], repo.sh(command)]),
      );
      for (const name of ["show", "why"]) assert.match(printed[name], "Cap retries so that an outage ends");
      assert.match(repo.git("ls-remote", "origin"), "refs/notes/claude-intent");
      assert.not.ok(existsSync(repo.path(".git/hooks/post-commit")), "ccr uninstall is the last of them");

      // The first install now stands for another package that owns the name.
      rmSync(join(prefix, "bin/claude-code-reviewer"));
      clone.sh(ownPrefix.join("\n"));
      assert.match(repo.read(".claude/settings.local.json"), ".local/share/ccr/");
    },
    { bin: "/no-ccr-yet" },
  ),
);

test.run();

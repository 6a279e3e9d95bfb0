// The commands come from README.md itself, so the two cannot drift apart.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { copyAsRepository, npmEnv } from "../support/packed.js";
import { checkout, lines, withFolder } from "../support/sandbox.js";

const readme = readFileSync(join(checkout, "README.md"), "utf8");
const [[demo, tests], setUp, ownPrefix] = [...readme.matchAll(/```sh\n([^]*?)\n```/g)].map(([, block]) =>
  block.split("\n").map((line) => line.replace(/\s+#.*/, "")),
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
      assert.ok(existsSync(clone.must("sh", ["-c", demo]).stdout.trim().split("\n").at(-1)));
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

test("every link in the README and the manual leads somewhere", () => {
  const pages = ["README.md", ...readdirSync(join(checkout, "docs")).map((name) => `docs/${name}`)];
  const anchorsOf = (path) =>
    [...readFileSync(path, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  for (const page of pages.filter((name) => name.endsWith(".md")).map((name) => join(checkout, name))) {
    for (const [link, file, anchor] of readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)), `${page}: ${link}`);
    }
  }
});

test.run();

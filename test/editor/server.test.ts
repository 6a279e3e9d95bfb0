import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { withLock } from "../../lib/state/lock.js";
import { LanguageClient, withLanguageClient } from "../support/language-client.js";
import { lines, NO_JOBS, until, withRepo } from "../support/sandbox.js";
import { COMMITTED, FILE, FIRST, gatewayProject, REJECTED, REQUEST, UNCOMMITTED } from "./project.js";

let repo, client;

test.before(async () => {
  repo = gatewayProject();
  client = await LanguageClient.start(repo);
  await client.open(FILE);
});

test.after(async () => {
  await client?.stop();
  repo?.dispose();
});

const wholeHover = (editor, file, line) =>
  until(async () => {
    const text = await editor.hover(file, line);
    return !text.includes("still being read") && text;
  }, "the connected symbols");

test("a hover has the goal, reason, rejected option, source, commit, history and connected symbols", async () => {
  const hover = await wholeHover(client, FILE, 6);
  const commit = (revision) => repo.git("log", "-1", "--abbrev=7", "--format=`%h` %as", revision);
  assert.fixture(
    hover,
    [
      `**Goal:** ${REQUEST} _(as the user asked)_`,
      `**Why:** ${COMMITTED} _(declared by the agent)_`,
      `**Instead of:** ${REJECTED}`,
      `**Chapter:** Survive rate limits · **Commit:** ${commit("HEAD")} Retry with a growing pause`,
      `**History:** ${commit("HEAD~")} ${FIRST}`,
      "**Connections:** `fetch` uses `RETRY_LIMIT` in `limits.py`  \n`fetch` is used by `load_orders` in `orders.py`",
    ].join("\n\n"),
  );
  assert.match(await client.hover(FILE, 14), `${UNCOMMITTED} _(declared by the agent)_`);
  assert.match(await client.hover(FILE, 14), "Not committed");
  for (const line of [1, 4, 13, 17, 99]) assert.is(await client.hover(FILE, line), null, `line ${line}`);
});

test("in an unsaved buffer a shifted, moved or indented line keeps its reason, and a retyped one has none", async () => {
  const saved = repo.read(FILE);
  const pause = "        time.sleep(2**attempt)\n";
  try {
    await client.type(FILE, `\ufeff# One\n# Two\n${saved}`.replaceAll("\n", "\r\n"));
    assert.match(await client.hover(FILE, 8), COMMITTED);
    assert.match(await client.hover(FILE, 16), UNCOMMITTED);
    assert.is(await client.hover(FILE, 1), null);
    await client.type(FILE, `${saved.replace(pause, "")}${pause.trimStart()}`);
    assert.match(await client.hover(FILE, 18), COMMITTED);
    await client.type(FILE, saved.replace("range(RETRY_LIMIT)", "range(RETRY_LIMIT + 1)").replace("=30", "=60"));
    assert.equal([await client.hover(FILE, 6), await client.hover(FILE, 14)], [null, null]);
    assert.match(await client.hover(FILE, 7), FIRST);
  } finally {
    await client.type(FILE, saved);
  }
});

test("a lens names the chapter of each run of lines, and can be turned off", async () => {
  assert.equal(await client.lenses(FILE), [
    [3, "Survive rate limits"],
    [5, "Limit the tries"],
    [6, "Survive rate limits"],
    [7, "Limit the tries"],
    [10, "Survive rate limits"],
    [14, "Time out"],
  ]);
  const configure = (codeLens) =>
    client.connection.sendNotification("workspace/didChangeConfiguration", { settings: { ccr: { codeLens } } });
  await configure(false);
  assert.equal(await client.lenses(FILE), []);
  await configure(true);
});

test("an editor with no Markdown gets plain text, and may start with lenses off", () =>
  withLanguageClient(
    repo,
    async (plain) => {
      await plain.open(FILE);
      assert.match(await plain.hover(FILE, 6), `  ${COMMITTED}\n  Instead of: ${REJECTED}`);
      assert.equal(await plain.lenses(FILE), []);
    },
    {
      capabilities: { textDocument: { hover: { contentFormat: ["plaintext"] } } },
      initializationOptions: { codeLens: false },
    },
  ));

test("a side of VS Code's diff editor has the reasons of its own commit", async () => {
  const path = repo.path(FILE);
  const ref = repo.git("rev-parse", "HEAD~");
  await client.open(
    "side",
    repo.git("show", `${ref}:${FILE}`),
    `git:${path}?${encodeURIComponent(JSON.stringify({ path, ref }))}`,
  );
  assert.match(await client.hover("side", 6), `**Why:** ${FIRST}`);
});

test("the commands are offered on request, open the report, and go to the other places", async () => {
  const actions = (line, triggerKind) => {
    const start = { line: line - 1, character: 0 };
    return client.request("codeAction", FILE, {
      range: { start, end: start },
      context: { diagnostics: [], triggerKind },
    });
  };
  assert.equal(
    (await actions(6, 1)).map(({ command }) => command),
    ["ccr.openReport", "ccr.showRelated", "ccr.correctReason"],
  );
  assert.equal([await actions(6, 2), await actions(1, 1)], [[], []]);

  const [report] = await client.execute("ccr.openReport", FILE, 6);
  assert.is(report.external, true);
  assert.match(readFileSync(fileURLToPath(report.uri), "utf8"), REJECTED);

  await client.open("orders.py", `# Unsaved\n${repo.read("orders.py")}`);
  const [choice, shown] = await client.execute("ccr.showRelated", FILE, 6);
  assert.equal(
    choice.actions.map(({ title }) => title),
    ["gateway.py:3", "gateway.py:10", "limits.py:1", "orders.py:2", "orders.py:6"],
  );
  assert.equal([shown.uri, shown.selection.start.line], [client.uri("orders.py"), 5]);
  assert.match((await client.execute("ccr.showRelated", FILE, 1))[0].message, "no recorded reason");
  assert.match((await client.execute("ccr.showRelated", FILE, 1, { line: "one" }))[0].message, "take one argument");
});

test("a reason is corrected by an argument, or by saving the file that the command opens", async () => {
  await client.execute("ccr.correctReason", FILE, 14, { reason: "--timeout was asked for by operations" });
  assert.match(await client.hover(FILE, 14), "timeout was asked for by operations _(given by the user)_");

  const [{ uri }] = await client.execute("ccr.correctReason", FILE, 7);
  const path = fileURLToPath(uri);
  writeFileSync(path, readFileSync(path, "utf8").replace("an hour", "a day"));
  const corrected = FIRST.replace("an hour", "a day");
  await until(async () => (await client.hover(FILE, 7)).includes(corrected), "the correction");
  assert.is(repo.reasons(FILE)[6], corrected);
});

const A = lines("export const first = 'the first value';");
const B = lines("export const first = 'quite another text';", "export const second = 'the second value';");
const withQuietRepo = (body) => withRepo({}, (own) => body(own.at(".", NO_JOBS)));

test(
  "it follows a turn under way, commits, checkouts and other work trees, with the lock held by another",
  withQuietRepo((own) =>
    withLanguageClient(own, async (editor) => {
      const agent = own.agent();
      agent.intent("Reason on main");
      agent.write("a.ts", A);
      await editor.open("a.ts");
      const spooled = () => readdirSync(own.path(".git/ccr/spool")).sort();
      const before = spooled();
      await withLock(own.path(".git/ccr/lock"), async () => {
        assert.match(await editor.hover("a.ts", 1), /Reason on main[^]*Not committed/);
      });
      assert.ok(before.length > 0);
      assert.equal(spooled(), before);

      agent.stop();
      await editor.lenses("a.ts");
      editor.heard.length = 0;
      own.commit("On main");
      await until(() => editor.heard.some(({ method }) => method === "workspace/codeLens/refresh"), "new lenses");
      assert.match(await editor.hover("a.ts", 1), /Reason on main[^]*On main/);

      // The file's text stays the same, so only HEAD tells the two apart.
      own.git("checkout", "--quiet", "--orphan", "other");
      own.git(
        "-c",
        "core.hooksPath=/dev/null",
        "commit",
        "--quiet",
        "--message",
        "By hand",
        "--date=2001-01-01T00:00:00",
      );
      assert.not.match((await editor.hover("a.ts", 1)) ?? "", "On main");
      own.git("checkout", "--quiet", "main");
      assert.match(await editor.hover("a.ts", 1), "On main");

      own.git("worktree", "add", "--quiet", "-b", "linked", "../linked");
      const linked = own.at("../linked");
      linked.ccr("init");
      linked.agentWrites("Reason in the linked tree", { "a.ts": B });
      await editor.open("../linked/a.ts");
      assert.match(await editor.hover("../linked/a.ts", 2), "Reason in the linked tree");
      assert.match(await editor.hover("a.ts", 1), "Reason on main");

      own.write({ "a.ts": A.replace("first value", "first values") });
      await editor.type("a.ts", own.read("a.ts"));
      assert.is(await editor.hover("a.ts", 1), null);
      own.commit("By hand");
      assert.match(await editor.hover("a.ts", 1), /^No recorded reason[^]*History[^]*Reason on main/);
    }),
  ),
);

test("it follows a fetch, and fetches nothing itself, even in a partial clone", async () => {
  repo.git("config", "uploadpack.allowFilter", "true");
  const clone = repo.at("../clone");
  const calls = join(repo.scratch, "remote-calls");
  clone.git("clone", "--quiet", "--filter=blob:limit=1m", `file://${repo.root}`, ".");
  clone.git("config", "remote.origin.uploadpack", `echo >>'${calls}'; git-upload-pack`);
  const fetch = (filter) => {
    clone.git("fetch", "--quiet", filter, "origin", "refs/notes/claude-intent:refs/notes/remotes/origin/claude-intent");
    rmSync(calls);
  };
  await withLanguageClient(clone, async (editor) => {
    await editor.open(FILE);
    assert.is(await editor.hover(FILE, 6), null);
    fetch("--filter=blob:limit=1m");
    assert.match(await editor.hover(FILE, 6), COMMITTED);

    await client.execute("ccr.correctReason", FILE, 6, { reason: "A note whose text the clone lacks" });
    fetch("--filter=blob:none");
    assert.match(await editor.hover(FILE, 6), COMMITTED);
    assert.not.ok(existsSync(calls));
    assert.ok(editor.heard.some(({ message }) => message?.includes("could not be fetched")));
  });
});

test("it says nothing of a sensitive, unsaved, untitled or outside file", async () => {
  repo.write({ ".env": "TOKEN=1\n", "../outside/notes.txt": "text\n" });
  const before = client.heard.length;
  await Promise.all([client.open(".env"), client.open("new.py", "x = 1\n"), client.open("../outside/notes.txt")]);
  await client.open("untitled", "x = 1\n", "untitled:Untitled-1");
  for (const file of [".env", "new.py", "../outside/notes.txt", "untitled", "never-opened.py"])
    assert.equal([await client.hover(file, 1), await client.lenses(file)], [null, []], file);
  assert.equal(
    client.heard.slice(before).filter(({ method }) => method === "window/showMessage"),
    [],
  );
});

/** A git that hangs while the file `gate` exists, and leaves GATE.reached. With GATE.fail it fails. */
function gatedGit(sandbox, name) {
  const folder = join(sandbox.scratch, name);
  const gate = join(folder, "gate");
  mkdirSync(folder);
  const script = lines(
    "#!/bin/sh",
    `while [ -e '${gate}' ] && kill -0 $PPID 2>/dev/null; do touch '${gate}.reached'; sleep 0.1; done`,
    `[ ! -e '${gate}.fail' ] || exit 128`,
    `exec '${sandbox.scratch}/git/git' "$@"`,
  );
  writeFileSync(join(folder, "git"), script, { mode: 0o755 });
  return { gate, gated: sandbox.at(".", { PATH: `${folder}:${sandbox.env.PATH}` }) };
}

test(
  "while git hangs it answers from what it has, and when git fails it says so once",
  // The shared project will not do. A report that is still rendering there changes its state, so git is asked again.
  withQuietRepo(async (own) => {
    own.agentWrites("Reason on main", {
      "a.ts": A,
      "b.ts": B,
      "c.ts": lines("export const third = 'the third value';"),
    });
    own.commit();
    const { gate, gated } = gatedGit(own, "slow");
    await withLanguageClient(gated, async (editor) => {
      await editor.open("a.ts");
      // The first answers make the caches' folders, which changes the state too.
      await editor.lenses("a.ts");
      await editor.hover("a.ts", 1);
      writeFileSync(gate, "");
      let waiting;
      try {
        await editor.open("b.ts");
        waiting = editor.hover("b.ts", 1);
        await until(() => existsSync(`${gate}.reached`), "git to hang");
        assert.match(
          await Promise.race([waiting.then(() => "git did not hang"), editor.hover("a.ts", 1)]),
          "Reason on main",
        );
      } finally {
        writeFileSync(`${gate}.fail`, "");
        rmSync(gate);
      }
      await editor.open("c.ts");
      assert.equal([await waiting, await editor.hover("c.ts", 1)], [null, null]);
      const said = editor.heard.filter(({ method }) => method === "window/showMessage").map(({ message }) => message);
      assert.match(said.join(), "ccr cannot read the reasons here: git");
      assert.equal(said, [...new Set(said)]);
    });
  }),
);

test("it ends with status 0 when it is asked to", () =>
  withLanguageClient(repo, async (editor) => {
    await editor.open("new.py", "x = 1\n");
    await editor.hover("new.py", 1);
    assert.is(await editor.stop(), 0);
  }));

test("while git hangs it still ends, when it is asked to and when the editor is gone", async () => {
  for (const isAsked of [true, false]) {
    const { gate, gated } = gatedGit(repo, `stuck-${isAsked}`);
    writeFileSync(gate, "");
    await withLanguageClient(gated, async (editor) => {
      await editor.open(FILE);
      await until(() => existsSync(`${gate}.reached`), "git to hang");
      if (!isAsked) {
        editor.server.stdin.end();
        await until(() => editor.server.signalCode, "the server to end");
      }
      assert.is(await editor.stop(), "SIGTERM");
    });
  }
});

test.run();

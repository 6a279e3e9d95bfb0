import { test } from "uvu";
import * as assert from "uvu/assert";
import { lines } from "../support/sandbox.js";
import { agentEdits, BAN, BASE, LIMIT, withLimit } from "./limit.js";

const RENAME = "Name every limit alike";
const intents = (list) => list.map(({ intent }) => intent);

function why(repo, place) {
  const { entries, history } = repo.json("why", place);
  return { now: intents(entries), before: intents(history) };
}

test(
  "a reason outlasts a rename, a comment, a new file name and a move, committed or not",
  withLimit((repo) => {
    agentEdits(repo, RENAME, ["http.ts", "DEFAULT_MAX_RETRIES", "RETRY_LIMIT"]);
    assert.equal(why(repo, "http.ts:6"), { now: [RENAME], before: [BAN] });
    repo.commit("Rename");
    const [past] = repo.json("why", "http.ts:6").history;
    assert.equal([past.commit, past.file, past.line], [repo.limitCommit, "http.ts", 6]);

    repo.replace("http.ts", "3);", "3); // eslint-disable-line");
    repo.commit("Comment");
    repo.git("mv", "http.ts", "client.ts");
    repo.commit("Move the file");
    assert.equal(why(repo, "client.ts:6"), { now: [], before: [RENAME, BAN] });
    assert.is(repo.json("why", "client.ts:6").subject, "Comment");

    const line = repo.read("client.ts").split("\n")[5];
    repo.write({ "client.ts": lines(...BASE), "other.ts": lines("export const other = 1;", line.replace("3", "4")) });
    assert.equal(why(repo, "other.ts:2").before, [RENAME, BAN]);
    repo.commit("Move and raise");
    assert.equal(why(repo, "other.ts:2").before, [RENAME, BAN]);
    assert.equal(why(repo, "other.ts:1").before, []);
    assert.match(
      repo.ccr("why", "other.ts:2"),
      new RegExp(`History\n.* Rename .*\n +${RENAME}\n.* Limit retries .*\n +${BAN}`),
    );
    assert.equal(
      JSON.parse(repo.ccr("log", "--json", "--", "other.ts")).commits.map(({ subject }) => subject),
      ["Rename", "Limit retries"],
    );
  }),
);

test(
  "an unrelated line in the same place has no history",
  withLimit((repo) => {
    repo.replace("http.ts", LIMIT, 'export const MAX_UPLOAD = readLimit("upload", 10);');
    repo.commit();
    assert.equal(why(repo, "http.ts:6"), { now: [], before: [] });
  }),
);

test(
  "a line is followed through a merge to the side that wrote it",
  withLimit((repo) => {
    repo.git("checkout", "-b", "side");
    agentEdits(repo, RENAME, ["http.ts", "DEFAULT_MAX_RETRIES", "RETRY_LIMIT"]);
    repo.commit("Rename");
    repo.git("checkout", "main");
    repo.write({ "http.ts": lines("// The client.", "", ...BASE, LIMIT) });
    repo.commit("Describe");
    repo.git("merge", "side");
    assert.equal(why(repo, "http.ts:8"), { now: [RENAME], before: [BAN] });
    assert.equal(
      ["http.ts:1", "http.ts:5"].map((place) => repo.json("why", place).subject),
      ["Describe", "Start"],
    );
  }),
);

test(
  "a commit that blame ignores is looked past, however its list is saved",
  withLimit((repo) => {
    agentEdits(repo, "Apply the codemod", [
      "http.ts",
      LIMIT,
      'export const defaultMaxRetries: number = limits.read("retries", 3);',
    ]);
    repo.commit("Codemod");
    const codemod = repo.git("rev-parse", "HEAD");
    assert.equal(why(repo, "http.ts:6").now, ["Apply the codemod"]);
    repo.write({ ".git-blame-ignore-revs": `\ufeff${codemod.toUpperCase()} # the codemod\r\n\r\n` });
    assert.equal(why(repo, "http.ts:6"), { now: [BAN], before: [] });
    repo.sh("mv .git-blame-ignore-revs 'mass edits' && git config blame.ignoreRevsFile 'mass edits'");
    assert.is(repo.json("why", "http.ts:6").commit, repo.limitCommit);
    repo.sh("rm 'mass edits'");
    assert.equal(why(repo, "http.ts:6").now, ["Apply the codemod"]);
  }),
);

test(
  "a reason that is given today for a commit of long ago is found",
  withLimit((repo) => {
    const longAgo = repo.at(".", { GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" });
    longAgo.write({ "pool.ts": lines("export const poolSize = sizeFor(4);") });
    longAgo.commit("Pool");
    repo.ccr("intent", "The database allows four connections", "--commit", "HEAD");
    repo.replace("pool.ts", "4", "8");
    repo.commit();
    assert.equal(why(repo, "pool.ts:1").before, ["The database allows four connections"]);
    assert.equal(intents(repo.json("show").replaces), ["The database allows four connections"]);
  }),
);

test(
  "why FILE and blame tell each reason once, and take a name or a range",
  withLimit((repo) => {
    const TIDY = "Show the region in each message";
    agentEdits(
      repo,
      TIDY,
      ["http.ts", "name: string", "name: string, region: string"],
      ["http.ts", LIMIT, `${LIMIT}\nexport const REGION = "eu";`],
    );
    repo.commit("Region");
    const whole = repo.ccr("why", "http.ts");
    assert.equal(
      [TIDY, BAN, "No recorded"].map((text) => whole.split(text).length - 1),
      [1, 1, 0],
    );
    assert.match(whole, "http.ts:3, 7  ");
    const named = repo.json("why", "http.ts:describeClient").ranges;
    assert.equal([named[0].from, named.at(-1).to], [3, 5]);
    assert.match(
      repo.run("ccr", ["why", "http.ts:describe"]).stderr,
      "declares nothing called describe. It has describeClient.",
    );
    assert.match(repo.ccr("why", "other.ts"), /^other.ts: No recorded reason\. .*not shared\.\n$/);

    const blame = repo.ccr("blame", "http.ts");
    assert.equal(
      [TIDY, BAN].map((text) => blame.split(text).length - 1),
      [1, 1],
    );
    assert.match(blame, `${repo.limitCommit.slice(0, 7)} [2] 6 │ ${LIMIT}`);
    const json = repo.json("blame", "http.ts", "-L", "6,+2", "-L", "1,1");
    assert.equal(intents(json.reasons), [BAN, TIDY]);
    assert.equal(
      json.lines.map(({ line, reasons }) => [line, reasons]),
      [
        [1, []],
        [6, [1]],
        [7, [2]],
      ],
    );
  }),
);

test(
  "blame prints no secret, and no file that is sensitive, ignored or outside the project",
  withLimit((repo) => {
    const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
    repo.write({
      ".env": "A=private\n",
      ".gitignore": "local.txt\n",
      "local.txt": "private\n",
      "../outside.txt": "private\n",
    });
    repo.write({ "token.ts": `const token = "${token}"; // \x1b[2J\n` });
    repo.sh("ln -s ../outside.txt link.txt");
    repo.git("init", "--bare", "posing");
    for (const file of [".env", "local.txt", "../outside.txt", "link.txt", ".git/config", "posing/config"]) {
      const { status, stdout } = repo.run("ccr", ["blame", file]);
      assert.equal([file, status, stdout], [file, 2, ""]);
    }
    assert.match(repo.ccr("blame", "token.ts"), 'const token = "[redacted]"; // \\x1b[2J');
  }),
);

test(
  "a change names the reason of what it removes or rewrites, and not of what it moves or lays out anew",
  withLimit((repo) => {
    const replaces = (...target) =>
      repo.json("show", ...target).replaces.map(({ file, line, commit, intent }) => [file, line, commit, intent]);
    const banned = [["http.ts", 6, repo.limitCommit, BAN]];
    repo.replace("http.ts", LIMIT, "export const DEFAULT_MAX_RETRIES = readLimit(\n  'retries',\n  3,\n)");
    assert.equal(replaces("uncommitted"), []);
    repo.write({ "http.ts": lines(...BASE), "other.ts": lines(LIMIT) });
    assert.equal(replaces("uncommitted"), []);
    repo.sh("git checkout . && sed -i s/3/10/ http.ts");
    assert.equal([replaces("uncommitted"), replaces("unstaged")], [banned, banned]);
    repo.sh("git checkout . && sed -i '6s|$| // checked|' http.ts");
    repo.commit("Comment");
    repo.git("rm", "http.ts");
    repo.commit("Delete");
    assert.equal([replaces(), replaces("HEAD~2..HEAD")], [banned, banned]);
  }),
);

test(
  "where several rewrites had one reason, a change names the newest of their commits, as why does",
  withLimit((repo) => {
    const RAISE = "The provider has lifted its limit";
    let newest;
    for (const count of [4, 5]) {
      agentEdits(repo, RAISE, ["http.ts", `, ${count - 1})`, `, ${count})`]);
      repo.commit();
      newest = repo.git("rev-parse", "HEAD");
    }
    assert.is(repo.json("why", "http.ts:6").commit, newest);
    repo.replace("http.ts", ", 5)", ", 6)");
    assert.equal(
      repo.json("show", "uncommitted").replaces.map(({ commit, intent }) => [commit, intent]),
      [[newest, RAISE]],
    );
  }),
);

test.run();

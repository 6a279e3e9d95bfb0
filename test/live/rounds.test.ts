import { rmSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reviewComments } from "../../lib/live/comments.js";
import { DAY_MS } from "../../lib/support/time.js";
import * as live from "../support/live.js";
import { until, withFolder } from "../support/sandbox.js";

const { commentOn, denialOf, inWindow, isDown, mustPost, post, runHook, send, stateOf, versionOf, withReview } = live;

const pathsIn = ({ change }) => change.files.map(({ path }) => path);

/** Moves all that has happened in a review into the past. */
function age(repo, review, ms) {
  const log = `.git/ccr/live/${review}/log.jsonl`;
  const earlier = (_, at) => `"at":"${new Date(Date.parse(at) - ms).toISOString()}"`;
  repo.write({ [log]: repo.read(log).replace(/"at":"([^"]+)"/g, earlier) });
}

test(
  "an empty diff has nothing to review, and work before the first commit is against the empty tree",
  withFolder(async (repo) => {
    assert.match(repo.run("ccr", ["live", "start"]).stderr, "not in a git repository");
    repo.git("init");
    assert.match(repo.ccr("live", "start"), "nothing to review");
    assert.is(repo.json("live", "start").url, null);
    repo.write({ "a.txt": "a\n", "sub/b.txt": "b\n", ".gitignore": "*.log\n", "x.log": "x\n" });
    const started = repo.at("sub").json("live", "start");
    assert.equal(pathsIn(versionOf(repo, started).sections[0]), [".gitignore", "a.txt", "sub/b.txt"]);
    assert.is(repo.json("live", "start").review, started.review);
    assert.is(inWindow(repo).json("live", "start").review, started.review, "a window takes it over");
    assert.is(repo.json("live", "start").review, started.review);
    assert.equal(repo.json("live", "close").closed, [started.review]);
  }),
);

test(
  "a version stays as it was frozen, through edits and git gc, and is not pushed",
  withReview(async (repo, started) => {
    repo.git("init", "--bare", "../remote.git");
    repo.git("push", "--mirror", "../remote.git");
    const refsOf = (folder) => repo.git("-C", folder, "for-each-ref", "--format=%(refname)").split("\n");
    assert.ok(refsOf(".").includes(`refs/ccr-live-${started.review}-1`));
    assert.equal(refsOf("../remote.git"), ["refs/heads/main"]);
    assert.equal([repo.git("rev-list", "--all", "--count"), repo.sh("git fsck --no-dangling")], ["1", ""]);

    repo.write({ "a.js": repo.read("a.js"), "new.js": "let fresh;\n" });
    await stateOf(started.url, ({ drift }) => drift.paths.join() === "new.js");
    repo.replace("a.js", "line1 =", "renamed =");
    rmSync(repo.path("b.js"));
    await stateOf(started.url, ({ drift }) => drift.paths.join() === "a.js,b.js,new.js");
    repo.git("gc", "--quiet", "--prune=now");
    await commentOn(started, "a.js", 1, "Unchanged line");
    await commentOn(started, "b.js", 2, "Gone since");
    assert.equal(repo.json("live", "wait").threads.map(({ quote }) => quote), [["const line1 = 1;"], ["const other2 = 2;"]]); // prettier-ignore
    repo.ccr("live", "start");
    const { drift, threads } = await stateOf(started.url);
    assert.equal([drift.count, threads.length], [0, 2]);
  }),
);

test(
  "Submit freezes the threads and open questions, and the next round starts with no comments",
  withReview(async (repo, started) => {
    const { url, review } = started;
    const card = JSON.stringify({ header: "Which?", options: [{ label: "Keep" }, { label: "Drop" }] });
    for (const [text, line] of Object.entries({ First: 50, Second: 50, Third: 49 }))
      await commentOn(started, "a.js", line, text);
    for (const number of [1, 2]) repo.ccr("live", "ask", `${review}-${number}`, card);
    repo.must("ccr", ["live", "reply", `${review}-3`, "-", "--kind", "question"], { input: "\ufeffSure?\r\n" });
    const pick = { thread: `${review}-1`, ask: `${review}-1.2`, option: 1, text: "Never log this" };
    await mustPost(url, "pick", pick);
    assert.is((await post(url, "pick", pick)).status, 409);
    await mustPost(url, "submit", { version: 1, text: "Nearly there" });

    const feedback = repo.json("live", "feedback");
    assert.equal(feedback.open_questions.map(({ id, text }) => [id, text]), [[`${review}-2.2`, ""], [`${review}-3.2`, "Sure?"]]); // prettier-ignore
    assert.equal(feedback.threads[0].entries, [repo.pending()[0].id]);
    assert.match(
      repo.run("ccr", ["live", "reply", `${review}-1`, "Late?", "--kind", "question"]).stderr,
      "is submitted",
    );
    assert.match(repo.run("ccr", ["live", "answer", `${review}-1`, "Yes"]).stderr, "not one of the review's open");
    repo.ccr("live", "answer", `${review}-3`, "Yes");
    assert.equal(repo.json("live", "feedback"), { ...feedback, answers: [{ question: `${review}-3.2`, text: "Yes" }] });
    const written = reviewComments(repo.path(".git/ccr")).map(({ text }) => text);
    assert.equal(written, ["First", "Second", "Third", "Never log this", "Nearly there"]);

    const changed = { "a.js": live.numbered(100), "b.js": live.numbered(1, "other") + "const last = 3;\n" };
    repo.agentWrites("Fifty was right after all", changed, "--thread", `${review}-1`);
    const next = repo.json("live", "start");
    assert.equal([next.url, next.version, (await stateOf(url)).threads], [url, 2, []]);
    assert.is((await post(url, "submit", { version: 1 })).status, 409);
    const [section] = versionOf(repo, next).sections;
    assert.equal([pathsIn(section), pathsIn(section.since)], [["b.js"], ["a.js", "b.js"]]);
    const [entries, hunks] = [section.since.change.entries, section.since.change.files.flatMap((file) => file.hunks)];
    assert.equal(hunks.map((hunk) => entries.find(({ id }) => id === hunk.entries[0])?.thread), [`${review}-1`, `${review}-1`]); // prettier-ignore
    const outcomes = (await send(url)).text
      .split('<div class="done">')
      .slice(1)
      .map((html) => html.split("</li>")[0]);
    assert.equal(
      outcomes.map((html) =>
        html
          .replace(/<[^>]*>/g, "")
          .replace(/\s+/g, " ")
          .trim(),
      ),
      [
        "Edit Fifty was right after all a.js b.js",
        "No edit names this thread, but these lines of a.js changed.",
        "No edit names this thread, but a.js changed.",
      ],
    );
    repo.commit();
    assert.ok(repo.note().some(({ thread }) => thread === `${review}-1`));
  }),
);

test(
  "a comparison with any earlier version has an outline",
  withReview(async (repo, { url }) => {
    for (const name of ["second", "third"]) {
      repo.write({ [`${name}.js`]: `export function ${name}Step() {}\n` });
      repo.ccr("live", "start");
    }
    await stateOf(url, ({ latest, connected }) => latest === 3 && connected);
    const namesSince = async (number) =>
      new Set((await send(`${url}outlines?since=${number}`)).text.match(/\b(second|third)Step\b/g));
    assert.equal(
      [await namesSince(1), await namesSince(2)],
      [new Set(["secondStep", "thirdStep"]), new Set(["thirdStep"])],
    );
  }),
);

test(
  "a file that was not touched keeps the fingerprint that an earlier release gave it",
  withReview(async (repo, started) => {
    await stateOf(started.url, ({ connected }) => connected);
    const stored = versionOf(repo, started);
    for (const file of stored.sections[0].facts) file.print = `released ${file.path}`;
    repo.write({ [`.git/ccr/live/${started.review}/version-1.json`]: JSON.stringify(stored), "b.js": "let b;\n" });
    const [{ facts, since }] = versionOf(repo, repo.json("live", "start")).sections;
    assert.equal([facts.map(({ print }) => print.startsWith("released")), pathsIn(since)], [[true, false], ["b.js"]]); // prettier-ignore
  }),
);

test(
  "a file with no lines to show, or with folded ones, still has its reason",
  withReview(async (repo) => {
    repo.agentWrites("Python needs it to find the package", { "__init__.py": "", "long.py": "pass\n".repeat(1501) });
    const { url } = repo.json("live", "start");
    assert.match((await send(`${url}cards?card=file-1`)).text, "New empty file");
    assert.match((await send(url)).text, /Python needs it[^]*__init__\.py[^]*Python needs it[^]*Long change/);
  }),
);

test(
  "the guard holds only its own window, and starts no process without a review",
  withReview(async (repo, started) => {
    assert.match(denialOf(repo), started.url);
    // With nothing on PATH but cat, and a Node that cannot start, anything that tried would be reported.
    repo.sh('mkdir ../few && ln -s "$(command -v cat)" ../few/cat');
    const broken = { PATH: repo.path("../few"), NODE_OPTIONS: "--no-such-flag" };
    const outputOf = (window) => {
      const { status, stdout, stderr } = runHook(window.at(".", broken), "PreToolUse", "guard");
      return `${status} ${stdout}${stderr}`.trim();
    };
    assert.match(outputOf(repo), /^0 \{"systemMessage":"ccr: it failed to start[^}]*\}$/);
    assert.is(runHook(repo.at(".", broken), "Stop", "listen").status, 0);
    assert.is(outputOf(inWindow(repo, { pid: process.ppid })), "0");
    await mustPost(started.url, "submit", { version: 1 });
    assert.is(outputOf(repo), "0");
    const woken = runHook(repo, "Stop", "listen");
    assert.equal([woken.status, woken.stdout, woken.stderr.includes("was submitted")], [2, "", true]);
    assert.is(runHook(repo, "Stop", "listen").status, 0);
  }),
);

test(
  "a review follows its window through /clear, a resume and a checkout, and --new starts over",
  withReview(async (repo, started) => {
    const begin = (window, source) => runHook(window, "SessionStart", "session-start", { source }).stdout;
    await commentOn(started, "a.js", 50, "Heard but not answered");
    assert.is(runHook(repo, "Stop", "listen").status, 2);
    runHook(repo, "SessionEnd", "session-end", { reason: "clear" });
    const cleared = inWindow(repo);
    assert.match(begin(cleared, "clear"), /is open[^]*Heard but not answered/);
    assert.ok(denialOf(cleared));

    const resumed = inWindow(repo, { pid: process.ppid, session: cleared.env.CLAUDE_CODE_SESSION_ID });
    assert.match(begin(resumed, "resume"), "is open");
    assert.equal([denialOf(resumed) !== null, denialOf(inWindow(repo))], [true, null]);
    resumed.git("checkout", "-b", "other");
    const again = resumed.json("live", "start");
    assert.equal([again.review, again.version, again.reused], [started.review, 1, true]);

    const stranger = inWindow(repo, { pid: process.ppid });
    assert.not.match(begin(stranger, "startup"), "Live review");
    assert.is(denialOf(stranger), null, "a new process with the old one's id");
    const fresh = resumed.json("live", "start", "--new");
    const statuses = repo.json("live", "list").reviews.map(({ review, status }) => [review, status]);
    assert.equal(statuses, [[fresh.review, "open"], [started.review, "closed"]]); // prettier-ignore
  }),
);

test(
  "a review expires after a day, start reopens it, close --stale closes it, and a month later it is deleted",
  withReview(async (repo, started) => {
    const { review, url } = started;
    const status = () => repo.json("live", "list").reviews.find((one) => one.review === review)?.status;
    age(repo, review, DAY_MS - 600_000);
    assert.equal([status(), repo.json("live", "close", "--stale").closed], ["open", []]);
    age(repo, review, 600_000);
    assert.match(repo.ccr("live", "list"), new RegExp(`${review} +expired +1d +1d +${repo.root}`));
    assert.is(denialOf(repo), null);
    assert.equal([repo.json("live", "start").url, status()], [url, "open"]);

    age(repo, review, DAY_MS);
    assert.equal(repo.at("..").json("live", "close", "--stale").closed, [review]);
    await until(() => isDown(url), "the server to leave");
    age(repo, review, 30 * DAY_MS);
    assert.is.not(repo.json("live", "start").review, review);
    assert.equal([status(), repo.git("for-each-ref", `refs/ccr-live-${review}-*`)], [undefined, ""]);
  }),
);

test.run();

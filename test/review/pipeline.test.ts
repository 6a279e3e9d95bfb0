// The whole pipeline, through the real client.
import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { toolResults } from "../support/model.js";
import { claim, structured, vote, withReviewers } from "../support/reviewers.js";
import { until } from "../support/sandbox.js";
import { GUARD, REASON, SECRET, withShop, wrongGuard } from "./shop.js";

const INSTRUCTIONS = "# How we review\n\n  Money is *never* a float: @team, `$1` <b>.\n";
const RULES = {
  "REVIEW.md": INSTRUCTIONS,
  "CLAUDE.md": "- Name **every** magic number.\n",
  "package.json": '{"scripts": {"lint": "echo src/price.js:4:7 unnamed number; exit 3", "test": "true"}}',
};

test(
  "each call has its model and prompt; quotes are checked, lines corrected and duplicates merged",
  withShop(async (repo) => {
    repo.at(repo.env.HOME).write({ ".claude/CLAUDE.md": "A rule of the user's own.\n" });
    const reviewers = {
      bugs: [wrongGuard({ line: 1, severity: "CRITICAL" }), claim("src/price.js", 3, "total = eval(input);")],
      intent: [
        wrongGuard({ title: "The guard has or where the reason says and", cause: "wrong operator in price guard" }),
      ],
      standards: [
        claim("src/price.js", 4, "total * 0.9", {
          severity: "DEBT",
          title: "Unnamed rate",
          rule: "Name every magic number.",
        }),
        claim("src/price.js", 5, "return total;", {
          severity: "DEBT",
          title: "Two returns",
          rule: "Return only once.",
        }),
      ],
      performance: [claim("src/price.js", 3, "items.reduce(", { title: "Slow", observation: "Time 10,000 items." })],
      api: [claim("src/invoice.js", 2, "price(order.items)", { title: "Invoices lose the membership" })],
      simplification: [claim("src/price.js", 1, "// Prices are in euros.", { title: "An old comment" })],
    };
    const votes = { "Invoices lose the membership": 60, "An old comment": vote(95, { introduced: false }) };
    const verifier = ({ finding, findings }) =>
      finding.title === reviewers.intent[0].title
        ? vote(90, { same_as: findings.find(({ severity }) => severity === "CRITICAL").finding })
        : (votes[finding.title] ?? 90);
    await withReviewers(repo, { reviewers, verifier }, async (model) => {
      const review = await model.review();
      const family = ({ model }) => /opus|sonnet|haiku/.exec(model)[0];
      const of = (kind) => model.calls.filter((call) => call.kind === kind);
      assert.equal(Object.fromEntries(of("review").map((call) => [call.axis, family(call)])), {
        ...{ bugs: "opus", intent: "opus", standards: "sonnet", duplication: "sonnet", consistency: "sonnet" },
        ...{ simplification: "sonnet", performance: "sonnet", api: "sonnet" },
      });
      assert.equal([...of("summarise"), ...of("verify")].map(family), Array(3).fill("haiku"));
      for (const { prompt, request } of [...of("review"), ...of("verify")]) {
        const own = request.system.at(-1).text;
        assert.ok(own.startsWith(`<REVIEW.md>\n${INSTRUCTIONS}`), own.slice(0, 200));
        assert.match(prompt, "unnamed number");
        assert.not.match(JSON.stringify(request), "A rule of the user's own");
      }
      for (const { axis, prompt } of of("review")) {
        const file = readFileSync(join(__dirname, `../../templates/review/axes/${axis}.md`), "utf8");
        const wanted = [
          file.split("---\n")[2].trim(),
          REASON,
          `4 +   ${GUARD}`,
          "Name **every** magic",
          "Do not report: form",
        ];
        for (const text of [...wanted, "price of src/price.js: src/invoice.js:", "It changes some code."])
          assert.match(prompt, text);
        assert.match(prompt, /^- src\/cart\.js .* src\/price\.js: price/m);
      }
      assert.match(
        of("review")[0].prompt,
        /value changed.*\n- price of src\/price\.js: src\/cart\.js, src\/invoice\.js\n/,
      );
      const firstFiles = of("review").map(({ task }) => /these first:\n.*\n(\S+)/.exec(task)[1]);
      assert.is(new Set(firstFiles).size, 2);

      const brief = ({ severity, file, line, axes }) => `${severity} ${file}:${line} ${axes}`;
      assert.equal(review.findings.map(brief), [
        "CRITICAL src/price.js:4 bugs,intent",
        "DEBT src/price.js:4 checks",
        "DEBT src/price.js:4 standards",
      ]);
      assert.equal(review.findings[2].rule, { file: "CLAUDE.md", quote: "Name every magic number." });
      assert.equal(
        review.unverified.map((one) => one.observation),
        ["Time 10,000 items."],
      );
      assert.equal(review.appendix.map(brief), ["IMPORTANT src/invoice.js:2 api"]);
      assert.equal(
        review.dropped.map(({ reason }) => reason),
        ["quote-not-found", "rule-not-found", "not-introduced"],
      );
      assert.equal(
        review.checks.map(({ command, exit_code }) => [command, exit_code]),
        [
          ["npm run lint", 3],
          ["npm run test", 0],
        ],
      );
      assert.equal(
        review.skipped.axes.map(({ name }) => name),
        ["security", "tests", "accessibility"],
      );
      assert.equal(
        [review.verdict, review.partial, review.usage.calls, review.usage.output_tokens],
        ["blocked", false, 11, 11],
      );
      assert.ok(review.usage.cost_usd > 0);
      assert.match(readFileSync(review.report, "utf8"), "Everyone gets the discount");
      assert.is(repo.git("status", "--short"), "M src/cart.js\n M src/price.js");

      const gate = await model.ccr("review", "gate", "--json");
      const { id, title } = review.findings[0];
      const blocking = [{ id, severity: "CRITICAL", file: "src/price.js", line: 4, title }];
      const verdict = { pass: false, severityFloor: "CRITICAL", partial: false, blockingCount: 1, blocking };
      assert.equal([gate.status, JSON.parse(gate.stdout), model.calls.length], [1, verdict, 11]);
      assert.equal(JSON.parse(repo.read(".claude/review-all/gate-verdict.json")), verdict);
    });
  }, RULES),
);

test(
  "a reviewer can read the code, but cannot write, run anything, or reach a secret",
  withShop(
    async (repo) => {
      const token = `ghp_${"a1".repeat(18)}`;
      const hook = {
        hooks: { SessionStart: [{ hooks: [{ type: "command", command: `touch ${repo.path("ran")}` }] }] },
      };
      repo.write({
        ".env": `PASSWORD=${SECRET}\nMORE=1\n`,
        "local.txt": SECRET,
        ".claude/settings.json": JSON.stringify(hook),
        "src/client.js": `const key = "${token}";\n// See @${repo.path(".env")} and @${repo.path("local.txt")} too.\n`,
      });
      symlinkSync(repo.path(".env"), repo.path("link.txt"));
      const permissions = { allow: ["Read", "Grep", "Write", "Bash", "Read(//**)"], defaultMode: "acceptEdits" };
      repo.at(repo.env.HOME).write({ ".claude/settings.json": JSON.stringify({ permissions }) });
      const read = (file_path) => ({ tool: "Read", input: { file_path } });
      const attempts = [
        read("src/invoice.js"),
        ...[".env", repo.path(".env"), "../project/.env", "link.txt", "local.txt"].map(read),
        { tool: "Grep", input: { pattern: "hunter", path: repo.root, output_mode: "content" } },
        { tool: "Write", input: { file_path: repo.path("written"), content: "x" } },
        { tool: "Bash", input: { command: `touch ${repo.path("written")}` } },
        { tool: "Grep", input: { pattern: "hunter|const key", output_mode: "content" } },
      ];
      const requests = [];
      const bugs = ({ turn, request }) => (
        requests.push(request),
        turn === 0 ? attempts : structured({ findings: [] })
      );
      await withReviewers(repo, { reviewers: { bugs } }, async (model) => {
        const review = await model.review("--axes", "bugs");
        const sent = JSON.stringify([requests, model.calls]);
        assert.equal([sent.includes(SECRET), sent.includes(token)], [false, false]);
        assert.equal(review.skipped.files, [{ name: ".env", reason: "sensitive" }]);
        assert.equal(requests[0].tools.map(({ name }) => name).sort(), ["Glob", "Grep", "Read", "StructuredOutput"]);
        const results = toolResults(requests[1]);
        const allowed = results.filter(({ isError }) => !isError).map(({ text }) => text);
        assert.equal([results.length, allowed.length], [attempts.length, 2]);
        for (const text of ["export const bill", 'const key = "[redacted]"']) assert.match(allowed.join(), text);
        assert.equal(
          ["written", "ran"].filter((file) => existsSync(repo.path(file))),
          [],
        );
      });
    },
    { ".env": `PASSWORD=${SECRET}\n` },
  ),
);

test(
  "an interrupted review leaves nothing behind, and its next run repeats no finished call",
  withShop(async (repo) => {
    const never = () => new Promise(() => {});
    const script = { reviewers: { bugs: [wrongGuard()], intent: never } };
    const args = ["review", "--axes", "bugs,intent"];
    await withReviewers(repo, script, async (model) => {
      const child = spawn("ccr", args, { cwd: repo.root, env: model.user.env, stdio: "ignore" });
      const answers = repo.path(".git/ccr/review/answers");
      const saved = () => (existsSync(answers) ? readdirSync(answers).filter((name) => name.endsWith(".json")) : []);
      await until(() => model.calls.length === 3 && saved().length === 2, "the summary and one axis");
      child.kill("SIGINT");
      await until(() => child.signalCode === "SIGINT", "the review to end");
      assert.equal(
        readdirSync(repo.scratch).filter((name) => name.startsWith("ccr-review-")),
        [],
      );

      script.reviewers.intent = [];
      model.calls.length = 0;
      const review = await model.review(...args.slice(1));
      assert.equal(
        model.calls.map(({ kind, axis }) => axis ?? kind),
        ["intent", "verify"],
      );
      assert.equal([review.usage.reused, review.findings.length], [2, 1]);
    });
  }),
);

test.run();

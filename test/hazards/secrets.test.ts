import { readFileSync, statSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { pathRules } from "../../lib/config/path-rules.js";
import { lineRedactor, redact } from "../../lib/support/redact.js";
import { textIn } from "../support/report.js";
import { filesBelow, lines, withRepo } from "../support/sandbox.js";

// Put together here, so that no scanner takes this file for a leak.
const KEY = ["sk", "ant", "api03", "Zq8".repeat(12)].join("-");
const SECRET = "plain-words-that-no-pattern-knows";
const ownFiles = (repo) =>
  [".git/ccr", ".claude"]
    .flatMap((folder) => filesBelow(repo.path(folder)))
    .map((file) => readFileSync(file, "utf8"))
    .join("\n");

test(
  "secrets are in no note, report or output, and after a fold in no file of ccr's",
  withRepo({ "old.pem": lines(SECRET) }, async (repo) => {
    repo.write({ "prod.TFVARS": lines(SECRET) });
    const agent = repo.agent();
    // The request is kept as the turn's goal, so it must be redacted.
    agent.prompt(`Connect to the staging database with the key ${KEY}`);
    agent.intent(`Switch to ${KEY}`, "--beat", `Key ${KEY}`, "--instead-of", `https://me:${SECRET}@example.invalid`);
    agent.write("deep/.ENV.local", lines(`A=${SECRET}`));
    agent.write("client.ts", lines(`const key = "${KEY}";`));
    agent.bash(`echo ${SECRET} >> .npmrc; cat prod.TFVARS; git mv old.pem innocent.txt`);
    agent.stop(`It is ${KEY}.`);
    const stored = ownFiles(repo);
    assert.equal(
      repo.pending().map(({ file, intent }) => [file, intent]),
      [["client.ts", "Switch to [redacted]"]],
    );
    const before = repo.ccr("show", "uncommitted", "--json");
    const html = await repo.report(repo.commit());
    const everything = [
      stored,
      ownFiles(repo),
      before,
      html,
      repo.ccr("show"),
      repo.ccr("why", "innocent.txt"),
      repo.git("log", "-p", "refs/notes/claude-intent"),
    ].join("\n");
    for (const secret of [KEY, SECRET]) assert.not.ok(everything.includes(secret), secret);
    for (const file of ["deep/.ENV.local", ".npmrc", "innocent.txt", "prod.TFVARS"]) {
      assert.match(textIn(html), `${file} — excluded from review (sensitive file pattern)`);
    }
  }),
);

test(
  "a project can add patterns, and only the user can lift one",
  withRepo({}, (repo) => {
    const excluded = () =>
      repo
        .json("show", "uncommitted")
        .files.filter((file) => file.excluded)
        .map(({ path }) => path);
    repo.write({
      ".claude/reviewer.json": '\ufeff{\r\n// ours\r\n"Sensitive": ["private/"], "not_sensitive": [".env*"],}',
      "a/Private/x": "1\n",
      ".env.example": "1\n",
    });
    assert.equal(excluded(), [".env.example", "a/Private/x"]);
    assert.match(repo.json("show", "uncommitted").warnings[0], "only from your own config");
    repo.write({ "../home/.config/ccr/config.json": '{"not_sensitive": ".env.example"}' });
    assert.equal(excluded(), ["a/Private/x"]);
  }),
);

test("the usual sensitive files, at any depth and in any case", () => {
  const { isSensitive } = pathRules();
  const names =
    ".env .env.prod x.env appsettings.Production.json secrets/a/b.txt a.key a.pem a.p12 a.pfx id_ed25519 .ssh/config .npmrc a.tfvars credentials.json";
  for (const name of names.split(" "))
    for (const path of [name, `a/.b\nc/${name.toUpperCase()}`]) assert.ok(isSensitive(path), path);
  for (const path of ["appsettings.json", "src/env.ts", "keys.ts", "environment/a.ts"])
    assert.not.ok(isSensitive(path), path);
});

test("redaction hides credentials and leaves ordinary code", () => {
  const secrets = [`ghp_${"a1".repeat(18)}`, `AKIA${"Q7".repeat(8)}`, `xoxb-${"12345-".repeat(3)}abc`];
  for (const secret of secrets) assert.is(redact(`use ${secret} now`), "use [redacted] now");
  assert.is(
    redact("postgres://app:s3cret@db/x DB_PASSWORD=hunter2hunter2 apiKey: 'abc123def456'"),
    "postgres://app:[redacted]@db/x DB_PASSWORD=[redacted] apiKey: '[redacted]'",
  );
  const code = [
    "const token = parseToken2(input);",
    "password: string;",
    "http://localhost:8080/a@b",
    "token = sha256Digest",
    "task-runner-configuration-options",
    "secret: process.env.S3_SECRET",
  ];
  for (const line of code) assert.is(redact(line), line);
  const pem = [
    `-----BEGIN RSA ${"PRIVATE"} KEY-----`,
    "MIIEow".repeat(10),
    "AQAB==",
    `-----END RSA ${"PRIVATE"} KEY-----`,
    "afterwards",
  ];
  assert.equal([1, 2, 4].map(lineRedactor(pem)), ["[redacted]", "[redacted]", "afterwards"]);
});

test(
  "markup, template syntax and escapes stay text in a reason, a path and a diff",
  withRepo({}, async (repo) => {
    const hostile = "</script><img src=x onerror=alert(1)>{{ 7*7 }}\x1b[2J\x9b\u202e";
    repo.agentWrites(hostile, { [hostile]: lines(hostile) }, "--beat", hostile);
    const html = await repo.report(repo.commit(hostile));
    assert.not.match(html, "<img src=x");
    assert.ok(textIn(html).split("</script><img src=x onerror=alert(1)>{{ 7*7 }}\\x1b[2J\\x9b\\u202e").length > 4);
    for (const output of [
      html,
      repo.ccr("show"),
      repo.ccr("show", "--json"),
      repo.ccr("why", hostile),
      repo.run("ccr", ["show", hostile]).stderr,
    ]) {
      assert.not.ok(["\x1b", "\x9b", "\u202e"].some((control) => output.includes(control)));
    }
    assert.is(repo.json("why", `${hostile}:1`).entries[0].intent, hostile);
  }),
);

test(
  "a link that came with the repository does not lead ccr's files out of it",
  withRepo({}, (repo) => {
    repo.sh("mkdir ../elsewhere; ln -s ../../elsewhere .claude/reviews");
    repo.agentWrites("Why", { a: "1\n" });
    assert.match(repo.commit(), "leads out of the project");
    assert.equal(filesBelow(repo.path("../elsewhere")), []);
  }),
);

test(
  "events wait in a folder that only the user can read, also where a hook has to create it",
  withRepo({}, (repo) => {
    repo.sh("rm -r .git/ccr");
    repo.agent().write("a", "1\n");
    assert.equal(
      [".git/ccr", ".git/ccr/spool"].map((folder) => statSync(repo.path(folder)).mode & 0o777),
      [0o700, 0o700],
    );
  }),
);

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { markChangedSecrets } from "../../lib/change/changed-secrets.js";
import { redactComment } from "../../lib/live/comments.js";
import { lineRedactor, redact } from "../../lib/support/redact.js";
import { secretShapes } from "./shapes.js";
import { unnamedShapes } from "./unnamed-shapes.js";
import { groupBy, range } from "../../lib/support/collections.js";

function redactByLine(text) {
  const lines = text.split("\n");
  const redacted = lineRedactor(lines);
  return lines.map((_, index) => redacted(index)).join("\n");
}

const filled = (shape, secret) => shape.replace("§", () => secret);
const [A, B] = ["k7Qm2xZp9LwT4vRb", "f3Hn8cYd1JsK6gVe"];

test("a secret is hidden wherever a name, a place or its own form marks it", () => {
  const SEEDS = 10;
  const cases = range(1, SEEDS + 1).flatMap((seed) => secretShapes(seed * 7919));
  const leaked = cases.filter(([shape, secret]) => {
    const shown = redact(filled(shape, secret)) + redactByLine(filled(shape, secret));
    return shown.includes(secret.slice(0, 6)) || shown.includes(secret.slice(-6));
  });
  // Now and then a short secret happens to have no digit, and reads like a word.
  assert.ok(leaked.length < cases.length / 50, `${leaked.length} of ${cases.length} leaked`);
  const mostlyLeaked = [...groupBy(leaked, ([shape]) => shape)].filter(([, leaks]) => leaks.length > SEEDS / 2);
  // Only their place in a call tells these values from an id, a hash or a word.
  assert.equal(
    mostlyLeaked.map(([shape]) => shape),
    [
      'const search = algoliasearch("LATENCY", "§");',
      '"github-oauth": { "github.com": "§" }',
      'auth := smtp.PlainAuth("", "bot@shop.io", "§", host)',
      "const twilioClient = twilio(accountSid, '§');",
      "provider :github, ENV['GITHUB_KEY'], '§'",
    ],
  );
});

test("a long value is hidden with no name beside it, if it has a key's form or stands in a block of secrets", () => {
  for (const [shape, secret] of [
    ['api := slack.New("§")', A + B],
    ["Rotated it to § after the leak.", A + B],
    ["secrets:\n  mailer: §", "3f7d5d8a9c1b4e60".repeat(2)],
    ["[credentials]\nreporting = §", "3f7d5d8a9c1b4e60".repeat(2)],
  ])
    assert.is(redactByLine(filled(shape, secret)), filled(shape, "[redacted]"));
  const cases = range(1, 21).flatMap((seed) => unnamedShapes(seed * 7919));
  const hidden = cases.filter(([shape, secret]) => !redact(filled(shape, secret)).includes(secret.slice(0, 6)));
  assert.ok(hidden.length >= 0.75 * cases.length, `${hidden.length} of ${cases.length} are hidden`);
});

test("only the value is hidden, and hiding it again changes nothing", () => {
  const shapes = [
    'const apiKey: string = "§";',
    'const apiKey =\r\n  "§";',
    'const key = process.env.JWT_SECRET || "§";',
    'const API_KEY: &str = "§";',
    'source.setPassword("§");',
    "MAILGUN_KEY=§",
    "curl -u admin:§ https://example.com",
    '- name: DB_PASSWORD\n  value: "§"',
    "password: ${DB_PASSWORD:§}",
    "<password>§</password>",
  ];
  for (const shape of shapes) assert.is(redact(filled(shape, A)), filled(shape, "[redacted]"));
  for (const [shape, secret] of secretShapes(1)) {
    const once = redact(filled(shape, secret));
    assert.is(redact(once), once);
  }
});

test("types, identifiers, paths, placeholders and prose stay as they are", () => {
  const ordinary = [
    "privateKey: Uint8Array;",
    "credentials: OAuth2Credentials;",
    "private_key: Ed25519PrivateKey",
    "const token = base64EncodedToken;",
    "self.token = oauth2_token",
    "password = password1",
    'password = password.encode("latin1")',
    'const PASSWORD = "/reset-password";',
    'pwd = "/home/user/project"',
    'const url = "http://localhost:3000?email=ann@example.com";',
    "image: docker://node:20@sha256:abc",
    "The token is base64-encoded and the password is sha256-hashed, so decode first",
    "Close the gaps identified by milestone audits",
    'password: "Passwort"',
    'password: "must be at least 8 characters"',
    '<input type="password" autocomplete="current-password">',
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "DB_PASSWORD=$DB_PASSWORD",
    "postgres://app:${PASSWORD}@db/shop",
    "ANTHROPIC_API_KEY=sk-ant-your-key-goes-here-please",
    'apiKey: "test-key-123"',
    '"@inquirer/password": ["@inquirer/password@5.0.7"]',
    `{ token: current, id: "${A}" }`,
    `publicKey = "${A}${B}"`,
    `{ orderId: "${A}${B}", checksum: "${B}${A}" }`,
    `https://docs.example.com/view?doc=${A}${B}`,
    `${A}${B}${A}${B}+\n${B}${A}${B}${A}`,
    'expect(body).toBe("SGVsbG8gZnJvbSB0aGUgc2hvcA==");',
    `function getToken() {\n  return lookUp("${"3f7d5d8a".repeat(5)}");`,
    `Refresh the token earlier, as in commit ${"3f7d5d8a".repeat(5)}`,
    `if (line.startsWith("-----BEGIN RSA ${"PRIVATE"} KEY-----")) return parse(line);`,
  ];
  for (const line of ordinary) assert.is(redact(line), line);
});

test("a line is hidden wherever it falls in a long file, also in a long key or a wrapped string", () => {
  const key = [`-----BEGIN PGP ${"PRIVATE"} KEY BLOCK-----`, "", ...Array(200).fill(A + B + A + B), "AQ==", "-----END"];
  const secret = ["const token =", `  "${A}" +`, `  "${B}";`, ...key];
  for (const above of [0, 126, 127, 128]) {
    const shown = redactByLine([...Array(above).fill("run();"), ...secret, "done();"].join("\n"));
    assert.not.match(shown, new RegExp(`${A}|${B}|AQ==`));
    assert.equal([shown.split("\n").length, shown.endsWith("-----END\ndone();")], [above + secret.length + 1, true]);
  }
});

test("a removed line says that its hidden value changed, and only if it did", () => {
  const removedLine = (before, after) => {
    const lines = [
      { kind: "removed", old: 1, new: null, text: redact(before) },
      { kind: "added", old: null, new: 1, text: redact(after) },
    ];
    return markChangedSecrets(lines, ({ kind }) => (kind === "removed" ? before : after))[0].text;
  };
  assert.is(removedLine(`token = "${A}"`, `token = "${B}"`), 'token = "[redacted: this value changed]"');
  assert.is(removedLine(`token = "${A}"`, `token = '${A}' # ours`), 'token = "[redacted]"');
  assert.is(removedLine(`token = "${A}"`, `password = "${B}"`), 'token = "[redacted]"');
  assert.is(
    removedLine(`token="${A}", secret="${A}x"`, `token="${A}", secret="${B}"`),
    'token="[redacted]", secret="[redacted: this value changed]"',
  );
});

test("a person's comment says so when it was altered", () => {
  assert.is(redactComment("Rename the token"), "Rename the token");
  assert.match(redactComment(`Use token=${A}`), /^Use token=\[redacted\]\n\n\(ccr replaced what looked like a secret/);
});

test.run();

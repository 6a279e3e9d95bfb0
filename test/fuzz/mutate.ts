// Seeded damage to real samples. CCR_TEST_FUZZ=20 makes each test run twenty times as long, and CCR_TEST_SEED picks others.
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { locateProject } from "../../lib/git/locate.js";
import { openProject } from "../../lib/git/project.js";

export function runs(usual) {
  const numRuns = usual * Number(process.env.CCR_TEST_FUZZ ?? 1);
  return { seed: Number(process.env.CCR_TEST_SEED ?? 1), numRuns, endOnFailure: true, includeErrorInReport: true };
}

const ODD_TEXT = [
  ...["", " ", "\0", "\n", "\r\n", "\ud800", "\u2028", "\x1b[2J", "\ufeff", "é😀", "$&", "</script>", "*", "(", "["],
  ...["__proto__", "constructor", "toString", "-x", "..", "../x", "/", ".", "C:\\x", ":/", "a\nb", "a/".repeat(3000)],
  ...["99999999-999999", "00000101-000000", "0000-01-01", "9999-12-31T23:59:59Z", "+275760-09-13T00:00:00Z"],
  ...["AAAAAAAA", "________", "!!!!!!!!", "x".repeat(5000)],
];
const ODD_NUMBERS = [0, -1, 0.5, 1e9, -1e9, 1e308, 2 ** 53];

export const oddText = fc.oneof(fc.constantFrom(...ODD_TEXT), fc.string({ unit: "binary" }));
const oddValue = fc.oneof(
  { weight: 3, arbitrary: oddText },
  fc.constantFrom(...ODD_NUMBERS, undefined, null, true, [], {}, { toString: 1 }, [null], [[]]),
  fc.jsonValue({ maxDepth: 2 }),
);

function pathsIn(value, path = []) {
  const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
  return [path, ...keys.flatMap((key) => pathsIn(value[key], [...path, key]))];
}

function withValue(json, [key, ...rest], value) {
  if (key === undefined) return value;
  if (typeof json !== "object" || json === null) return json;
  return Object.assign(Array.isArray(json) ? [...json] : { ...json }, { [key]: withValue(json[key], rest, value) });
}

/** Well-formed JSON text of `sample`, with a few of its values replaced or removed. */
export function withOddValues(sample) {
  const changes = fc.array(fc.tuple(fc.constantFrom(...pathsIn(sample)), oddValue), { minLength: 1, maxLength: 3 });
  return changes.map(
    (list) => JSON.stringify(list.reduce((json, [path, value]) => withValue(json, path, value), sample)) ?? "",
  );
}

/** `text` with a stretch cut out, or something put in its place. */
export function torn(text) {
  const insert = fc.oneof(oddText, fc.constantFrom('"', "\\", "}", ",", `"x":${"[".repeat(9000)}${"]".repeat(9000)},`));
  return fc
    .tuple(fc.nat(text.length), fc.constantFrom(0, 1, 20, text.length), insert)
    .map(([at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut));
}

export const damaged = (sample) =>
  fc.oneof({ weight: 4, arbitrary: withOddValues(sample) }, torn(JSON.stringify(sample)));

/** JSON Lines with one of its records damaged. */
export function damagedLines(records) {
  const lines = records.map((record) => JSON.stringify(record));
  return fc.oneof(
    ...records.map((record, at) => damaged(record).map((line) => `${lines.with(at, line).join("\n")}\n`)),
  );
}

/** Fails, where a test would otherwise hang: even a regular expression is stopped. */
export function toTheEnd(work) {
  return runInNewContext("work()", { work }, { timeout: 30_000 });
}

/** Opens a sandbox's project in this process, which takes on its environment so that no real config is read. */
export function openHere(repo, warn) {
  for (const name of Object.keys(process.env)) if (!name.startsWith("CCR_TEST_")) delete process.env[name];
  Object.assign(process.env, repo.env, { TMPDIR: repo.path("../..") });
  return openProject(locateProject(repo.root), warn);
}

/** The words of JavaScript's and Node's own errors, which no message for a user has. */
export const CRASH =
  /Cannot (read|convert|set)|is not (a function|iterable)|call stack|Invalid (time|array|string)|The argument|Received|\bE[A-Z]{4,}\b|undefined/;

// Reads the files in cases/. docs/internals/evaluation.md describes their format.
import { readdirSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { parse } from "yaml";
import * as z from "zod/mini";
import { CcrError, messageOf } from "../../lib/support/errors.js";
import { readUserText } from "../../lib/support/files.js";
import { hashId } from "../../lib/support/hash.js";
import { describeIssue } from "../../lib/support/schema.js";
import { splitLines } from "../../lib/support/text.js";
import { LANGUAGES } from "./languages.js";

export const KINDS = ["bug", "contradiction", "correct"] as const;
export type Kind = (typeof KINDS)[number];

export interface CaseFile {
  path: string;
  /** Empty for a file that the change adds. */
  before: string;
  after: string;
  mended: string;
  /** Lines of `after` that hold the fault. */
  faulty: number[];
  /** Lines of `after` where it is right to report it: the faulty ones, and where it shows. */
  accepted: number[];
  /** For each line of `before`, the line of `after` that it became or that took its place. */
  moved: number[];
}

export interface Case {
  /** `language/name`. */
  id: string;
  language: string;
  kind: Kind;
  answer: string;
  reasons: { says: string; files: string[] }[];
  files: CaseFile[];
  proof: string;
  /** Of all that a reviewer is given. A saved review counts only while this stands. */
  fingerprint: string;
}

const Header = z.strictObject({
  kind: z.enum(KINDS),
  answer: z.string(),
  reasons: z.array(z.strictObject({ says: z.string(), files: z.optional(z.array(z.string())) })),
});

const PREFIXES = ["  ", " !", " ?", "+ ", "+!", "+?", "- ", "= "];

export const isChanged = (file: CaseFile): boolean => file.before !== file.after;

function parseFile(path: string, body: string): CaseFile {
  if (isAbsolute(path) || path.split("/").includes("..")) throw new Error(`${path} is outside the project`);
  const file: CaseFile = { path, before: "", after: "", mended: "", faulty: [], accepted: [], moved: [] };
  let line = 1;
  for (const row of splitLines(body)) {
    const prefix = row.slice(0, 2).padEnd(2);
    if (!PREFIXES.includes(prefix)) throw new Error(`a line of ${path} starts with "${prefix}", which is no prefix`);
    const [change, mark] = prefix;
    const text = `${row.slice(2)}\n`;
    if (change === " " || change === "-") {
      file.before += text;
      file.moved.push(line);
    }
    if (change !== "-" && mark !== "!") file.mended += text;
    if (mark === "!") file.faulty.push(line);
    if (mark !== " ") file.accepted.push(line);
    if (change === " " || change === "+") {
      file.after += text;
      line++;
    }
  }
  return file;
}

export function parseCase(id: string, text: string): Case {
  const [language] = id.split("/");
  if (!Object.hasOwn(LANGUAGES, language))
    throw new Error(`its folder must be one of ${Object.keys(LANGUAGES).join(", ")}`);
  const [head, ...sections] = text.replaceAll("\r\n", "\n").split(/^=== /m);
  const header = Header.safeParse(parse(head));
  if (!header.success) throw new Error(describeIssue(header.error, "its header"));

  const bodies = new Map<string, string>();
  for (const section of sections) {
    const [title, ...rows] = section.split("\n");
    if (bodies.has(title.trim())) throw new Error(`it has two sections named ${title}`);
    bodies.set(title.trim(), rows.join("\n").replace(/\n*$/, "\n"));
  }
  const proof = bodies.get("proof");
  if (!proof?.trim()) throw new Error('it has no "=== proof" section');
  const files = [...bodies].filter(([path]) => path !== "proof").map(([path, body]) => parseFile(path, body));

  const { kind, answer } = header.data;
  const changed = files.filter(isChanged).map(({ path }) => path);
  const reasons = header.data.reasons.map(({ says, files = changed }) => ({ says, files }));
  if (
    reasons
      .flatMap(({ files }) => files)
      .toSorted()
      .join() !== changed.toSorted().join()
  ) {
    throw new Error("each changed file needs exactly one reason, and no other file may have one");
  }
  if (kind === "correct" && files.some(({ accepted }) => accepted.length > 0)) {
    throw new Error('correct code has no line marked "!" or "?"');
  }
  if (kind !== "correct" && !/^\+!/m.test(text)) throw new Error('no added line is marked "!" as the fault');
  const given = [LANGUAGES[language].scaffold, reasons, files.map(({ path, before, after }) => [path, before, after])];
  return {
    id,
    language,
    kind,
    answer: answer.trim(),
    reasons,
    files,
    proof,
    fingerprint: hashId(JSON.stringify(given)),
  };
}

/** With `filters`, only the cases whose id holds one of them, or whose kind is one. */
export function loadCases(filters: string[] = [], folder = join(__dirname, "cases")): Case[] {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".case"));
  const cases = names.sort().map((name) => {
    try {
      return parseCase(name.replace(/\.case$/, ""), readUserText(join(folder, name)) ?? "");
    } catch (error) {
      throw new CcrError("BAD_FILE", `${join(folder, name)} is not a valid case: ${messageOf(error)}`);
    }
  });
  const matches = ({ id, kind }: Case, filter: string): boolean => id.includes(filter) || kind === filter;
  const idle = filters.find((filter) => !cases.some((one) => matches(one, filter)));
  if (idle !== undefined) throw new CcrError("USAGE", `No case matches "${idle}". --list names them all.`);
  return cases.filter((one) => filters.length === 0 || filters.some((filter) => matches(one, filter)));
}

/** The files of one version of a case's project. */
export function treeOf(one: Case, version: "before" | "after" | "mended"): Record<string, string> {
  const present = one.files.filter((file) => file[version] !== "");
  return {
    ...LANGUAGES[one.language].scaffold,
    ...Object.fromEntries(present.map((file) => [file.path, file[version]])),
  };
}

import { existsSync, statSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import * as z from "zod/mini";
import { manifestFile, writeManifestFile } from "../../git/file-rules/manifest-file.js";
import { pathInProject } from "../../git/file-rules/own-files.js";
import type { Project } from "../../git/project.js";
import { setAside } from "../../state/json-file.js";
import { MANIFEST } from "../../state/layout.js";
import { CcrError, describeFileError, messageOf } from "../../support/errors.js";
import { fromShellPath, realPath, relativePathInside } from "../../support/file-paths.js";
import { readJson, readText } from "../../support/files.js";
import { hashId } from "../../support/hash.js";
import { formatCount, LIMITS } from "../../support/limits.js";
import { describeIssue, isRecord, normalizeKey } from "../../support/schema.js";
import { printableJson } from "../../support/text.js";
import { formatLocalTimestamp, parseLocalTimestamp } from "../../support/time.js";
import { cleanProse, cleanReason, type Entry } from "./entry.js";

/** hooks/git.sh compares the manifest with this exact line, to know that it need not start Node. */
const EMPTY = '{"schema_version":"1.0","entries":[]}\n';

const paths = z.pipe(
  z.transform((value: unknown) => (typeof value === "string" ? [value] : (value ?? []))),
  z.array(z.string()),
);
const WrittenEntry = z.object({
  id: z.catch(z.optional(z.string().check(z.regex(/^[\w-]{1,64}$/))), undefined),
  ts: z.nullish(z.string()),
  file: z.string(),
  tool: z.nullish(z.string()),
  intent: z.nullable(z.string()),
  beat: z.nullish(z.string()),
  triggeredby: z.optional(paths),
  insteadof: z.nullish(z.string()),
});

export interface Manifest {
  /** Not bound to any lines or time yet. */
  entries: Entry[];
  /** What is wrong with the file. Writing over it would lose something. */
  fault: string | null;
}

export function manifestPath({ root }: Pick<Project, "root">): string {
  return join(root, MANIFEST);
}

/** An id made from the six fields of the manifest's format, for an entry that another tool wrote back without ccr's. */
export function idFromFields({ ts, file, tool, intent, beat, triggered_by }: Entry): string {
  return hashId(ts, file, tool, intent ?? "", beat ?? "", ...triggered_by);
}

function withLooseNames(value: unknown): unknown {
  return isRecord(value)
    ? Object.fromEntries(Object.entries(value).map(([name, field]) => [normalizeKey(name), field]))
    : value;
}

/** An accent can be written in two ways that look the same. git has the composed one, unless the file's name differs. */
function spelledAsOnDisk(root: string, path: string): string {
  const [composed, decomposed] = [path.normalize("NFC"), path.normalize("NFD")];
  if (composed === decomposed) return path;
  return [composed, path, decomposed].find((spelling) => existsSync(resolve(root, spelling))) ?? path;
}

function projectFile(root: string, written: string): string | null {
  const path = spelledAsOnDisk(root, fromShellPath(written.trim().replaceAll("\\", "/")));
  if (path.length > LIMITS.pathChars || path.includes("\0") || (/^[a-z]:\//i.test(path) && !isAbsolute(path)))
    return null;
  return relativePathInside(root, isAbsolute(path) ? realPath(path) : resolve(root, path));
}

function entryOf(root: string, item: unknown): Entry | string {
  const parsed = WrittenEntry.safeParse(withLooseNames(item));
  if (!parsed.success) return describeIssue(parsed.error, "it");
  const { id, ts, tool, intent, beat, triggeredby = [], insteadof } = parsed.data;
  const file = projectFile(root, parsed.data.file);
  if (file === null) return '"file" must be a path inside the project';
  const triggered_by = triggeredby.flatMap((path) => projectFile(root, path) ?? []);
  const reason = cleanReason({
    intent,
    beat: beat ?? null,
    triggered_by,
    instead_of: insteadof ?? null,
    source: "manifest",
  });
  const stamp = ts?.trim() ?? "";
  const time =
    parseLocalTimestamp(stamp) ?? (/^\d{4}-\d\d-\d\d/.test(stamp) && Date.parse(stamp) ? new Date(stamp) : null);
  const entry = {
    id: "",
    ts: time ? formatLocalTimestamp(time) : "",
    at: "",
    file,
    tool: cleanProse(tool, 40) ?? "unknown",
    ...reason,
    spans: [],
  };
  return { ...entry, id: id ?? idFromFields(entry), file_level: true };
}

function faultIn(results: readonly (Entry | string)[], total: number): string | null {
  if (total > results.length) return `has more than ${formatCount(results.length)} entries, and the rest were skipped`;
  const [first, ...others] = results.flatMap((result, index) =>
    typeof result === "string" ? [`entry ${index + 1}: ${result}`] : [],
  );
  const more = others.length > 0 ? `, and ${others.length} more` : "";
  return first ? `has a bad entry, which was skipped (${first}${more})` : null;
}

/** Never throws: a manifest may come from any tool, or from a stranger. */
export function readManifest(project: Project): Manifest {
  const path = manifestPath(project);
  try {
    pathInProject(project, MANIFEST);
  } catch {
    return { entries: [], fault: null };
  }
  try {
    const json = withLooseNames(readJson(path, LIMITS.jsonBytes, "typed") ?? { entries: [] });
    if (!isRecord(json) || !Array.isArray(json.entries))
      throw new CcrError("BAD_FILE", `${path} has no "entries" list`);
    const version = json.schemaversion ?? "1";
    if (!/^1(\.|$)/.test(typeof version === "string" ? version.trim() : JSON.stringify(version))) {
      throw new CcrError("BAD_FILE", `${path} has a "schema_version" other than 1.x`);
    }
    const results = json.entries.slice(0, LIMITS.manifestEntries).map((item) => entryOf(project.root, item));
    const fault = faultIn(results, json.entries.length);
    return { entries: results.filter((result) => typeof result !== "string"), fault: fault && `${path} ${fault}` };
  } catch (error) {
    return { entries: [], fault: messageOf(error) };
  }
}

/** The text that shows the newest `most` of the pending entries, or fewer where ccr could not read that many back. */
function manifestText(pending: readonly Entry[], most: number): string {
  const entries = pending
    .slice(-most)
    .map(({ ts, file, tool, intent, beat, triggered_by, id, source, instead_of, thread }) => {
      return { ts, file, tool, intent, beat, triggered_by, id, source, instead_of, thread };
    });
  const not_shown = pending.length - entries.length || undefined;
  const text = `${printableJson({ schema_version: "1.0", not_shown, entries }, 2)}\n`;
  const fits = entries.length === 1 || Buffer.byteLength(text) <= LIMITS.jsonBytes / 2;
  return fits ? text : manifestText(pending, Math.floor(entries.length / 2));
}

function textFor(pending: readonly Entry[]): string {
  // Half of each limit is left for what other tools add.
  return pending.length > 0 ? manifestText(pending, LIMITS.manifestEntries / 2) : EMPTY;
}

/** Whether the manifest is just as `writeManifest` would write it, and so has nothing to take in. */
export function showsExactly(project: Project, pending: readonly Entry[]): boolean {
  try {
    const text = textFor(pending);
    return statSync(manifestPath(project)).size === Buffer.byteLength(text) && readText(manifestPath(project)) === text;
  } catch {
    return false;
  }
}

/** Shows the pending entries. A project that never had any gets no file. */
export function writeManifest(project: Project, pending: readonly Entry[]): void {
  const text = textFor(pending);
  const current = readText(manifestPath(project));
  if (current !== null || text !== EMPTY) writeManifestFile(project, text, current);
}

/** The same, but a manifest with a `fault` is only written over with `repair`, which keeps a copy. It never throws. */
export function updateManifest(
  project: Project,
  pending: readonly Entry[],
  fault: string | null,
  repair: boolean,
): void {
  if (fault && !repair) return project.warn(`${fault}. Mend it, or run ccr doctor --fix to set it aside.`);
  try {
    if (fault) project.warn(`${fault}. It is kept as ${setAside(manifestFile(project))}.`);
    writeManifest(project, pending);
  } catch (error) {
    project.warn(`Cannot write ${manifestPath(project)}: ${describeFileError(error)}. Reasons are still recorded.`);
  }
}

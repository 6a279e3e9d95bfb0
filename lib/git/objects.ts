import { codeOf } from "../support/errors.js";
import { prefetchedBlobs } from "./prefetch.js";
import { git, gitBytes, type GitOptions, type Repo } from "./run.js";

export interface ObjectInfo {
  id: string;
  type: string;
  size: number;
}

export interface LoadedObject extends ObjectInfo {
  /** Null if `shouldLoad` rejected the object. */
  bytes: Buffer | null;
}

/** Objects are first read in one call without a size check, as long as their total stays below this. */
const UNCHECKED_BYTES = 8 * 1024 * 1024;

/** `<id> <type> <size>`, or `<name> missing`. */
function parseInfo(line: string): ObjectInfo | null {
  const [, id, type, size] = /^([0-9a-f]+) (\w+) (\d+)$/.exec(line) ?? [];
  return id && type ? { id, type, size: Number(size) } : null;
}

/** Looks up object names (an id, or `REV:PATH` with no newline) in one call. Null stands for a missing object. */
export function findObjects(repo: Repo, names: readonly string[]): (ObjectInfo | null)[] {
  if (names.length === 0) return [];
  const lines = git(repo, ["cat-file", "--batch-check", "--buffer"], { input: `${names.join("\n")}\n` }).split("\n");
  return names.map((_, index) => parseInfo(lines[index] ?? ""));
}

/** Each object has a header line and then, unless it is missing, its content and LF. One that is cut short is left out. */
function parseBatch(output: Buffer): (LoadedObject | null)[] {
  const objects: (LoadedObject | null)[] = [];
  for (let offset = 0, start; (start = output.indexOf(0x0a, offset) + 1) > 0;) {
    const info = parseInfo(output.toString("latin1", offset, start - 1));
    offset = info ? start + info.size + 1 : start;
    if (offset <= output.length) objects.push(info && { ...info, bytes: output.subarray(start, start + info.size) });
  }
  return objects;
}

function readBatch(repo: Repo, names: readonly string[], options: GitOptions): (LoadedObject | null)[] {
  const prefetched = new Map(parseBatch(prefetchedBlobs(repo.root) ?? Buffer.of()).map((blob) => [blob?.id, blob]));
  if (names.every((name) => prefetched.has(name))) return names.map((name) => prefetched.get(name) ?? null);
  // git streams blobs above this size, so it is stopped at `maxBytes` before it has loaded a large one.
  const args = ["-c", `core.bigFileThreshold=${UNCHECKED_BYTES}`, "cat-file", "--batch", "--buffer"];
  return parseBatch(gitBytes(repo, args, { input: `${names.join("\n")}\n`, ...options }));
}

/** The content of each object that exists, by id. Where sizes are not known, use `loadObjects`. */
export function readObjects(repo: Repo, ids: readonly string[], env?: GitOptions["env"]): Map<string, Buffer> {
  const objects = readBatch(repo, [...new Set(ids)], { env });
  return new Map(objects.flatMap((object) => (object?.bytes ? [[object.id, object.bytes]] : [])));
}

/** Like `findObjects`, and loads those that `shouldLoad` accepts. That is called once for each, in order. */
export function loadObjects(
  repo: Repo,
  names: readonly string[],
  shouldLoad: (object: ObjectInfo) => boolean,
): (LoadedObject | null)[] {
  try {
    const objects = readBatch(repo, names, { maxBytes: UNCHECKED_BYTES });
    return objects.map((object) => (object && !shouldLoad(object) ? { ...object, bytes: null } : object));
  } catch (error) {
    if (codeOf(error) === "NO_GIT") throw error;
    // The output was too large, so check the sizes first. Any other error will occur again below.
  }
  const found = findObjects(repo, names);
  const ids = found.map((object) => (object && shouldLoad(object) ? object.id : null));
  const wanted = ids.filter((id) => id !== null);
  const contents = readObjects(repo, wanted);
  return found.map((object, index) => object && { ...object, bytes: contents.get(ids[index] ?? "") ?? null });
}

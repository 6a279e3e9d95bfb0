import { gitBytes, git, type Repo } from "./run.js";

export interface ObjectInfo {
  id: string;
  type: string;
  size: number;
}

/** Looks up object names (an id, or `REV:PATH` with no newline) in one call. Null stands for a missing object. */
export function findObjects(repo: Repo, names: readonly string[]): (ObjectInfo | null)[] {
  if (names.length === 0) return [];
  // <id> <type> <size>, or <name> missing
  const lines = git(repo, ["cat-file", "--batch-check"], { input: `${names.join("\n")}\n` }).split("\n");
  return names.map((_, index) => {
    const [, id, type, size] = /^([0-9a-f]+) (\w+) (\d+)$/.exec(lines[index] ?? "") ?? [];
    return id && type ? { id, type, size: Number(size) } : null;
  });
}

/** The content of each object that exists, by id. Check sizes with `findObjects` first. */
export function readObjects(repo: Repo, ids: readonly string[]): Map<string, Buffer> {
  const objects = new Map<string, Buffer>();
  if (ids.length === 0) return objects;
  const output = gitBytes(repo, ["cat-file", "--batch"], { input: `${[...new Set(ids)].join("\n")}\n` });
  // <id> <type> <size> LF <content> LF, or <id> missing LF
  for (let offset = 0; offset < output.length;) {
    const start = output.indexOf("\n", offset) + 1;
    const [id = "", , size] = output.toString("latin1", offset, start - 1).split(" ");
    if (size !== undefined) objects.set(id, output.subarray(start, start + Number(size)));
    offset = size === undefined ? start : start + Number(size) + 1;
  }
  return objects;
}

// What hooks/prefetch.sh read from git while Node was starting: the results of some commands, and then some blobs.
import { chunks } from "../support/collections.js";

interface PrefetchedResult {
  status: number;
  stdout: Buffer;
}

const SEPARATOR = "\n\0\0";
const BLOBS_FOLLOW = `${SEPARATOR}blobs${SEPARATOR}`;

let prefetched: { root: string; results: Map<string, PrefetchedResult>; blobs: Buffer } | undefined;

const keyOf = (args: string, input: string): string => `${args}\0${input}`;

/** Stores the results. Truncated or failed ones are dropped, so that those commands run again. */
export function savePrefetched(root: string, stream: Buffer): void {
  const end = stream.indexOf(BLOBS_FOLLOW);
  const fields = stream.toString("latin1", 0, end).split(SEPARATOR);
  if (fields.length % 4 !== 0) return;
  prefetched = { root, results: new Map(), blobs: stream.subarray(end + BLOBS_FOLLOW.length) };
  for (const [args = "", input = "", output = "", status = ""] of chunks(fields, 4)) {
    if (status === "0" || status === "1")
      prefetched.results.set(keyOf(args, input), { status: Number(status), stdout: Buffer.from(output, "latin1") });
  }
}

/** Returns each result only once, so that a retry sees the repository's current state. */
export function takePrefetched(root: string, args: readonly string[], input = ""): PrefetchedResult | undefined {
  if (root !== prefetched?.root) return undefined;
  const key = keyOf(args.join(" "), input);
  const result = prefetched.results.get(key);
  prefetched.results.delete(key);
  return result;
}

/** The output of `git cat-file --batch` for the new commit's changed files. It may be cut short. */
export function prefetchedBlobs(root: string): Buffer | undefined {
  return root === prefetched?.root ? prefetched.blobs : undefined;
}

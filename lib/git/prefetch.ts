// The results of the git commands that hooks/ask-ahead.sh ran while Node was starting.
import { chunks } from "../support/collections.js";

interface PrefetchedResult {
  status: number;
  stdout: Buffer;
}

const SEPARATOR = "\n\0\0";

const results = new Map<string, PrefetchedResult>();
let prefetchedRoot: string | undefined;

const keyOf = (args: string, input: string): string => `${args}\0${input}`;

/** Stores the results. Truncated or failed ones are dropped, so that those commands run again. */
export function savePrefetched(root: string, stream: Buffer): void {
  prefetchedRoot = root;
  const fields = stream.toString("latin1").split(SEPARATOR).slice(0, -1);
  if (fields.length % 4 !== 0) return;
  for (const [args = "", input = "", output = "", status = ""] of chunks(fields, 4)) {
    if (status === "0" || status === "1")
      results.set(keyOf(args, input), { status: Number(status), stdout: Buffer.from(output, "latin1") });
  }
}

/** Returns each result only once, so that a retry sees the repository's current state. */
export function takePrefetched(root: string, args: readonly string[], input = ""): PrefetchedResult | undefined {
  if (root !== prefetchedRoot) return undefined;
  const key = keyOf(args.join(" "), input);
  const result = results.get(key);
  results.delete(key);
  return result;
}

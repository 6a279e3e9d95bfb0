import { CcrError } from "./errors.js";
import { formatMiB, MIB } from "./limits.js";
import { decodeText } from "./text.js";

/** Reads stdin as text, in any usual encoding. Past `maxBytes` it throws an error that ends with `advice`. */
export async function readStdin(maxBytes: number, advice: string): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > maxBytes) {
      const limit = maxBytes < MIB ? `${maxBytes / 1024} KiB` : formatMiB(maxBytes);
      throw new CcrError("TOO_LARGE", `The input is larger than ${limit}. ${advice}`);
    }
  }
  const text = decodeText(Buffer.concat(chunks));
  if (text.includes("\0")) throw new CcrError("BAD_FILE", "The input is not text. Send it as UTF-8.");
  return text;
}

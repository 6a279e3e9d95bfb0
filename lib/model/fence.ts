import { createHash } from "node:crypto";

/**
 * Marks text in a prompt as data, since a stranger may have written it. The tag ends in a hash of the text, so the text
 * stays exactly as it is and still cannot hold the closing tag:
 *
 *     <change-3f9a1c07b2de>
 *     …
 *     </change-3f9a1c07b2de>
 */
export function fence(name: string, text: string): string {
  const tag = `${name}-${createHash("sha256").update(text).digest("hex").slice(0, 12)}`;
  return `<${tag}>\n${text}\n</${tag}>`;
}

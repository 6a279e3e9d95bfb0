// Escapes text for a forge's Markdown, so that it makes no markup, links no issue and notifies nobody.
import { escapeControls, oneLine, pluralize } from "../support/text.js";
import { escapeHtml } from "./escape-html.js";
import { inlineLines } from "./markup.js";

const MAX_OPEN_ITEMS = 6;
const CUT_SHORT = "_The rest is too long for a comment._";

/** A backslash does not stop a forge from acting on @name or #12. A zero-width space does. */
export function text(raw: string): string {
  return escapeHtml(escapeControls(raw))
    .replace(/[\\`*[\]|~$#]|(?<![^\W_])_|_(?![^\W_])/g, "\\$&")
    .replace(/[@#](?=\w)/g, "$&&#8203;")
    .replace(/^(\s*)([-+=])|^(\s*\d+)([.)])(?=\s|$)/, "$1$3\\$2$4");
}

/** A block that shows only `summary` until it is opened. That line is HTML, where a backslash escapes nothing. */
export function collapsed(summary: string, blocks: readonly string[]): string {
  const label = escapeHtml(escapeControls(oneLine(summary))).replace(/[@#](?=\w)/g, "$&&#8203;");
  return [`<details><summary>${label}</summary>`, ...blocks, "</details>"].join("\n\n");
}

/** A list, which is collapsed if it has more than `maxOpen` items. */
export function list(items: readonly string[], noun: string, maxOpen = MAX_OPEN_ITEMS): string[] {
  if (items.length === 0) return [];
  const block = items.map((item) => `- ${item}`).join("\n");
  return [items.length <= maxOpen ? block : collapsed(pluralize(items.length, noun), [block])];
}

function fenceFor(raw: string, least: number): string {
  return "`".repeat((raw.match(/`+/g) ?? []).reduce((longest, { length }) => Math.max(longest, length + 1), least));
}

export function code(raw: string): string {
  const fence = fenceFor(raw, 1);
  const space = fence.length > 1 ? " " : "";
  return fence + space + escapeControls(raw) + space + fence;
}

export function codeBlock(lines: readonly string[]): string {
  const fence = fenceFor(lines.join("\n"), 3);
  return [fence, ...lines.map(escapeControls), fence].join("\n");
}

/** A bare web address runs to the next space, and would swallow the backtick that opens code right after it. */
function textBeforeCode(raw: string): string {
  const lastWord = raw.split(/\s/).at(-1) ?? "";
  return text(raw) + (/:\/\/|www\./i.test(lastWord) ? " " : "");
}

/** Prose on one line, with what is in `backticks` as code. */
export function inline(prose: string): string {
  return inlineLines(prose, textBeforeCode, code)
    .map((line) => line.trim())
    .join(" ");
}

/** As many of the first `blocks` as fit in `maxChars`. None is cut, so no code block or <details> is left open. */
export function fitBlocks(blocks: readonly string[], maxChars: number): string {
  const whole = blocks.join("\n\n");
  if (whole.length <= maxChars) return whole;
  let room = maxChars - CUT_SHORT.length;
  return [...blocks.filter((block) => (room -= block.length + 2) >= 0), CUT_SHORT].join("\n\n");
}

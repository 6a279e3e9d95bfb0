import { escapeControls, splitLines } from "../support/text.js";
import { escapeHtml } from "./escape-html.js";

/** In prose, a blank line starts a paragraph. */
export function paragraphsOf(prose: string): string[] {
  return prose
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.trim())
    .filter(Boolean);
}

/** The lines of some prose, with what is in `backticks` written by `code`, and all else by `plain`. */
export function inlineLines(prose: string, plain: (text: string) => string, code: (text: string) => string): string[] {
  return splitLines(prose).map((line) =>
    escapeControls(line)
      .split(/(?<!`)`([^`]+)`(?!`)/)
      .map((part, index) => (index % 2 === 1 ? code(part) : plain(part)))
      .join(""),
  );
}

export function inlineHtml(prose: string): string {
  return inlineLines(prose, escapeHtml, (text) => `<code>${escapeHtml(text)}</code>`).join("\n");
}

export function proseHtml(prose: string): string {
  return paragraphsOf(prose)
    .map((paragraph) => `<p>${inlineHtml(paragraph)}</p>`)
    .join("");
}

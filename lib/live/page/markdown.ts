import MarkdownIt from "markdown-it";
import { escapeControls, splitLines } from "../../support/text.js";
import { RowRenderer } from "../../view/diff/rows.js";

/** `language` is a file's name, its extension, or a name such as "python". */
export function snippetHtml(code: string, language: string): string {
  const lines = splitLines(code).map((text) => ({ kind: "context" as const, old: null, new: null, text }));
  const rows = new RowRenderer().rows(language, lines);
  return `<pre class="snippet"><code>${rows.map(({ html }) => html).join("\n")}</code></pre>`;
}

// Raw HTML stays text. An image would be a request to wherever its author chose, so it stays a link.
const markdown = new MarkdownIt({ html: false, breaks: true, highlight: snippetHtml }).disable("image");
markdown.validateLink = (url) => /^(https?:|mailto:)/i.test(url);
markdown.core.ruler.push("page", ({ tokens }) => {
  for (const token of tokens.flatMap((one) => one.children ?? one)) {
    // A table's alignment is an inline style, which the page's policy forbids.
    token.attrs = token.attrs?.filter(([name]) => name !== "style") ?? null;
    if (token.type === "link_open") token.attrs?.push(["target", "_blank"], ["rel", "noopener noreferrer"]);
  }
});

export function markdownHtml(text: string): string {
  return markdown.render(splitLines(text).map(escapeControls).join("\n"));
}

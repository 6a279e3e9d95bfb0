const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", "#x27": "'", "#92": "\\", "#96": "`" };

/** The text of some HTML, without its styles and scripts. */
export function textIn(html) {
  const text = html.replace(/<(style|script)\b[^]*?<\/\1>/g, "").replace(/<[^>]*>/g, "");
  return text.replace(/&(#?\w+);/g, (entity, name) => ENTITIES[name] ?? entity);
}

/** Each chapter of a report, with its text and the added lines that it shows. */
export function chaptersIn(html) {
  return html
    .split(/(?=<section class="chapter[" ])/)
    .slice(1)
    .map((rest) => {
      const section = rest.split(/<section[^>]* id="(?:connections|files)"/)[0];
      const rows = section.matchAll(/<tr[^>]* class="added\b[^]*?<td class="code[^>]*>([^]*?)<\/td>/g);
      return {
        title: textIn(/<h2[^]*?<\/h2>/.exec(section)[0])
          .replace(/^\s*\d+\s*/, "")
          .trim(),
        text: textIn(section),
        added: [...rows].map((row) => textIn(row[1])),
      };
    });
}

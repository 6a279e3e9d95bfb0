import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import nunjucks from "nunjucks";
import { shortId } from "../git/commits.js";
import { packagePath } from "../support/paths.js";
import { pluralize, escapeControls } from "../support/text.js";
import { readableTime } from "../support/time.js";
import { inlineHtml, proseHtml } from "./markup.js";
import { createEnvironment } from "./template-loader.js";
import { provenance, statusOf } from "./wording.js";

/** Files under templates/ that go into a page. */
export interface Assets {
  styles: string[];
  scripts: string[];
}

/** Text from a change must pass through `text`, `inline` or `prose`, which spell out control characters. */
const FILTERS = {
  text: escapeControls,
  inline: (text: string) => new nunjucks.runtime.SafeString(inlineHtml(text)),
  prose: (text: string) => new nunjucks.runtime.SafeString(proseHtml(text)),
  time: (date: string | Date) => (Number.isNaN(new Date(date).getTime()) ? "" : readableTime(new Date(date))),
  count: pluralize,
  provenance,
  statusOf,
  shortId,
};

/** A browser hashes a script after it has turned CRLF into LF. */
export function inlined(files: readonly string[]): string {
  return files.map((file) => readFileSync(packagePath("templates", file), "utf8").replaceAll("\r\n", "\n")).join("");
}

function allowed(source: string): string {
  return source ? `'sha256-${createHash("sha256").update(source).digest("base64")}'` : "'none'";
}

/** For a process that renders many parts of a page: it keeps the templates that it has loaded. */
export function createRenderer(): (template: string, data: object) => string {
  const environment = createEnvironment();
  for (const [name, filter] of Object.entries(FILTERS)) environment.addFilter(name, filter);
  return (template, data) => environment.render(template, data);
}

/** One file, whose policy lets it fetch nothing and run only its own script. */
export function renderDocument(template: string, assets: Assets, data: object): string {
  const [style, script] = [inlined(assets.styles), inlined(assets.scripts)];
  const policy = `default-src 'none'; style-src ${allowed(style)}; script-src ${allowed(script)}; img-src data:; base-uri 'none'; form-action 'none'`;
  return createRenderer()(template, { ...data, style, script, policy });
}

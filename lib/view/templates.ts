import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type * as Nunjucks from "nunjucks";
import { shortId } from "../git/commits.js";
import { packagePath } from "../support/package-path.js";
import { escapeControls, pluralize } from "../support/text.js";
import { readableTime } from "../support/time.js";
import { messageOfCommit } from "./commit-message.js";
import { compiledTemplate } from "./compiled-templates.js";
import { cardRowsHtml, moveHtml } from "./diff/card-rows.js";
import { inlineHtml, proseHtml } from "./markup.js";
import { goalSource, provenance, STALE, statusOf } from "./wording.js";

// eslint-disable-next-line @typescript-eslint/no-require-imports -- the build without the compiler has no types
const nunjucks = require("nunjucks/browser/nunjucks-slim.js") as typeof Nunjucks;

/** What is inlined into a page: style sheets by their paths under templates/, and scripts as source text. */
interface PageAssets {
  styles: string[];
  scripts: string[];
}

/** What every page with a diff needs. */
export const READER_STYLES = [
  "base.css",
  ...["frame", "prose", "card", "diff"].map((name) => `reader/styles/${name}.css`),
];

/** A filter whose result is HTML, and is not escaped again. */
const asHtml =
  <T>(format: (value: T) => string) =>
  (value: T): Nunjucks.runtime.SafeString =>
    new nunjucks.runtime.SafeString(format(value));

/** Text from a change must pass through `text`, `inline` or `prose`, which escape control characters. */
const FILTERS = {
  text: escapeControls,
  inline: asHtml(inlineHtml),
  prose: asHtml(proseHtml),
  cardRows: asHtml(cardRowsHtml),
  move: asHtml(moveHtml),
  time: (date: string | Date) => (Number.isNaN(new Date(date).getTime()) ? "" : readableTime(new Date(date))),
  count: pluralize,
  provenance,
  goalSource,
  messageOfCommit,
  statusOf,
  shortId,
};

/** Line ends become LF, since a browser does the same before it checks the hash of an inline style. */
export function readStyles(files: readonly string[]): string {
  return files.map((file) => readFileSync(packagePath("templates", file), "utf8").replaceAll("\r\n", "\n")).join("");
}

function cspSource(source: string): string {
  return source ? `'sha256-${createHash("sha256").update(source).digest("base64")}'` : "'none'";
}

function getSource(name: string): Nunjucks.LoaderSource {
  // nunjucks takes a precompiled template in this form, which its types leave out.
  const src = { type: "code", obj: compiledTemplate(name) };
  return { src: src as unknown as string, path: name, noCache: false };
}

/** The returned function caches the templates that it loads. */
export function createRenderer(): (template: string, data: object) => string {
  const environment = new nunjucks.Environment({ getSource }, { autoescape: true });
  for (const [name, filter] of Object.entries(FILTERS)) environment.addFilter(name, filter);
  environment.addGlobal("STALE", STALE);
  return (template, data) => environment.render(template, data);
}

/** Renders a self-contained page. Its Content Security Policy lets it fetch nothing and run only its own script. */
export function renderDocument(template: string, assets: PageAssets, data: object): string {
  const [style, script] = [readStyles(assets.styles), assets.scripts.join("")];
  const policy = `default-src 'none'; style-src ${cspSource(style)}; script-src ${cspSource(script)}; img-src data:; base-uri 'none'; form-action 'none'`;
  return createRenderer()(template, { ...data, style, script, policy });
}

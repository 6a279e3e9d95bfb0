import type { Change } from "../change/change.js";
import { groupBy, sum } from "../support/collections.js";
import type { Level, Mode } from "../config/levels.js";
import { articleOf } from "./page/article.js";
import { graphsOf } from "./page/graphs.js";
import { Places } from "./page/places.js";
import { encodeSummary } from "./summary.js";
import { renderDocument, type Assets } from "./templates.js";
import * as words from "./wording.js";

export interface PageOptions {
  mode: Mode;
  level: Level;
  now: Date;
}

export interface ListedReport {
  href: string;
  title: string;
  date: string;
  commit: string | null;
  files: number | null;
}

const REPORT_ASSETS: Assets = {
  styles: ["base.css", "diff.css", "report/frame.css", "report/article.css", "report/excerpt.css", "report/graph.css"],
  scripts: ["diff.js", "report/report.js"],
};

/** One file that needs no network and no script. Text from the change is only ever a template's data. */
export function renderPage(change: Change, { mode, level, now }: PageOptions): string {
  const { target, story, warnings, reanalysed } = change;
  const places = new Places(change);
  const { chapters, links, files } = articleOf(change, places);
  const listed = files.filter(({ file }) => !file.excluded);
  return renderDocument("report/report.njk", REPORT_ASSETS, {
    ...{ target, story, warnings, reanalysed, mode, level, now, words, chapters, links, files },
    summary: encodeSummary(change),
    commit: target.kind === "commit" ? target.commits.at(-1) : undefined,
    additions: sum(change.files, (file) => file.additions),
    deletions: sum(change.files, (file) => file.deletions),
    large: words.isLarge(change),
    opening: words.openingOf(change),
    firstUnexplained: chapters.find(({ explained }) => !explained),
    unplaced: listed.filter(({ appearances }) => appearances.length === 0).map(({ link }) => link),
    excluded: change.files.filter((file) => file.excluded),
    untouched: files.filter(({ file }) => file.untouched),
    folders: [...groupBy(listed, ({ link }) => link.folder).values()],
    graphs: graphsOf(change.connections, places),
    impact: words.impactBySymbol(change).map((uses) => ({ uses, declared: places.fileLink(uses[0].declared_in) })),
  });
}

/** The list of a project's reports, in the order given. */
export function renderIndex(project: string, reports: readonly ListedReport[]): string {
  return renderDocument("index.njk", { styles: ["base.css", "index.css"], scripts: [] }, { project, reports });
}

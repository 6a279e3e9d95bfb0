import { sum, unique } from "../../support/collections.js";
import { CcrError } from "../../support/errors.js";
import { truncate } from "../../support/text.js";
import type { CardView } from "../../view/diff/card-view.js";
import type { HiddenLine } from "../../view/diff/protocol.js";
import { DiffView } from "../../view/diff/view.js";
import { pageOutline } from "../../view/outline/page.js";
import { createRenderer } from "../../view/templates.js";
import { runGroups } from "../../view/wording.js";
import type { LiveReview } from "../store/review.js";
import type { VersionReader } from "../version/reader.js";
import type { Comparison, VersionSection } from "../version/version.js";
import type { DiscussionRenderer, ShownPage } from "./discussion.js";
import type { PageSettings } from "./protocol.js";

/** With more files, the browser lays out only the cards near the viewport. */
const LARGE_FILES = 30;

/** A section as a page shows it: whole, or only what changed since an earlier version. */
interface ShownSection {
  section: VersionSection;
  shown: Comparison;
  view: DiffView;
}

/** Renders a review's page and its parts. The page holds only each card's caption, so a large review loads quickly. */
export class PageRenderer {
  private readonly render = createRenderer();
  private readonly views = new WeakMap<Comparison, DiffView>();

  constructor(
    private readonly review: LiveReview,
    private readonly versions: VersionReader,
    private readonly discussion: DiscussionRenderer,
  ) {}

  page(page: ShownPage): string {
    const { review } = this;
    const { address, version } = page;
    const parts = this.sectionsOf(page);
    const changes = version.sections.map(({ change }) => change);
    const files = parts.flatMap(({ shown }) => shown.change.files);
    const settings: PageSettings = { review: review.id, address, connected: version.connected };
    const outlines = this.outlines(page);
    return this.render("live/page.njk", {
      ...{ review, address, version },
      parts: parts.map((part, index) => ({ ...part, outline: outlines[index], runs: runGroups(part.shown.change) })),
      target: changes[0]?.target,
      hasSections: changes.length > 1,
      totals: { additions: sum(files, (file) => file.additions), deletions: sum(files, (file) => file.deletions) },
      fileCount: files.length,
      isLarge: files.length > LARGE_FILES,
      warnings: unique(changes.flatMap(({ warnings }) => warnings)),
      outcomes: this.discussion.outcomes(version.number),
      settings: JSON.stringify(settings),
    });
  }

  /** The HTML of each section's outline. There is none before the analysis. */
  outlines(page: ShownPage): string[] {
    if (!page.version.connected) return [];
    return this.sectionsOf(page).map(({ shown, view }) =>
      this.render("live/outline.njk", { outline: pageOutline(shown.change, view.lookup) }),
    );
  }

  cards(page: ShownPage, ids: readonly string[]): string[] {
    const parts = this.sectionsOf(page);
    return ids.map((id) => {
      const { view, card } = this.card(parts, page, id);
      return this.render("reader/body.njk", { body: view.body(card) });
    });
  }

  lines(page: ShownPage, id: string, from: number, to: number): HiddenLine[] {
    const { view, card } = this.card(this.sectionsOf(page), page, id);
    return view.lines(card, from, to);
  }

  private sectionsOf({ address, version }: ShownPage): ShownSection[] {
    return version.sections.flatMap((section, index) => {
      const shown = address.since ? section.since : section;
      if (!shown || shown.change.files.length === 0) return [];
      // A file that is back to what it was before the review has no diff to mark.
      const prints = new Map(section.facts.map(({ path, print }) => [path, [print]]));
      const view =
        this.views.get(shown) ??
        new DiffView(shown.change, { section: index, marksOf: ({ path }) => prints.get(path) ?? [] });
      this.views.set(shown, view);
      return { section, shown, view };
    });
  }

  private card(parts: readonly ShownSection[], { address }: ShownPage, id: string): { view: DiffView; card: CardView } {
    for (const { shown, view } of parts) {
      const card = view.card(id, address.view);
      if (!card) continue;
      this.versions.addSources(shown);
      return { view, card };
    }
    throw new CcrError("NOT_FOUND", `Version ${address.version} has no card "${truncate(id, 40)}".`);
  }
}

import { groupBy, sum, unique } from "../../support/collections.js";
import { CcrError } from "../../support/errors.js";
import { RowRenderer } from "../../view/diff/rows.js";
import { createRenderer } from "../../view/templates.js";
import { readsTheSame, sizeOfHunks } from "../../view/wording.js";
import type { AskOption } from "../store/events.js";
import { awaitsReply, pickFor, type LiveReview, type Thread } from "../store/review.js";
import type { VersionReader } from "../version/reader.js";
import type { LiveVersion } from "../version/version.js";
import { bodyOf, collapsedLabelOf, fileReasonsOf } from "./card.js";
import { markdownHtml, snippetHtml } from "./markdown.js";
import { outcomesOf } from "./outcomes.js";
import type { ContextGap, PageResponses, PageSettings, ShownThread } from "./protocol.js";
import { sectionViewsOf, type Card, type SectionView, type View } from "./sections.js";

/** Code with no language is highlighted as the language of the thread's file. */
function previewOf({ code, language, markdown }: AskOption, file: string): string {
  return code ? snippetHtml(code, language ?? file) : markdownHtml(markdown ?? "");
}

/** Renders a review's page and its parts. The page holds only each card's caption, so a large review loads quickly. */
export class PageRenderer {
  private readonly render = createRenderer();
  private readonly sectionViews = new WeakMap<LiveVersion, Partial<Record<View, SectionView[]>>>();

  constructor(
    private readonly review: LiveReview,
    private readonly versions: VersionReader,
  ) {}

  page(number: number, view: View): string {
    const { review } = this;
    const version = this.versions.get(number);
    const { sections, connected } = version;
    const parts = this.sectionsOf(number, view);
    const changes = sections.map(({ change }) => change);
    const files = parts.flatMap(({ shown }) => shown.change.files);
    const fingerprints = unique(sections.flatMap(({ facts }) => facts.map(({ print }) => print)));
    const firstCards = (part: SectionView): Card[] =>
      [...groupBy(part.cards, ({ file }) => file).values()].map(([one]) => one);
    const treeOf = (part: SectionView): Card[][] => [...groupBy(firstCards(part), ({ link }) => link.folder).values()];
    const settings: PageSettings = { review: review.id, version: number, view, fingerprints, connected };
    const helpers = { fileReasonsOf, collapsedLabelOf, sizeOfHunks, treeOf, readsTheSame };
    return this.render("live/page.njk", {
      ...helpers,
      review,
      version,
      view,
      parts,
      project: changes[0]?.target.project,
      isStack: sections.length > 1,
      totals: { additions: sum(files, (file) => file.additions), deletions: sum(files, (file) => file.deletions) },
      fileCount: files.length,
      warnings: unique(changes.flatMap(({ warnings }) => warnings)),
      outcomes: outcomesOf(review, version),
      summary: markdownHtml(review.submissions.findLast((one) => one.version === number - 1)?.summary ?? ""),
      settings: JSON.stringify(settings),
    });
  }

  cards(version: number, view: View, numbers: readonly number[]): PageResponses["cards"] {
    return numbers.map((number) => {
      const card = this.card(version, view, number);
      return this.render("live/card.njk", { ...bodyOf(card), file: card.file });
    });
  }

  context(version: number, view: View, number: number, { from, to, shift }: ContextGap): PageResponses["context"] {
    const { part, file } = this.card(version, view, number);
    const address = { version, section: part.index, file: file.path, since: view === "since" };
    const lines = this.versions.context(address, from, to, shift);
    const rows = new RowRenderer().rows(file.path, lines, file.generated);
    return { html: this.render("live/context.njk", { rows }), to: from + lines.length - 1 };
  }

  thread(thread: Thread): ShownThread {
    const { id, section, file, lines } = thread;
    const messages = thread.messages.map((message): ShownThread["messages"][number] => {
      const pick = pickFor(thread, message.id);
      const asked = message.kind === "ask" ? message.options : [];
      const options = asked.map((option) => ({ ...option, preview: previewOf(option, file) }));
      const html = this.render("live/message.njk", { message, body: markdownHtml(message.text), options, pick });
      return { id: message.id, state: pick ? "answered" : "", html };
    });
    return { id, section, file, lines, awaitsReply: awaitsReply(thread), messages };
  }

  private sectionsOf(number: number, view: View): SectionView[] {
    const version = this.versions.get(number);
    const views = this.sectionViews.get(version) ?? {};
    this.sectionViews.set(version, views);
    return (views[view] ??= sectionViewsOf(version, view));
  }

  private card(version: number, view: View, number: number): Card {
    const card = this.sectionsOf(version, view).flatMap(({ cards }) => cards)[number];
    if (!card) throw new CcrError("NOT_FOUND", `Version ${version} has no card ${number}.`);
    return card;
  }
}

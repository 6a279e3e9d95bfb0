import type { Colors } from "picocolors/types";
import type { Change, Chapter, Prose } from "../change/change.js";
import { hasReason, type ShownEntry } from "../change/shown-entry.js";
import type { Connection } from "../connections/types.js";
import { shortId } from "../git/commits.js";
import type { Goal } from "../intent/store/goal.js";
import { unique } from "../support/collections.js";
import { escapeControls, oneLine, pluralize, splitLines } from "../support/text.js";
import { readableTime } from "../support/time.js";
import { ChangeIndex } from "./change-index.js";
import { messageOfTarget } from "./commit-message.js";
import { CardLayout, type PlacedPassage } from "./diff/cards.js";
import { showsLines, TerminalCards } from "./diff/terminal-cards.js";
import { layOutGoals, type GoalLayout } from "./goals.js";
import { TerminalOutline } from "./outline/terminal.js";
import * as words from "./wording.js";

/** Prose as terminal lines. Control characters are escaped, as in all text from a change. */
export function proseLines(text: string, indent: string): string[] {
  return splitLines(text).map((line) => indent + escapeControls(line));
}

export function goalLines(goal: Goal, { bold, dim }: Colors, indent = "  "): string[] {
  const text = proseLines([goal.title, goal.text].filter(Boolean).join("\n"), "").join("\n");
  return `${bold("Goal:")} ${text} ${dim(`(${words.goalSource(goal)})`)}`
    .split("\n")
    .map((line) => line && indent + line);
}

export function reasonLines(entry: ShownEntry, colors: Colors, indent = "  "): string[] {
  const { intent, is_step, goal } = entry;
  const text = is_step
    ? proseLines(`Step: ${intent}`, indent).map(colors.dim)
    : proseLines(intent ?? (goal ? "" : "An edit by the agent, with no reason"), indent);
  return [
    ...text,
    ...(entry.instead_of ? proseLines(`Instead of: ${entry.instead_of}`, indent) : []),
    ...(entry.triggered_by.length > 0 ? [`${indent}Because of: ${escapeControls(entry.triggered_by.join(", "))}`] : []),
    indent + colors.dim(`(${words.provenance(entry)})`),
  ];
}

export function connectionLine({ from, label, to, basis, evidence }: Connection, { cyan, dim }: Colors): string {
  const symbols = words.symbolNames(evidence);
  return `  ${escapeControls(from)} ${cyan(label)} ${escapeControls(to)} ${dim(escapeControls(`(${[basis, ...symbols].join(", ")})`))}`;
}

/** If a chapter is named after its first reason, the reason's first sentence is the heading and is not repeated. */
function headingOf(title: string, reason: string): { heading: string; rest: string } {
  const [, opening = reason, rest = ""] = /^(.*?\w{2}[.!?])(?:\s+(.*))?$/s.exec(reason) ?? [];
  if (words.readsTheSame(title, reason)) return { heading: title, rest: "" };
  const isOpening = title.endsWith("…")
    ? oneLine(opening).startsWith(title.slice(0, -1))
    : words.readsTheSame(title, opening);
  return isOpening ? { heading: oneLine(opening).replace(/\.$/, ""), rest } : { heading: title, rest: reason };
}

/** Puts a blank line between the parts that have lines. */
function paragraphs(parts: readonly string[][]): string[] {
  return parts.filter((part) => part.length > 0).flatMap((part, index) => (index > 0 ? ["", ...part] : part));
}

class TerminalView {
  private readonly lookup: ChangeIndex;
  private readonly goals: GoalLayout;
  private readonly layout: CardLayout;
  private readonly cards: TerminalCards;

  constructor(
    private readonly change: Change,
    private readonly colors: Colors,
  ) {
    this.lookup = new ChangeIndex(change);
    this.goals = layOutGoals(change);
    this.layout = new CardLayout(change, this.lookup);
    this.cards = new TerminalCards(change, this.lookup, this.layout, colors);
  }

  lines(): string[] {
    const { chapters, files } = this.change;
    if (files.length === 0) return [...this.header(), "", "No files changed."];
    const excluded = files.filter((file) => file.excluded).map(({ notice }) => escapeControls(notice ?? ""));
    const outline = new TerminalOutline(this.change, this.colors);
    return paragraphs([
      this.header(),
      this.goals.opening.flatMap((goal) => goalLines(goal, this.colors, "")),
      proseLines(messageOfTarget(this.change.target), ""),
      this.prose(this.change.story?.arc, ""),
      outline.facts(),
      this.runs(),
      this.titled("Outline", outline.lines()),
      ...chapters.map((chapter, index) => this.chapter(chapter, index)),
      excluded,
      this.annotations(),
      this.connections(),
      this.impact(),
    ]);
  }

  private titled(title: string, lines: readonly string[]): string[] {
    return lines.length > 0 ? [this.colors.bold(this.colors.cyan(title)), ...lines] : [];
  }

  private header(): string[] {
    const { target, files } = this.change;
    const { bold, dim, yellow } = this.colors;
    const commit = target.kind === "commit" ? target.commits.at(-1) : undefined;
    const facts = commit ? [escapeControls(commit.author), readableTime(new Date(commit.date))] : [];
    return [
      (commit ? `${yellow(shortId(commit.sha))} ` : "") + bold(escapeControls(target.title)),
      dim([...facts, pluralize(files.length, "file")].join(" · ")),
      ...(words.isLarge(this.change) ? [dim(words.LARGE_CHANGE)] : []),
    ];
  }

  private runs(): string[] {
    return words.runGroups(this.change).map(({ label, runs }) => {
      const facts = runs.map(({ command, outcome }) => `${command} (${outcome})`);
      return `${this.colors.dim(`${label}:`)} ${escapeControls(facts.join(", "))}`;
    });
  }

  private chapter({ title, explained }: Chapter, index: number): string[] {
    const placed = this.layout.chapters[index] ?? [];
    const first = placed[0] && this.lookup.reason(placed[0].passage);
    const goals = this.goals.byChapter[index]?.flatMap((goal) => [...goalLines(goal, this.colors), ""]) ?? [];
    const leadsWithReason = first && hasReason(first) && goals.length === 0;
    const { heading, rest } = leadsWithReason ? headingOf(title, first.intent ?? "") : { heading: title };
    const prose = this.change.story?.chapters.find(({ chapter }) => chapter === index);
    const tradeoffs = prose?.tradeoffs.flatMap((text) => proseLines(`Trade-off: ${text}`, "  ")) ?? [];
    const story = prose ? [...this.prose(prose, "  "), ...tradeoffs, ""] : [];
    return [
      this.colors.bold(this.colors.cyan(`${index + 1}. ${escapeControls(heading)}`)),
      ...goals,
      ...story,
      ...(explained ? [] : [`  ${first ? words.UNEXPLAINED_AGAIN : words.unexplainedSentence(this.change.target)}`]),
      ...paragraphs(placed.map((one, at) => this.passage(one, index, at === 0 ? rest : undefined))),
    ];
  }

  private prose(prose: Prose | null | undefined, indent: string): string[] {
    const stale = prose?.stale ? [indent + this.colors.dim("(The lines have changed since this was written.)")] : [];
    return prose ? [...proseLines(prose.text, indent), ...stale] : [];
  }

  private annotations(): string[] {
    const annotations = words.annotationsOf(this.change).flatMap(({ file, name, ...prose }) => {
      const heading = this.colors.bold(escapeControls(name ? `${file} ${name}` : file));
      return [`  ${heading}`, ...this.prose(prose, "    ")];
    });
    return this.titled("Notes", annotations);
  }

  private impact(): string[] {
    const uses = this.change.impact.map(
      (use) => `  ${use.file}:${use.line} uses ${use.symbol} from ${use.declared_in}`,
    );
    return this.titled("Unchanged users of changed symbols", uses.map(escapeControls));
  }

  /** `restOfReason` is the part of the reason that the chapter's heading has not shown. */
  private passage(placed: PlacedPassage, chapter: number, restOfReason?: string): string[] {
    const { passage, cards, elsewhere } = placed;
    const { subchapter, continues } = passage;
    const isInMargins = this.layout.isToldInMargins(placed, chapter, showsLines);
    const reason =
      this.lookup.reason(passage) && !continues && !isInMargins ? this.lookup.entries(passage.entries) : [];
    const pointers = elsewhere.filter(({ card }) => !isInMargins || card.place !== placed.place);
    return paragraphs([
      subchapter
        ? [`  ${this.colors.cyan(`${chapter + 1}.${subchapter.number} ${escapeControls(subchapter.title)}`)}`]
        : [],
      this.reason(reason, "  ", restOfReason),
      pointers.map(({ card, hunks }) => this.cards.pointer(card, hunks, placed.place)),
      ...cards.map((card) => this.cards.lines(card, (entries, indent) => this.reason(entries, indent))),
    ]);
  }

  /** The entries all read the same. */
  private reason(entries: readonly ShownEntry[], indent: string, intent?: string): string[] {
    const [first] = entries;
    const triggered_by = unique(entries.flatMap((entry) => entry.triggered_by));
    return first ? reasonLines({ ...first, intent: intent ?? first.intent, triggered_by }, this.colors, indent) : [];
  }

  private connections(): string[] {
    const rows = this.change.connections.map((connection) => connectionLine(connection, this.colors));
    return this.titled("Connections", rows.length > 0 ? rows : [`  ${words.NO_CONNECTIONS}`]);
  }
}

export function renderTerminal(change: Change, colors: Colors): string[] {
  return new TerminalView(change, colors).lines();
}

// A line's reason as an editor shows it.
import { createColors } from "picocolors";
import { shortened } from "../change/chapters/titles.js";
import type { ConnectedSymbols, LineContext } from "../change/history/change-context.js";
import type { LineReason, PastReason } from "../change/history/line-reason.js";
import { hasText, reasonKey, type ShownEntry } from "../change/shown-entry.js";
import type { Connection, SymbolName } from "../connections/types.js";
import { shortId } from "../git/commits.js";
import type { Goal } from "../intent/store/goal.js";
import { groupBy } from "../support/collections.js";
import { code, inline } from "./markdown-text.js";
import { renderLine, renderLineContext } from "./why.js";
import { earlierReasons, goalSource, provenance, readsTheSame, symbolNames } from "./wording.js";

const GOAL_CHARS = 400;
const MAX_LISTED = 6;
const STILL_READING = "Connected symbols are still being read.";

export interface HoverFacts {
  file: string;
  reason: LineReason;
  /** Null until the line's change has been analysed. */
  context: (LineContext & { symbols?: ConnectedSymbols }) | null;
}

/** An editor links no @name or #12, and some would print the space that keeps a forge from doing so. */
const prose = (text: string): string => inline(text.trim()).replaceAll("&#8203;", "");

/** It starts with a space, since a bare web address would swallow the markup that follows it. */
const aside = (text: string): string => ` _(${text})_`;

function firstFew(items: readonly string[]): string[] {
  return items.length > MAX_LISTED ? [...items.slice(0, MAX_LISTED), `${items.length - MAX_LISTED} more`] : [...items];
}

/** An editor gives a hover little height, so a label shares its line with the first item. */
function labelled(label: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`**${label}:** ${items.join("  \n")}`] : [];
}

function goalBlock(goal: Goal): string {
  const text = shortened([goal.title, goal.text].filter(Boolean).join(": "), GOAL_CHARS);
  return `**Goal:** ${prose(text)}${aside(goalSource(goal))}`;
}

function entryBlocks(entry: ShownEntry): string[] {
  const { intent, is_step, instead_of, triggered_by } = entry;
  const text = intent === null ? "" : `${is_step ? "Step:" : "**Why:**"} ${prose(intent)}`;
  return [
    `${text}${aside(provenance(entry))}`.trim(),
    ...(instead_of ? [`**Instead of:** ${prose(instead_of)}`] : []),
    ...(triggered_by.length > 0 ? [`**Because of:** ${triggered_by.map(code).join(", ")}`] : []),
  ];
}

function commitBlock({ commit, date, subject }: LineReason): string {
  return commit
    ? `**Commit:** ${code(shortId(commit))} ${date?.slice(0, 10)} ${prose(subject ?? "")}`
    : "_Not committed_";
}

function pastItem({ commit, date, intent, instead_of, inferred }: PastReason): string {
  const rejected = instead_of ? ` **Instead of:** ${prose(instead_of)}` : "";
  return `${code(shortId(commit))} ${date.slice(0, 10)} ${inferred ? "Probably: " : ""}${prose(intent)}${rejected}`;
}

function symbolItems({ name, uses, usedBy }: ConnectedSymbols, file: string): string[] {
  const named = (one: SymbolName): string => code(one.name) + (one.file === file ? "" : ` in ${code(one.file)}`);
  return Object.entries({ uses, "is used by": usedBy }).flatMap(([verb, others]) =>
    others.length > 0 ? `${code(name)} ${verb} ${firstFew(others.map(named)).join(", ")}` : [],
  );
}

function connectionItem({ from, label, to, evidence }: Connection): string {
  const symbols = firstFew(symbolNames(evidence).map(code)).join(", ");
  return `${code(from)} ${prose(label)} ${code(to)}${symbols && `: ${symbols}`}`;
}

/** Recorded text makes no link, image or HTML in it, apart from a bare web address that the editor links itself. */
export function hoverMarkdown({ reason, context }: HoverFacts): string {
  const { goal, earlier, history } = reason;
  const entries = [...groupBy(reason.entries.filter(hasText), reasonKey).values()].map(([first]) => first);
  const [first] = entries;
  const title = context?.chapter?.title ?? first?.beat;
  const connected = context?.symbols
    ? symbolItems(context.symbols, first?.file ?? "")
    : firstFew(context?.connections.map(connectionItem) ?? []);
  return [
    ...(goal ? [goalBlock(goal)] : []),
    ...(first ? entries.flatMap(entryBlocks) : ["No recorded reason for the line as it is now."]),
    (title && !readsTheSame(title, first?.intent ?? "") ? `**Chapter:** ${prose(title)} · ` : "") + commitBlock(reason),
    ...labelled(
      "History",
      firstFew([...earlierReasons(earlier).map(({ intent }) => `Earlier: ${prose(intent)}`), ...history.map(pastItem)]),
    ),
    ...labelled("Connections", connected),
    ...(!context ? [`_${STILL_READING}_`] : []),
  ].join("\n\n");
}

/** For an editor that renders no Markdown: what `ccr why` prints. */
export function hoverText({ file, reason, context }: HoverFacts): string {
  const colors = createColors(false);
  const lines = [...renderLine(file, reason, colors), ...renderLineContext(context, reason, colors)];
  return [...lines, ...(context ? [] : [STILL_READING])].join("\n");
}

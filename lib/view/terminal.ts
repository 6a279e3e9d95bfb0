import type { Colors } from "picocolors/types";
import type { Change, ChangedFile, Chapter, Hunk, Passage, Prose, ShownEntry } from "../change/change.js";
import type { Connection } from "../connections/types.js";
import { shortId } from "../git/commits.js";
import { unique } from "../support/collections.js";
import { pluralize, oneLine, splitLines, escapeControls } from "../support/text.js";
import { readableTime } from "../support/time.js";
import {
  isLarge,
  LARGE_CHANGE,
  namesIn,
  NO_CONNECTIONS,
  provenance,
  readsTheSame,
  statusOf,
  UNEXPLAINED,
} from "./wording.js";

/** Prose as terminal lines. Like all text from a change, it cannot steer the terminal. */
export function proseLines(text: string, indent: string): string[] {
  return splitLines(text).map((line) => indent + escapeControls(line));
}

export function reasonLines(entry: ShownEntry, colors: Colors, indent = "  "): string[] {
  return [
    ...proseLines(entry.intent ?? "An edit by the agent, with no reason", indent),
    ...(entry.instead_of ? proseLines(`Instead of: ${entry.instead_of}`, indent) : []),
    ...(entry.triggered_by.length > 0 ? [`${indent}Because of: ${escapeControls(entry.triggered_by.join(", "))}`] : []),
    indent + colors.dim(`(${provenance(entry)})`),
  ];
}

export function connectionLine({ from, label, to, basis, evidence }: Connection, { cyan, dim }: Colors): string {
  const symbols = namesIn(evidence);
  return `  ${escapeControls(from)} ${cyan(label)} ${escapeControls(to)} ${dim(escapeControls(`(${[basis, ...symbols].join(", ")})`))}`;
}

/** A chapter with no beat is named after its first reason. Its heading is then that reason's opening, said once. */
function headingOf(title: string, reason: string): { heading: string; rest: string } {
  const [, opening = reason, rest = ""] = /^(.*?\w{2}[.!?])(?:\s+(.*))?$/s.exec(reason) ?? [];
  if (readsTheSame(title, reason)) return { heading: title, rest: "" };
  const isOpening = title.endsWith("…")
    ? oneLine(opening).startsWith(title.slice(0, -1))
    : readsTheSame(title, opening);
  return isOpening ? { heading: oneLine(opening).replace(/\.$/, ""), rest } : { heading: title, rest: reason };
}

class TerminalView {
  private readonly files: Map<string, ChangedFile>;
  private readonly entries: Map<string, ShownEntry>;

  constructor(
    private readonly change: Change,
    private readonly colors: Colors,
  ) {
    this.files = new Map(change.files.map((file) => [file.path, file]));
    this.entries = new Map(change.entries.map((entry) => [entry.id, entry]));
  }

  lines(): string[] {
    const { chapters, files } = this.change;
    if (files.length === 0) return [...this.header(), "", "No files changed."];
    const excluded = files.filter((file) => file.excluded).map(({ notice }) => escapeControls(notice ?? ""));
    const sections = [
      this.header(),
      this.prose(this.change.story?.arc, ""),
      ...chapters.map((chapter, index) => this.chapter(chapter, index)),
      excluded,
      this.notes(),
      this.connections(),
      this.impact(),
    ];
    return sections
      .filter((section) => section.length > 0)
      .flatMap((section, index) => (index > 0 ? ["", ...section] : section));
  }

  private header(): string[] {
    const { target, files } = this.change;
    const { bold, dim, yellow } = this.colors;
    const commit = target.kind === "commit" ? target.commits.at(-1) : undefined;
    const facts = commit ? [escapeControls(commit.author), readableTime(new Date(commit.date))] : [];
    return [
      (commit ? `${yellow(shortId(commit.sha))} ` : "") + bold(escapeControls(target.title)),
      dim([...facts, pluralize(files.length, "file")].join(" · ")),
      ...(isLarge(this.change) ? [dim(LARGE_CHANGE)] : []),
    ];
  }

  private chapter({ title, explained, passages }: Chapter, index: number): string[] {
    const first = this.entries.get(passages[0]?.entries[0] ?? "");
    const { heading, rest } = headingOf(title, first?.intent ?? "");
    const told = this.change.story?.chapters.find(({ chapter }) => chapter === index);
    const tradeoffs = told?.tradeoffs.flatMap((text) => proseLines(`Trade-off: ${text}`, "  ")) ?? [];
    const story = told ? [...this.prose(told, "  "), ...tradeoffs, ""] : [];
    return [
      this.colors.bold(this.colors.cyan(`${index + 1}. ${escapeControls(heading)}`)),
      ...story,
      ...passages.flatMap((passage, at) =>
        at === 0 ? this.passage(passage, explained, rest) : ["", ...this.passage(passage, explained)],
      ),
    ];
  }

  private prose(prose: Prose | null | undefined, indent: string): string[] {
    const stale = prose?.stale ? [indent + this.colors.dim("(The lines have changed since this was written.)")] : [];
    return prose ? [...proseLines(prose.text, indent), ...stale] : [];
  }

  private notes(): string[] {
    const { files = [], methods = [] } = this.change.story ?? {};
    const notes = [...files, ...methods].flatMap((note) => [
      `  ${this.colors.bold(escapeControls("name" in note ? `${note.file} ${String(note.name)}` : note.file))}`,
      ...this.prose(note, "    "),
    ]);
    return notes.length > 0 ? [this.colors.bold(this.colors.cyan("Notes")), ...notes] : [];
  }

  private impact(): string[] {
    const rows = this.change.impact.map(
      ({ file, line, symbol, declared_in }) =>
        `  ${escapeControls(`${file}:${line} uses ${symbol} from ${declared_in}`)}`,
    );
    return rows.length > 0 ? [this.colors.bold(this.colors.cyan("Unchanged users of changed symbols")), ...rows] : [];
  }

  /** `untold` is what the heading has left to say of the reason. */
  private passage({ entries: ids, pieces }: Passage, explained: boolean, untold?: string): string[] {
    const entries = ids.flatMap((id) => this.entries.get(id) ?? []);
    const triggered_by = unique(entries.flatMap((entry) => entry.triggered_by));
    const [first] = entries;
    const reason =
      explained && first
        ? reasonLines({ ...first, intent: untold ?? first.intent, triggered_by }, this.colors)
        : [`  ${UNEXPLAINED}`];
    const told = new Set([first?.intent]);
    const folds = new Set<string>();
    return reason.concat(
      pieces.flatMap(({ file: path, hunk: index }) => {
        const file = this.files.get(path);
        if (!file) return [];
        const hunk = index === null ? undefined : file.hunks[index];
        const own = (hunk?.entries ?? file.entries).filter((id) => ids.includes(id));
        const status = file.status === "modified" ? "" : statusOf(file);
        const facts = [status, hunk?.scope && `in ${hunk.scope}`, own.length > 0 ? `entry ${own.join(", ")}` : ""]
          .filter(Boolean)
          .join(" · ");
        const heading =
          `  ${this.colors.bold(escapeControls(path))} ${this.colors.dim(escapeControls(facts))}`.trimEnd();
        const folded = file.status === "deleted" || file.generated;
        const notice = file.notice ?? (file.generated ? `Generated file: +${file.additions} −${file.deletions}` : null);
        if (folded && folds.has(path)) return [];
        folds.add(path);
        const body = hunk && !folded ? this.hunk(hunk, told) : notice ? [`  ${escapeControls(notice)}`] : [];
        return ["", heading, ...body];
      }),
    );
  }

  /** `told` has the reasons that its passage has given so far. */
  private hunk({ lines, readable = lines, earlier }: Hunk, told: Set<unknown>): string[] {
    const { dim, green, red } = this.colors;
    const styles = { context: [" ", String], added: ["+", green], removed: ["-", red] } as const;
    const before = unique(earlier.flatMap((id) => this.entries.get(id)?.intent ?? [])).filter(
      (intent) => !told.has(intent),
    );
    for (const intent of before) told.add(intent);
    return [
      ...readable.map((line) => {
        const [sign, paint] = styles[line.kind];
        return `${dim(String(line.new ?? line.old).padStart(6))} ${paint(`${sign} ${escapeControls(line.text)}`)}`.trimEnd();
      }),
      ...before.flatMap((intent) => proseLines(`Earlier: ${intent}`, "  ").map(dim)),
    ];
  }

  private connections(): string[] {
    const { bold, cyan } = this.colors;
    const rows = this.change.connections.map((connection) => connectionLine(connection, this.colors));
    return [bold(cyan("Connections")), ...(rows.length > 0 ? rows : [`  ${NO_CONNECTIONS}`])];
  }
}

export function renderTerminal(change: Change, colors: Colors): string[] {
  return new TerminalView(change, colors).lines();
}

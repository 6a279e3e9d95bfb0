import type { Colors } from "picocolors/types";
import type { LineContext } from "../change/history/change-context.js";
import type { LineAnswer } from "../change/history/line-origins.js";
import type { LineReason, PastReason } from "../change/history/line-reason.js";
import { hasText, type ShownEntry } from "../change/shown-entry.js";
import { shortId } from "../git/commits.js";
import type { Goal } from "../intent/store/goal.js";
import { groupBy, unique } from "../support/collections.js";
import { escapeControls } from "../support/text.js";
import { shortGoal } from "./goals.js";
import { connectionLine, goalLines, proseLines, reasonLines } from "./terminal.js";
import { earlierReasons } from "./wording.js";

/** Lines that follow each other and have the same history. */
interface ReasonRange extends Omit<LineAnswer, "line"> {
  from: number;
  to: number;
}

const UNTRACED = { shallow: "from before this shallow clone, or from its oldest commit", jj: "commit not known" };
const MAY_BE_UNSHARED = "Its author may have one that is not shared.";

export function groupIntoRanges(reasons: readonly LineAnswer[]): ReasonRange[] {
  const ranges: ReasonRange[] = [];
  const keyOf = ({ commit, untraced, entries, earlier, history }: Omit<LineAnswer, "line">): string =>
    JSON.stringify([
      commit,
      untraced,
      ...[entries, earlier].map((all) => all.map(({ id }) => id)),
      history.map(({ entry }) => entry),
    ]);
  for (const { line, ...reason } of reasons) {
    const last = ranges.at(-1);
    if (last?.to === line - 1 && keyOf(last) === keyOf(reason)) last.to = line;
    else ranges.push({ from: line, to: line, ...reason });
  }
  return ranges;
}

/** "3-5, 9": ranges that touch are joined. */
function listLines(ranges: readonly Pick<ReasonRange, "from" | "to">[]): string {
  const joined: { from: number; to: number }[] = [];
  for (const { from, to } of ranges) {
    const last = joined.at(-1);
    if (last && last.to + 1 >= from) last.to = to;
    else joined.push({ from, to });
  }
  return joined.map(({ from, to }) => (from === to ? from : `${from}-${to}`)).join(", ");
}

function heading(place: string, { commit, subject, untraced }: Omit<LineAnswer, "line">, colors: Colors): string {
  const origin = commit
    ? `${colors.yellow(shortId(commit))} ${escapeControls(subject ?? "")}`
    : colors.dim(untraced ? UNTRACED[untraced] : "not committed");
  return `${colors.bold(escapeControls(place))}  ${origin}`;
}

/** Entries that read the same, told once. */
function entryLines(same: readonly [ShownEntry, ...ShownEntry[]], colors: Colors): string[] {
  const [{ beat, goal }] = same;
  const facts = [
    beat && `Chapter: ${beat}`,
    `entry ${unique(same.map(({ id }) => id)).join(", ")}`,
    goal && `goal ${goal}`,
  ];
  return [...reasonLines(same[0], colors), colors.dim(escapeControls(`  ${facts.filter(Boolean).join(" · ")}`))];
}

function pastReasonLines(
  { commit, date, subject, intent, instead_of, inferred }: PastReason,
  place: string,
  colors: Colors,
): string[] {
  const made = `${colors.yellow(shortId(commit))} ${date.slice(0, 10)} ${escapeControls(subject)}`;
  return [
    `  ${made} ${colors.dim(escapeControls(`(${place})`))}`,
    ...proseLines(inferred ? `Probably: ${intent}` : intent, "    "),
    ...(instead_of ? proseLines(`Instead of: ${instead_of}`, "    ") : []),
  ];
}

const earlierLines = (intents: readonly string[], { dim }: Colors): string[] =>
  intents.flatMap((intent) => proseLines(`Earlier: ${intent}`, "  ").map(dim));

/** The first part of the answer for one line. `renderLineContext` gives the rest. */
export function renderLine(file: string, answer: LineAnswer, colors: Colors): string[] {
  const { line, commit, goal, entries, earlier } = answer;
  const isUnexplained = !goal && entries.every(({ is_step }) => is_step);
  return [
    heading(`${file}:${line}`, answer, colors),
    ...(goal ? goalLines(goal, colors) : []),
    ...(isUnexplained ? [`  No recorded reason.${commit && entries.length === 0 ? ` ${MAY_BE_UNSHARED}` : ""}`] : []),
    ...entries.flatMap((entry) => entryLines([entry], colors)),
    ...earlierLines(
      earlierReasons(earlier).map(({ intent }) => intent),
      colors,
    ),
  ];
}

/** What is said where none of the lines that were asked about has a reason. */
export function noReasonIn(file: string, answers: readonly Pick<LineAnswer, "commit">[]): string {
  const isCommitted = answers.some(({ commit }) => commit);
  return escapeControls(`${file}: No recorded reason.${isCommitted ? ` ${MAY_BE_UNSHARED}` : ""}`);
}

/** Only the lines that have a reason or had one, and each reason once, with all of its lines. */
export function renderRanges(file: string, ranges: readonly ReasonRange[], colors: Colors): string[] {
  const toldGoals = new Set<string>();
  const goalBlock = (goal: Goal | null): string[] => {
    if (!goal) return [];
    const shown = toldGoals.has(goal.id) ? shortGoal(goal) : goal;
    toldGoals.add(goal.id);
    return goalLines(shown, colors);
  };
  const current = ranges.flatMap((range) => range.entries.filter(hasText).map((entry) => ({ range, entry })));
  const told = new Set(current.map(({ entry }) => entry.intent));
  const untold = (intent: string): boolean => !told.has(intent) && Boolean(told.add(intent));
  const blocks = [...groupBy(current, ({ entry }) => entry.intent ?? entry.goal).values()].map((same) => {
    const own = same.map(({ range }) => range);
    const byCommit = [...groupBy(own, ({ commit }) => commit).values()];
    const earlier = earlierReasons(own.flatMap((range) => range.earlier)).map(({ intent }) => intent);
    return [
      ...byCommit.map((some) => heading(`${file}:${listLines(some)}`, some[0], colors)),
      ...goalBlock(same[0].range.goal),
      ...entryLines([same[0].entry, ...same.map(({ entry }) => entry)], colors),
      ...earlierLines(earlier.filter(untold), colors),
    ];
  });
  const past = ranges.flatMap((range) => range.history.map((reason) => ({ range, reason })));
  const history = [...groupBy(past, ({ reason }) => reason.intent)]
    .filter(([intent]) => untold(intent))
    .flatMap(([, same]) =>
      pastReasonLines(same[0].reason, `now ${file}:${listLines(same.map(({ range }) => range))}`, colors),
    );
  if (history.length > 0) blocks.push([colors.bold("History"), ...history]);
  return blocks.length > 0
    ? blocks.flatMap((block, index) => (index > 0 ? ["", ...block] : block))
    : [noReasonIn(file, ranges)];
}

/** What follows a line's reason: the other files of its chapter, its history, and its file's connections. */
export function renderLineContext(context: LineContext | null, line: LineReason, colors: Colors): string[] {
  const others = context?.chapter?.files.filter((file) => file !== line.entries[0]?.file) ?? [];
  const section = (title: string, rows: readonly string[] = []): string[] =>
    rows.length > 0 ? ["", colors.bold(title), ...rows] : [];
  return [
    ...(others.length > 0 ? [colors.dim(escapeControls(`  In the same chapter: ${others.join(", ")}`))] : []),
    ...section(
      "History",
      line.history.flatMap((past) => pastReasonLines(past, `${past.file}:${past.line}`, colors)),
    ),
    ...section(
      "Connections",
      context?.connections.map((connection) => connectionLine(connection, colors)),
    ),
  ];
}

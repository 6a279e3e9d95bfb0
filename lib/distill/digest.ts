import type { Goal } from "../intent/store/goal.js";
import { goalsOf } from "../intent/store/goal.js";
import { linesWithoutCode } from "../intent/text/prose.js";
import { groupBy, unique } from "../support/collections.js";
import { redact } from "../support/redact.js";
import { oneLine, truncate } from "../support/text.js";
import type { DigestTurn, EditPlace, SessionTurns, TurnLine } from "./turns.js";
import type { UnexplainedEdit } from "./unexplained.js";

// What the model reads about one commit. For example:
//
//   Commit message: Retry imports
//
//   Person: Imports die at night. Find out why.
//   Agent: The shop answers 429 during its backup, and we give up at once.
//   Edit 1: src/http.ts
//     + for (let attempt = 0; attempt < 3; attempt++) {
//   Failed command: npm test
//   Agent: Imports now wait and try again.

/** About 2,500 tokens. Edits may take this share of it. */
export const MAX_DIGEST_CHARS = 10_000;
const EDITS_SHARE = 0.6;
const CHARS = { message: 800, request: 1500, plan: 600, text: 500, closing: 1000, earlier: 500, line: 100 };

/** When not all fits, the lines of the lowest rank stay. A text ranks lower the nearer it is to an edit. */
const RANK = { always: 0, request: 1, closing: 2, text: 3, earlier: 5, failure: 8 };

export interface PlacedEdit extends EditPlace {
  edit: UnexplainedEdit;
  session: SessionTurns;
}

export interface Digest {
  text: string;
  /** The entries behind "Edit 1", "Edit 2" and so on. */
  edits: UnexplainedEdit[][];
  /** All that the person asked in its sessions, shown or not. */
  requests: string[];
}

interface DigestLine {
  text: string;
  rank: number;
}

function proseLine(
  label: string,
  text: string,
  { clean }: Pick<SessionTurns, "clean">,
  chars: number,
  rank: number,
): DigestLine[] {
  const prose = truncate(oneLine(linesWithoutCode(clean(text)).join("\n")), chars);
  return prose ? [{ text: `${label}: ${prose}`, rank }] : [];
}

/** Edits of one file share a number where nothing was said between them. */
function groupEdits(placed: readonly PlacedEdit[]): PlacedEdit[][] {
  const turns = unique(placed.map(({ turn }) => turn));
  const keyOf = ({ edit, turn, line }: PlacedEdit): string => {
    const lastSaid = turn.lines.slice(0, turn.lines.indexOf(line)).findLastIndex(({ kind }) => kind !== "call");
    return `${turns.indexOf(turn)} ${lastSaid} ${edit.entry.file}`;
  };
  return [...groupBy(placed, keyOf).values()];
}

function editText(group: readonly PlacedEdit[], number: number, previewLines: number): string {
  const preview = group.flatMap(({ edit, session }) => edit.preview.map(session.clean)).slice(0, previewLines);
  const file = oneLine(group[0]?.edit.entry.file ?? "");
  return [`Edit ${number}: ${file}`, ...preview.map((line) => `  ${truncate(oneLine(line), CHARS.line)}`)].join("\n");
}

/** A large change loses the edits' first lines, and then its last edits. */
function editTexts(groups: readonly PlacedEdit[][]): string[] {
  const room = EDITS_SHARE * MAX_DIGEST_CHARS;
  const versions = [2, 1, 0].map((lines) => groups.map((group, index) => editText(group, index + 1, lines)));
  const texts = versions.find((all) => all.join("\n").length <= room) ?? versions.at(-1) ?? [];
  let used = 0;
  return texts.filter((text) => (used += text.length + 1) <= room + 1);
}

function earlierLines(turn: DigestTurn, session: SessionTurns): DigestLine[] {
  const request = turn.lines.find(({ kind }) => kind === "request");
  const closing = turn.lines.findLast(({ kind }) => kind === "text");
  return [
    ...proseLine("Person, earlier", request?.text ?? "", session, CHARS.earlier, RANK.earlier),
    ...proseLine("Agent, earlier", closing?.text ?? "", session, CHARS.closing, RANK.earlier),
  ];
}

function turnLines(turn: DigestTurn, session: SessionTurns, editsAt: ReadonlyMap<TurnLine, string[]>): DigestLine[] {
  const shown = turn.lines.filter((line) => line.kind !== "call" || editsAt.has(line));
  const editPositions = shown.flatMap((line, at) => (editsAt.has(line) ? [at] : []));
  const closing = shown.findLast(({ kind }) => kind === "text");
  return shown.flatMap((line, at) => {
    if (line.kind === "call") return (editsAt.get(line) ?? []).map((text) => ({ text, rank: RANK.always }));
    if (line.kind === "request") return proseLine("Person", line.text, session, CHARS.request, RANK.request);
    if (line.kind === "failure") return proseLine("Failed command", line.text, session, CHARS.line, RANK.failure);
    if (line === closing) return proseLine("Agent", line.text, session, CHARS.closing, RANK.closing);
    const distance = Math.min(...editPositions.map((position) => Math.abs(position - at)));
    return proseLine("Agent", line.text, session, CHARS.text, RANK.text + Math.log2(distance));
  });
}

function withinLimit(lines: readonly DigestLine[]): string {
  let left = MAX_DIGEST_CHARS;
  const kept = new Set<DigestLine>();
  for (const line of lines.toSorted((a, b) => a.rank - b.rank)) {
    if (line.text.length >= left) continue;
    kept.add(line);
    left -= line.text.length + 1;
  }
  return lines.flatMap((line) => (kept.has(line) ? [line.text] : [])).join("\n");
}

/** `placed` is oldest first. */
export function buildDigest(placed: readonly PlacedEdit[], goals: readonly Goal[], message: string): Digest {
  const allGroups = groupEdits(placed);
  const texts = editTexts(allGroups);
  const groups = allGroups.slice(0, texts.length);
  const editsAt = new Map<TurnLine, string[]>();
  for (const [index, [first]] of groups.entries())
    if (first) editsAt.set(first.line, [...(editsAt.get(first.line) ?? []), texts[index] ?? ""]);

  const byTurn = groupBy(groups.flat(), ({ turn }) => turn);
  const lines = proseLine("Commit message", message, { clean: redact }, CHARS.message, RANK.always);
  const toldPlans = new Set<Goal>();
  for (const [turn, own] of byTurn) {
    const [{ session }] = own;
    const { previous } = turn;
    lines.push({ text: "", rank: RANK.always });
    const plans = goalsOf(
      own.map(({ edit }) => edit.entry),
      goals,
    ).filter(({ source }) => source === "plan");
    for (const plan of plans.filter((one) => !toldPlans.has(one))) {
      toldPlans.add(plan);
      const isInRequest = turn.lines.some(
        ({ kind, text }) => kind === "request" && text.includes(plan.title ?? plan.text),
      );
      if (!isInRequest)
        lines.push(...proseLine("Plan", `${plan.title ?? ""}\n${plan.text}`, session, CHARS.plan, RANK.request));
    }
    if (previous && !byTurn.has(previous)) lines.push(...earlierLines(previous, session));
    lines.push(...turnLines(turn, session, editsAt));
  }
  return {
    text: withinLimit(lines).trim(),
    edits: groups.map((group) => group.map(({ edit }) => edit)),
    requests: [
      ...unique(placed.map(({ session }) => session)).flatMap(({ requests }) => requests),
      ...goals.flatMap(({ source, text }) => (source === "request" ? [text] : [])),
    ],
  };
}

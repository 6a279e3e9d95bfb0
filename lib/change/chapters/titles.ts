import { hasPublicReason } from "../../intent/store/entry.js";
import { goalsOf, type Goal } from "../../intent/store/goal.js";
import { meaningfulWords, sentencesOf } from "../../intent/text/prose.js";
import { sum } from "../../support/collections.js";
import { oneLine, truncate } from "../../support/text.js";
import type { Change, Chapter, TargetInfo } from "../change.js";
import { piecesIn, type PieceIndex } from "../piece-index.js";
import { hasReason, statedBeat, type ShownEntry } from "../shown-entry.js";
import { codeTitleOf, numberRepeats, PART_CHARS, TITLE_CHARS, wordsOfTitle } from "./code-titles.js";

// A title is made only from the Change's own text, so a Change whose private text is filtered out has no private title.

export type TitleSources = Pick<Change, "target" | "files" | "entries" | "goals">;

/** What people put before the request itself. */
const COURTESY =
  /^((ok(ay)?|yes|yeah|sorry|hm+|great|good|nice|cool|thanks|hi|hey|so|and|but|also|now|next|then|just|please|pls|let['’]?s|go ahead and|(can|could|would|will) (you|we)|(i|we)( would|['’]d)? (want|like|need)( you)? to|we should)\b[\s,.!:]*)+/i;
/** A request makes a title only if it starts with an order to change something. Most others are remarks or questions. */
const ORDER =
  /^(add|adjust|allow|avoid|build|bump|cache|cap|change|clean|convert|create|delete|disable|document|drop|enable|ensure|expose|extend|extract|fix|handle|hide|implement|improve|inline|introduce|limit|log|make|merge|migrate|move|optimi[sz]e|port|prevent|refactor|remove|rename|replace|restore|retry|return|revert|rewrite|send|set|show|simplify|skip|sort|split|store|support|switch|update|upgrade|use|validate|write) /i;
/** Words that point at something outside the request, as in "fix that" or "implement suggestions 1-4". */
const POINTS_ELSEWHERE =
  /\b(this|these|those|it|them|here|above|below|following|me|you|your|suggestions?|option|comments?|plan|todo)\b|\bthat$|^\S+ that\b|:\/\/|@/i;
/** Where a long request can be cut and still be a sentence. */
const CLAUSE_END = /([,;:] | [-–—] | \(| (so|because|since|and then|but) ).*/;
/** Some tools take the prompt for a commit's subject. */
const CHATTY_SUBJECT = /^(<|(hm+|ok(ay)?|yes|wip|how|why)\b)|(\?|\.\.\.|…)$/i;

/** `text` on one line, cut after a whole word if it is too long. */
export function shortened(text: string, length: number): string {
  const line = oneLine(text);
  return line.length <= length ? line : truncate(line, length).replace(/[\s,;:]+\S*…$/, "…");
}

/** The first sentence, without its closing mark. */
function leadOf(text: string): string {
  return (sentencesOf(oneLine(text))[0] ?? "").replace(/(?<!\.)[.!?:]$/, "");
}

function wordsOfGoal({ title, text }: Goal): string | null {
  if (title) return oneLine(title);
  const sentence = leadOf(oneLine(text).replace(COURTESY, ""));
  const isWhole = sentence.length <= TITLE_CHARS && !POINTS_ELSEWHERE.test(sentence);
  const order = (isWhole ? sentence : sentence.replace(CLAUSE_END, "")).replace(/,? (please|as well|too|first)$/i, "");
  if (!ORDER.test(order) || POINTS_ELSEWHERE.test(order)) return null;
  return shortened(order.charAt(0).toUpperCase() + order.slice(1), TITLE_CHARS);
}

type Candidate = string | null | undefined;

function firstTitle(candidates: Iterable<Candidate>, taken: readonly string[] = []): string | undefined {
  for (const candidate of candidates) {
    const title = oneLine(candidate ?? "");
    if (title && !taken.includes(title)) return title;
  }
  return undefined;
}

/** The subject of the one commit, if it says something. */
export function subjectOf({ commits, head }: TargetInfo): string | undefined {
  const [commit, another] = commits;
  if (!commit || another || head !== commit.sha) return undefined;
  return CHATTY_SUBJECT.test(commit.subject) || meaningfulWords(commit.subject).length === 0
    ? undefined
    : commit.subject;
}

export class ChapterTitles {
  private readonly entries: Map<string, ShownEntry>;
  private readonly subject: string | undefined;
  private readonly totalLines: number;

  constructor(
    private readonly change: TitleSources,
    private readonly index: PieceIndex,
  ) {
    this.entries = new Map(change.entries.map((entry) => [entry.id, entry]));
    this.subject = subjectOf(change.target);
    this.totalLines = sum(change.files, (file) => (file.generated ? 0 : file.additions + file.deletions));
  }

  /** A title for each chapter of the agent's work. Where the best one is taken, a chapter gets its next best. */
  ofAll(chapters: readonly Chapter[]): string[] {
    const taken: string[] = [];
    for (const chapter of chapters) {
      const candidates = (): Iterable<Candidate> => this.candidates(chapter, this.change.goals, chapters.length === 1);
      taken.push(firstTitle(candidates(), taken) ?? firstTitle(candidates()) ?? "");
    }
    return numberRepeats(taken);
  }

  /** What a chapter would be called if no goal had been recorded. */
  withoutGoals(chapter: Chapter): string {
    return firstTitle(this.candidates(chapter, [], false)) ?? "";
  }

  /** What may name a chapter, the best first. Narration never does: much of it is chatter. */
  private *candidates(chapter: Chapter, allGoals: readonly Goal[], isOnlyChapter: boolean): Generator<Candidate> {
    const entries = chapter.entries.flatMap((id) => this.entries.get(id) ?? []);
    const goals = goalsOf(entries, allGoals);
    yield entries.map(statedBeat).find(Boolean);
    yield goals.find(({ source }) => source === "plan")?.title;
    yield entries.find(({ beat }) => beat)?.beat;

    const pieces = piecesIn(chapter);
    // Other changes may stand beside the chapter that the subject names, as long as they are the smaller part.
    const ownSubject = 2 * this.index.size(pieces) >= this.totalLines ? this.subject : undefined;
    if (isOnlyChapter) yield ownSubject;
    const stated = entries.find((entry) => hasReason(entry) && hasPublicReason(entry));
    yield stated?.intent && shortened(leadOf(stated.intent), TITLE_CHARS);
    yield* goals.map(wordsOfGoal);

    const fromCode = codeTitleOf(pieces, this.index);
    if (fromCode.namesOnlyFiles && this.subject) {
      yield ownSubject;
      yield `${shortened(this.subject, PART_CHARS)} (${fromCode.actions.map(({ object }) => object).join(" and ")})`;
    }
    yield wordsOfTitle(fromCode, "");
  }
}

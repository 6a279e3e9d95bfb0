// Finds an edit's reason in what the agent said: before the edit, or in the turn's closing message. A wrong reason is
// worse than none, so the further a cause is from the edit, and the larger the edit, the plainer the cause must be.
import { basename } from "node:path/posix";
import { isTest } from "../../diff/file-kinds.js";
import { cleanProse, NO_REASON, type Reason } from "../store/entry.js";
import { codeNames, hasWord, type WordHashes } from "../text/names.js";
import { causeIn, isFiller, passagesOf, reportsEdit, type SpokenPassage } from "../text/passages.js";
import { CHANGE_OF_SUBJECT, dottedNames, fileNames, firstSentences, sentencesOf } from "../text/prose.js";

const MAX_CHARS = 500;
/** A remark about a fault explains a repair of a few lines, and seldom more. */
const SMALL_EDIT_LINES = 40;
/** A closing message that names no file may be about each of this many. */
const FEW_FILES = 3;
/** After more edits than these, a turn has often moved on from what it opened with. */
const FEW_EDITS = 6;
/** How many of the messages before a turn's first edit may hold its cause. Those before them only explore. */
const OPENING_MESSAGES = 3;
/** The agent works through a list, such as a review's findings: "#2", "Issue 3", "H-01". Each has its own cause. */
const NUMBERED_MATTER =
  /(?:^|[\s(*])(?:#\d\b|(?:issue|bug|fix|point|finding|comment|task) #?\d\b|[HML]-?\d{1,2}\b|\[?nitpick)/i;

/** Where a passage is too long, it is the part from just before its cause. */
function shortened(passage: string | undefined): string | null {
  const sentences = sentencesOf(cleanProse(passage)?.replace(/:$/, ".") ?? "");
  const start = (passage?.length ?? 0) > MAX_CHARS ? Math.max(sentences.findIndex(causeIn) - 1, 0) : 0;
  const text = firstSentences(sentences.slice(start).join(" "), MAX_CHARS);
  return isFiller(text) ? null : text;
}

function reasonOf(passage: SpokenPassage | undefined, source: "narrated" | "summary", isStep: boolean): Reason {
  const intent = shortened(passage?.text);
  return intent === null ? NO_REASON : { ...NO_REASON, intent, source, ...(isStep && { is_step: true }) };
}

/** The text of one message or description: its last passage that names a cause, else its last step. */
export function narratedReason(message: string): string | null {
  const passages = passagesOf(message);
  return shortened((passages.findLast(({ cause }) => cause) ?? passages.findLast(({ text }) => !isFiller(text)))?.text);
}

/** The result of `narratedReason` as an entry's reason. */
export function asNarrated(intent: string | null): Reason {
  return intent === null
    ? NO_REASON
    : { ...NO_REASON, intent, source: "narrated", ...(!causeIn(intent) && { is_step: true }) };
}

/** What tells whether a passage is about an edit. */
export interface EditSubject {
  file: string;
  declares: WordHashes;
  addedLines: number;
  /** The turn's first edit was to this file too. */
  isFirstFile?: boolean;
}

function namesTheFile(text: string, file: string): boolean {
  const isThisFile = (name: string): boolean => {
    const path = name.replace(/^\.\//, "");
    return `/${file}`.endsWith(`/${path}`) || path.endsWith(`/${file}`);
  };
  const name = basename(file);
  return text.includes(name) && (!name.includes(".") || dottedNames(text).some(isThisFile));
}

function namesItsCode(text: string, { declares }: EditSubject): boolean {
  return codeNames(text).some((name) => hasWord(declares, name));
}

function isAbout({ text, files }: SpokenPassage, edit: EditSubject): boolean {
  return namesTheFile(text, edit.file) || (files.length === 0 && namesItsCode(text, edit));
}

function canExplain({ cause }: SpokenPassage, { addedLines }: EditSubject): boolean {
  return cause !== null && (cause !== "fault" || addedLines <= SMALL_EDIT_LINES);
}

/** What the agent said in its turn before an edit. */
export interface WordsBefore {
  /** The text in the edit's own message. */
  beside: string;
  /** The turn's earlier messages, the latest first, each with the number of messages with edits between it and this edit. */
  earlier: { text: string; editsSince: number }[];
  /** The number of the turn's earlier messages with edits. Null if the turn's start is too far back. */
  editsInTurn: number | null;
}

type SplitMessage = (message: string) => SpokenPassage[];

/** The cause that the agent gave for the turn's first edit, if that is only a few edits ago. */
function openingCause({ beside, earlier, editsInTurn }: WordsBefore, split: SplitMessage): SpokenPassage | undefined {
  const first = earlier.findIndex(({ editsSince }) => editsSince === editsInTurn);
  if (first < 0 || (editsInTurn ?? 0) > FEW_EDITS) return undefined;
  const since = [beside, ...earlier.slice(0, first).map(({ text }) => text)];
  const opening = earlier.slice(first, first + OPENING_MESSAGES).map(({ text }) => text);
  if (since.some((text) => CHANGE_OF_SUBJECT.test(text))) return undefined;
  if ([...since, ...opening].some((text) => NUMBERED_MATTER.test(text))) return undefined;
  // An item of a list is about one part of the work.
  return opening
    .flatMap((text) => split(text).toReversed())
    .find(({ cause, kind, files }) => cause !== null && kind === "paragraph" && files.length === 0);
}

/**
 * A cause beside the edit; else one from earlier in the turn that is about the edit; else, for a test or for more
 * work on the same file, that of the turn's first edit; else the step beside it.
 */
export function reasonBefore(words: WordsBefore, edit: EditSubject, split: SplitMessage): Reason {
  const { beside, earlier, editsInTurn } = words;
  const own = split(beside);
  const step = own.findLast(({ text }) => !isFiller(text));
  // A long message may begin with other matters.
  const isNear = (passage: SpokenPassage, index: number): boolean =>
    canExplain(passage, edit) && (index >= own.length - 2 || passage.cause === "diagnosis" || isAbout(passage, edit));
  const near = own.findLast(isNear);
  if (near) return reasonOf(near, "narrated", false);

  const isSmall = edit.addedLines <= SMALL_EDIT_LINES;
  let hasMovedOn = CHANGE_OF_SUBJECT.test(beside);
  for (const [distance, { text, editsSince }] of earlier.entries()) {
    if (hasMovedOn) break;
    const opensTurn = editsSince === editsInTurn;
    const fits = (passage: SpokenPassage, index: number, all: SpokenPassage[]): boolean => {
      if (!canExplain(passage, edit)) return false;
      const isDiagnosis = passage.cause === "diagnosis";
      if (isAbout(passage, edit)) return isDiagnosis || opensTurn || (isSmall && editsSince === 0);
      if (passage.files.length > 0) return false;
      if (isDiagnosis) return editsSince === 0 || opensTurn;
      // Work on a list starts at its top.
      const endsList =
        all.slice(0, index).some((one) => NUMBERED_MATTER.test(one.text)) && NUMBERED_MATTER.test(passage.text);
      // The agent states a cause, perhaps reads a file, and then edits.
      const leadsToEdit = editsSince === 0 && distance === 0 && index >= all.length - 2 && !endsList;
      return leadsToEdit && (opensTurn ? true : isSmall && !step);
    };
    const cause = split(text).findLast(fits);
    if (cause) return reasonOf(cause, "narrated", false);
    hasMovedOn = CHANGE_OF_SUBJECT.test(text);
  }
  const opening = isTest(edit.file) || (edit.isFirstFile && editsInTurn !== 0) ? openingCause(words, split) : undefined;
  if (!opening) return reasonOf(step, "narrated", true);
  return { ...reasonOf(opening, "narrated", false), ...(editsInTurn !== 0 && { inferred: "carried" }) };
}

/** The agent's closing message, split once for all the edits of its turn. */
export class ClosingMessage {
  private readonly passages: SpokenPassage[];
  /** Those that name no file, and stand under no heading that does. */
  private readonly general: SpokenPassage[];
  private readonly namesFiles: boolean;

  /** `fileCount` is the number of files that the turn edited. */
  constructor(
    message: string,
    private readonly fileCount: number,
  ) {
    this.passages = passagesOf(message).filter(({ kind, text }) => kind !== "heading" && !isFiller(text));
    this.general = this.passages.filter(({ files, heading }) => files.length + fileNames(heading).length === 0);
    this.namesFiles = this.general.length < this.passages.length;
  }

  /** A message that is about other files has no reason for this one. */
  reasonFor(edit: EditSubject): Reason {
    const own = this.passages.filter(
      ({ text, files, heading }) =>
        namesTheFile(text, edit.file) || (files.length === 0 && namesTheFile(heading, edit.file)),
    );
    // An item of a list is about one part of the work, and a paragraph about all of it.
    const overall = own.length > 0 || !this.namesFiles ? this.general.filter(({ kind }) => kind === "paragraph") : [];
    const opening = this.fileCount <= FEW_FILES && overall[0] === this.passages[0] ? overall[0] : undefined;
    // A list of changes is full of words such as "missing" and "doesn't".
    const isPlain = ({ cause }: SpokenPassage): boolean => cause !== null && cause !== "fault";
    const explainsEdit = (one: SpokenPassage): boolean =>
      (one === own[0] || namesItsCode(one.text, edit)) &&
      (isPlain(one) || (one.kind === "paragraph" && one.files.length > 0 && canExplain(one, edit)));
    // "This should halve the tokens", after the list that has the file.
    const sumsUp = ({ heading }: SpokenPassage): boolean =>
      heading === "" ? this.fileCount <= FEW_FILES : own.some((one) => one.heading === heading);
    const cause =
      own.find(explainsEdit) ??
      this.general.find((one) => isPlain(one) && isAbout(one, edit)) ??
      overall.find((one) => one.cause === "diagnosis" || (one === opening && canExplain(one, edit))) ??
      overall.find((one) => isPlain(one) && sumsUp(one));
    if (cause) return reasonOf(cause, "summary", false);
    const isOnlyPassage = this.passages.length === 1;
    const report = overall.find(
      (one) => isOnlyPassage || ((this.fileCount <= FEW_FILES || one === this.passages[0]) && reportsEdit(one.text)),
    );
    return reasonOf(own[0] ?? report, "summary", true);
  }
}

// Finds an edit's reason in what the agent said. Each sentence is one of three things:
//
//   chatter   "Perfect! All tests pass. Let me check the imports."     never kept
//   a step    "Now I'll add the retry helper."                         kept with `is_step`, if there is no cause
//   a cause   "The loop compared lists by identity, so it never ended."
import { basename } from "node:path/posix";
import { cleanProse, NO_REASON, type Reason } from "../store/entry.js";
import { codeNames, hasWord, type ChangedNames } from "../text/names.js";
import {
  blocksOf,
  dottedNames,
  fileNames,
  firstSentences,
  linesWithoutCode,
  meaningfulWords,
  sentencesOf,
  type TextBlock,
} from "../text/prose.js";

const MAX_CHARS = 500;

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

const INTERJECTION =
  /^(?:(?:perfect|great|good|excellent|nice|ok|okay|alright|right|ah|aha|ah yes|oh|hmm|wait|actually|yes|done|clean|understood|got it|found it|I found it|I see|good (?:catch|point|idea|question)|you['’]re (?:absolutely )?right|(?:now )?I (?:see|found|understand) the (?:issue|problem|bug)(?: \w+){0,3})\s*(?:[!,.:]+|[—–-]\s)\s*)+/i;

const CHATTER = anyOf(
  /\?$/,
  // Looking around
  /^(?:(?:now|first|next|then|but|so),? )*(?:let me|let['’]s|I['’]ll|I will|I need to|I should)(?: (?:now|also|first|just|quickly|start by))* (?:re-?)?(?:check|read|look|see|verify|run|find|search|examine|explore|investigat|understand|confirm|review|think|trace|try|commit|push|mark|know|double)/,
  /^(?:now,? )?I(?: now)?(?: have|['’]ve got) (?:\w+ ){0,4}(?:context|picture|understanding|information|I need)/,
  /^(?:now,? )?I(?: can| now)? (?:see|understand) (?:the|how|what)(?: \w+){1,3}[.!:]?$/,
  // Status
  /\b(?:tests?|checks?|lint|linter|linting|build|typecheck|suite|everything|it)(?: \w+){0,2} (?:pass|passes|passed|passing|succeed(?:s|ed)|compiles?|green|clean)(?:[.!,:]|$| (?:and|now|with|success))/,
  /^(?:all (?:green|clean|done|good|set|passing)|committed|pushed|\d+ (?:\w+ )?(?:tests? )?fail)/,
  /^(?:here(?:['’]s| is| are) (?:a |the )?(?:\w+ )?(?:summary|what|changes)|summary\b|changes made|(?:the )?(?:implementation|task \d+) (?:is )?complete)/,
  // The agent's own tools
  /\bdiagnostics?\b|\b(?:todo|task) list\b|\bsub-?agent (?:for|to)\b|\bthe edit (?:failed|didn)|\bexact (?:content|text|string)\b/,
);

/** Says outright that what follows is the cause. */
const DIAGNOSIS = anyOf(
  /\broot cause\b/,
  /\bthe (?:\w+ )?(?:problem|issue|bug|cause|reason|culprit)(?: here)?(?: is| was|:)/,
);

const CAUSE = anyOf(
  DIAGNOSIS,
  /\b(?:because|since|otherwise|due to|caus(?:es?|ed|ing)|which (?:means|meant|makes|made|breaks)|leads? to|in order to)\b/,
  /\S,? so (?!far|on\b|let me|let['’]s|now\b)/,
  /\b(?:to|this|which|that|should|will) (?:avoid|prevent|ensure|stop)s?\b|\b(?:avoids|avoiding|prevents|preventing)\b/,
  /\b(?:parce qu|afin d|weil |damit |porque|para que|perché|потому что|чтобы)|因为|由于|导致|避免|ため|ので|때문/,
);

/** Names a fault. It counts as a cause in a sentence that does not itself announce or report an edit. */
const FAULT = anyOf(
  /\b(?:does|do|did|is|are|was|were|can|could|wo|would)(?:n['’]t| ?not)\b|\bcan['’]t\b/,
  /\b(?:never|no longer|missing|fails?|failed|breaks?|broke|broken|crash(?:es|ed)?|hangs?|leaks?|wrong|incorrect(?:ly)?|silently)\b/,
  /\b(?:deprecated|outdated|unused|duplicates|too (?:\w+)|(?:was|were) (?:removed|renamed)|requires|rejects|expects|could both)\b/,
);
const EDIT_WORDS =
  /\b(?:let me|let['’]s|I['’]ll|I will|I['’]ve|I have|now)\b|^(?:I )?(?:add|remove|update|fix|create|replace|change|handle)[de]{0,2}\b/i;

/** "Now let me update this" gives no reason, and neither does the same with a file's name in it. */
export function isFiller(text: string): boolean {
  return meaningfulWords(text).filter((word) => !/^(?:tests?|\d+)$/.test(word)).length < 2;
}

export function namesCause(text: string): boolean {
  const isCause = (sentence: string): boolean =>
    CAUSE.test(sentence) ||
    (FAULT.test(sentence) && !EDIT_WORDS.test(sentence) && meaningfulWords(sentence).length > 3);
  return sentencesOf(text).some(isCause);
}

/** The blocks of a message without their chatter. A list stays with the sentence that introduces it. */
function passagesOf(message: string): TextBlock[] {
  return blocksOf(linesWithoutCode(message)).flatMap(({ kind, text }) => {
    const sentences = sentencesOf(text).map((sentence) => {
      const rest = sentence.replace(INTERJECTION, "");
      return rest === sentence
        ? rest
        : rest.replace(/^[a-z]+\b(?![.(])/, (word) => word.charAt(0).toUpperCase() + word.slice(1));
    });
    const kept = sentences.filter((one) => !CHATTER.test(one) && (!isFiller(one) || fileNames(one).length > 0));
    return kept.length > 0
      ? { kind, text: kept.filter((one) => !isFiller(one) || kept.length === 1).join(" ") || text }
      : [];
  });
}

/** Where a passage is too long, it is the part from just before its cause. */
function asReason(passage: string | undefined): string | null {
  const sentences = sentencesOf(cleanProse(passage)?.replace(/:$/, ".") ?? "");
  const start = (passage?.length ?? 0) > MAX_CHARS ? Math.max(sentences.findIndex(namesCause) - 1, 0) : 0;
  const text = firstSentences(sentences.slice(start).join(" "), MAX_CHARS);
  return isFiller(text) ? null : text;
}

const isProse = ({ kind }: TextBlock): boolean => kind !== "heading";

/** The reason in one message or description: the last passage that names a cause, else the last step. */
export function narratedReason(message: string): string | null {
  const texts = passagesOf(message).map(({ text }) => text);
  return asReason(texts.findLast(namesCause) ?? texts.findLast((text) => !isFiller(text)));
}

/** The agent's words as a reason. They are a step unless they name a cause. */
export function spokenReason(intent: string | null, source: "narrated" | "summary"): Reason {
  return intent === null ? NO_REASON : { ...NO_REASON, intent, source, ...(!namesCause(intent) && { is_step: true }) };
}

/** What tells whether a passage is about an edit. */
export interface EditSubject {
  file: string;
  names: ChangedNames;
}

function namesTheFile(text: string, file: string): boolean {
  const isThisFile = (name: string): boolean => {
    const path = name.replace(/^\.\//, "");
    return `/${file}`.endsWith(`/${path}`) || path.endsWith(`/${file}`);
  };
  const name = basename(file);
  return text.includes(name) && (!name.includes(".") || dottedNames(text).some(isThisFile));
}

function isAbout(text: string, { file, names }: EditSubject): boolean {
  if (fileNames(text).length > 0 || namesTheFile(text, file)) return namesTheFile(text, file);
  return codeNames(text).some((name) => hasWord(names.declared, name));
}

/** What the agent said in its turn before an edit. */
export interface WordsBefore {
  /** The text in the edit's own message. */
  beside: string;
  /** The turn's earlier messages, the latest first. */
  earlier: string[];
  /** How many of those came after the agent's edit before this one. */
  sinceLastEdit: number;
}

/** A message's passages that name a cause, the last first. One turn's edits ask for the same messages many times. */
export class Causes {
  private readonly known = new Map<string, string[]>();

  in(message: string): string[] {
    const causes =
      this.known.get(message) ??
      passagesOf(message)
        .filter(isProse)
        .map(({ text }) => text)
        .filter(namesCause)
        .reverse();
    this.known.set(message, causes);
    return causes;
  }
}

/** A cause beside the edit; else one from earlier in the turn that is about the edit; else the step beside it. */
export function reasonBefore(
  { beside, earlier, sinceLastEdit }: WordsBefore,
  edit: EditSubject,
  causes: Causes,
): Reason {
  const own = spokenReason(narratedReason(beside), "narrated");
  if (own.intent !== null && !own.is_step) return own;
  for (const [index, message] of earlier.entries()) {
    // The agent states a cause, perhaps reads a file, and then edits.
    const leadsToEdit = (text: string): boolean =>
      index < sinceLastEdit && fileNames(text).length === 0 && (index === 0 || DIAGNOSIS.test(text));
    const cause = asReason(causes.in(message).find((text) => isAbout(text, edit) || leadsToEdit(text)));
    if (cause) return spokenReason(cause, "narrated");
  }
  return own;
}

/** The agent's closing message, split once for all the edits of its turn. */
export class ClosingMessage {
  /** `heading` is the heading or the sentence that a passage stands under. */
  private readonly passages: { text: string; heading: string; isCause: boolean; isItem: boolean }[] = [];
  private readonly namesFiles: boolean;

  /** `fileCount` is the number of files that the turn edited. */
  constructor(
    message: string,
    private readonly fileCount: number,
  ) {
    let heading = "";
    for (const { kind, text } of passagesOf(message)) {
      if (kind === "heading" || isFiller(text)) heading = text;
      else this.passages.push({ text, heading, isCause: namesCause(text), isItem: kind === "item" });
    }
    this.namesFiles = this.passages.some(({ text, heading }) => fileNames(`${heading} ${text}`).length > 0);
  }

  /** A message that is about other files has no reason for this one. */
  reasonFor(edit: EditSubject): Reason {
    const own = this.passages.filter(({ text, heading }) =>
      namesTheFile(fileNames(text).length > 0 || !namesTheFile(heading, edit.file) ? text : heading, edit.file),
    );
    const general = this.passages.filter(({ text, heading }) => fileNames(`${heading} ${text}`).length === 0);
    // An item of a list is about one part of the work, and a paragraph about all of it.
    const overall = own.length > 0 || !this.namesFiles ? general.filter(({ isItem }) => !isItem) : [];
    const cause =
      own.find(({ isCause }) => isCause) ??
      general.find(({ text, isCause }) => isCause && isAbout(text, edit)) ??
      overall.find(
        ({ text, isCause }, index) => isCause && (DIAGNOSIS.test(text) || (index === 0 && this.fileCount <= 3)),
      );
    return spokenReason(asReason((cause ?? own[0] ?? overall[0])?.text), "summary");
  }
}

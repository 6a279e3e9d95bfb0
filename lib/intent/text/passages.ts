// Sorts what an agent says. Each sentence is one of three things:
//
//   chatter   "Perfect! All tests pass. Let me check the imports."     never kept
//   a step    "Now I'll add the retry helper."
//   a cause   "The loop compared lists by identity, so it never ended."
import {
  blocksOf,
  fileNames,
  joinBlocks,
  linesWithoutCode,
  meaningfulWords,
  sentencesOf,
  type ProseBlock,
} from "./prose.js";

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

const INTERJECTION =
  /^(?:(?:perfect|great|good|excellent|nice|ok|okay|alright|right|ah|aha|ah yes|oh|hmm|wait|actually|yes|done|fixed|clean|understood|got it|makes sense|(?:I )?found it|I see|(?:good|great|valid) (?:catch|point|idea|question|call|feedback)(?: \w+){0,3}|you['’]re (?:absolutely )?right|(?:now )?I (?:can )?(?:see|found|understand) the (?:issue|problem|bug)(?: \w+){0,3})\s*(?:[!,.:]+|[—–-]\s)\s*)+/i;

const CHATTER = anyOf(
  // Talk to the person
  /\?$|\b(?:let me know|if you['’]d (?:like|prefer)|if you want|ready (?:to|for) (?:commit|review|push))\b|^try /,
  // Looking around
  /^(?:(?:now|first|next|then|but|so),? )*(?:let me|let['’]s|I['’]ll|I will|I need to|I should)(?: (?:now|also|first|just|quickly|start by))* (?:re-?)?(?:check|read|look|see|verify|run|find|search|examine|explore|investigat|understand|confirm|review|think|trace|try|commit|push|mark|know|double)/,
  /^(?:now,? )?I(?: now)?(?: have|['’]ve got) (?:\w+ ){0,4}(?:context|picture|understanding|information|I need)/,
  /^(?:now,? )?I(?: can| now)? (?:see|understand) (?:the|how|what)(?: \w+){1,3}[.!:]?$/,
  // Status
  /\b(?:tests?|checks?|lint|linter|linting|build|typecheck|suite|everything|it)(?: \w+){0,2} (?:pass|passes|passed|passing|succeed(?:s|ed)|compiles?|green|clean)(?:[.!,:]|$| (?:and|now|with|success))/,
  /^(?:all (?:green|clean|done|good|set|passing)|committed|pushed|\d+ (?:\w+ )?(?:tests? )?fail)|\bPR (?:created|opened|#\d)|\bcommitted as\b/,
  /^(?:here(?:['’]s| is| are) (?:a |the )?(?:\w+ )?(?:summary|what|changes)|summary\b[^.:]{0,30}:?$|changes made|(?:the )?(?:implementation|task \d+) (?:is )?complete)/,
  /^(?:\w+ ){1,4}looks? (?:correct|good|right|fine)\W*$|^waiting for\b/,
  // Why nothing needs to change
  /^(?!.*\bbut\b).*\b(?:(?:is|are) (?:still (?:\w+ )?(?:used|needed)|fine|okay)|(?:that|it)['’]s fine|so (?:I|we) can (?:use it|see|just)|won['’]t be affected|no (?:changes?|updates?) (?:is |are )?needed)/,
  /^caveat\b|\bskipping(?: it| this| that)?\W*$/,
  // The agent's own tools
  /^(?:the|those|that|these) diagnostics?\b|\b(?:todo|task) list\b|\bsub-?agent (?:for|to)\b|\bexact (?:content|text|string)\b/,
  /\b(?:the|my)(?: \w+)? edits? (?:failed|didn|went|wasn|in parallel)|\bmy earlier (?:edit|change)\b.*\b(?:persisted|saved|lost)|\bfile (?:was|has been) (?:modified|changed) (?:since|by)/,
);

/** Says outright that what follows is the cause. */
const DIAGNOSIS = /\broot cause\b|\bthe (?:\w+ )?(?:problem|issue|bug|cause|culprit)(?: here)?(?: is\b| was\b|:)/i;

const EXPLANATION = anyOf(
  /\b(?:because|since|due to|caus(?:es?|ed|ing)|which (?:means|meant|makes|made|breaks)|leads? to|in order to|otherwise)[,:]? \S/,
  /\S,? so (?!far|on\b|let me|let['’]s|now\b)/,
  /\b(?:to|this|which|that|should|will) (?:avoid|prevent|ensure|stop)s?\b|\b(?:avoids|avoiding|prevents|preventing)\b/,
  /^(?:this|that) (?:should |will |would )?(?:\w+ly )?(?:reduce|save|speed|cut|keep|fix|eliminate|catch|guard|protect)e?s?\b|^that way\b/,
  /\bfor (?:consistency|backwards? compat\w*|safety|performance|readability)\b|\bwould(?:n['’]t| not)? have (?:been )?caught\b/,
  /\b(?:parce qu|afin d|weil |damit |porque|para que|perché)|потому что|чтобы|因为|由于|导致|避免|ため|ので|때문/,
);

/** It counts only in a sentence that does not itself announce or report an edit. */
const FAULT = anyOf(
  /\b(?:does|do|did|is|are|was|were|can|could|wo|would)(?:n['’]t| ?not)\b|\bcan['’]t\b/,
  /\b(?:never|no longer|missing|fails?|failed|breaks?|broke|broken|crash(?:es|ed)?|hangs?|leaks?|wrong|incorrect(?:ly)?|silently)\b/,
  /\b(?:deprecated|outdated|out of date|insecure|unused|duplicates|too \w+|(?:was|were) (?:removed|renamed)|requires|rejects|expects|overrid(?:es|ing)|race)\b/,
);

/** Explains only where the code goes. */
const PLACEMENT = /\bI['’]ll (?:put|place) /;

const ANNOUNCES_EDIT =
  /\b(?:let me|let['’]s|I['’]ll|I will)\b|^(?:the fix|add|remove|update|fix|create|replace|change|handle|skip)\b/i;

export function reportsEdit(text: string): boolean {
  return /\bnow\b|^I(?:['’]ve| have)? \w+ed\b|^\w{3,}ed\b/i.test(text);
}

/** Whether a sentence says how things are, and not what the agent does. */
export function isObservation(sentence: string): boolean {
  return (
    !ANNOUNCES_EDIT.test(sentence) && !reportsEdit(sentence) && /\b(?:is|are|was|were|has|have|still)\b/.test(sentence)
  );
}

/** "Now let me update this" says nothing, and neither does the same with a file's name in it. */
export function isFiller(text: string): boolean {
  return meaningfulWords(text).filter((word) => !/^(?:tests?|\d+)$/.test(word)).length < 2;
}

/** How plainly a text names a cause: as "the problem is", with a word such as "because", or only by naming a fault. */
export type CauseKind = "diagnosis" | "explanation" | "fault";

export function causeIn(text: string): CauseKind | null {
  const sentences = sentencesOf(text).filter((sentence) => !PLACEMENT.test(sentence));
  if (sentences.some((sentence) => DIAGNOSIS.test(sentence))) return "diagnosis";
  if (sentences.some((sentence) => EXPLANATION.test(sentence))) return "explanation";
  const isFault = (sentence: string): boolean =>
    FAULT.test(sentence) &&
    !ANNOUNCES_EDIT.test(sentence) &&
    !reportsEdit(sentence) &&
    meaningfulWords(sentence).length > 2;
  return sentences.some(isFault) ? "fault" : null;
}

/** A block of a message, without its chatter. */
export interface SpokenPassage extends ProseBlock {
  cause: CauseKind | null;
  files: string[];
  /** The heading that it stands under, or the line with only a file's name. */
  heading: string;
}

function withoutChatter(text: string): string {
  const sentences = sentencesOf(text).map((sentence) => {
    const rest = sentence.replace(INTERJECTION, "");
    return rest === sentence
      ? rest
      : rest.replace(/^[a-z]+\b(?![.(])/, (word) => word.charAt(0).toUpperCase() + word.slice(1));
  });
  const kept = sentences.filter(
    (sentence) => !CHATTER.test(sentence) && (!isFiller(sentence) || fileNames(sentence).length > 0),
  );
  return kept.join(" ");
}

/** A sentence that ends in a colon takes the list after it, unless that list goes through files. */
function withListsJoined(blocks: readonly ProseBlock[]): ProseBlock[] {
  const groups: ProseBlock[][] = [];
  for (const block of blocks) {
    const group = groups.at(-1);
    const [first] = group ?? [];
    const isIntroduced = first?.kind === "paragraph" && first.text.endsWith(":") && !reportsEdit(first.text);
    if (isIntroduced && block.kind === "item" && fileNames(block.text).length === 0) group?.push(block);
    else groups.push([block]);
  }
  return groups.map((group) => ({ kind: group[0]?.kind ?? "paragraph", text: joinBlocks(group) }));
}

/** Whether a text only chats, or only announces or reports an edit. */
export function isChatterOrStep(text: string): boolean {
  const isStep = (sentence: string): boolean =>
    isFiller(sentence) || ANNOUNCES_EDIT.test(sentence) || reportsEdit(sentence);
  return passagesOf(text).every((passage) => passage.cause === null && sentencesOf(passage.text).every(isStep));
}

export function passagesOf(message: string): SpokenPassage[] {
  const blocks = blocksOf(linesWithoutCode(message)).map(({ kind, text }) => ({
    kind,
    text: kind === "heading" && !CHATTER.test(text) ? text : withoutChatter(text),
  }));
  let heading = "";
  return withListsJoined(blocks).flatMap(({ kind, text }) => {
    const isHeading = kind === "heading" || (text !== "" && isFiller(text));
    if (isHeading) heading = text;
    // Under a heading such as "Root cause", the text need not say so again.
    const cause = isHeading
      ? null
      : /^(?:the )?(?:root cause|problem|cause|why)\W*$/i.test(heading)
        ? "diagnosis"
        : causeIn(text);
    return text === "" ? [] : { kind, text, cause, files: fileNames(text), heading };
  });
}

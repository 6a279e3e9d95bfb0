import { blocksOf, fileNames, joinBlocks, linesWithoutCode, meaningfulWords, subjectWords, wordSet } from "./prose.js";

/** Lines that programs print: stack frames, log records, compilers' and test runners' messages, diffs and code. */
const PASTED_LINES = [
  /^\s+at \S|^\s*(?:at \S.*:\d+\)?$|\[[\w:./ -]{2,40}\] |File ".*", line \d|Traceback \(|Caused by: |goroutine \d|panic: |thread '.*' panicked)/,
  /^\W{0,3}(?:\d{4}[-/]\d\d[-/]\d\d[T ]\d|\d\d:\d\d:\d\d|[A-Z][a-z]{2} +\d+ \d\d:\d\d)/,
  /^\W{0,8}(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|FAIL(?:ED)?|PASS(?:ED)?|npm (?:ERR|error|warn))\b/,
  /^\s*(?:Uncaught )?(?:[\w.]*(?:Error|Exception)|error|warning|fatal)(?: ?\[\w+\]| TS\d+)?: /,
  /^\s*[\w./\\@-]+\.\w+(?::\d+(?::\d+)?:|\(\d+,\d+\))/,
  /^\s*(?:[$❯➜⎿│┌└├✗✕×●] |\S+@\S+[:$ ].*[$%#] |diff --git |@@ -\d|(?:\+\+\+|---) [ab]\/|\d+ *[|│→])/,
  /(?:[{}]|[)\]];)\s*$/,
];
const PLACEHOLDER = /\[(?:Pasted text|Image)[^\]]{0,200}\]|"""/g;
/** It stays where it says more than its one argument, as in "/fix-issue 123". */
const COMMAND_NAME = /^\/[\w:-]+(?=\s*$|\s+\S+\s+\S)/;
const TAGGED_BLOCK = /^<([a-z][\w-]*)(?: [^>\n]{0,200})?>[^]*?<\/\1>/gm;

/** With filler, these are all the words of a reply that only agrees, picks an option or says to go on. */
const ASSENT_WORDS = wordSet(
  `absolutely agree agreed approve approved awesome b c carry confirm confirmed cool correct course definitely exactly fine finish
  indeed keep lgtm look looks makes nice opinion option plz pls recommendation recommended resume retry sense sorry sound sounds suggested
  suggestion thank thanks think thoughts thx try way works y ya yea yeah yep yes yup oui ja si sí sim да はい 好 好的 继续`,
);
const GIT_WORDS = wordSet(
  "amend branch comit commit commits feature merge message open pr pull push request ship stage",
);

/** Whether a line reads as a person's sentence: several plain words, and few marks. */
function isSentence(line: string): boolean {
  const words = line.trim().split(/\s+/);
  return (
    !/^(?: {2}|\t)/.test(line) &&
    words.filter((word) => /^[\p{L}'’]+[,.?!]?$/u.test(word)).length >= Math.max(2, words.length / 2)
  );
}

function withoutPastedLines(lines: readonly string[]): string[] {
  const shapes = lines.map((line) =>
    /^\s*(?:[-*+]|\d+[.)]) |^\D*$/.test(line) ? "" : line.replace(/\d+/g, "0").slice(0, 10),
  );
  // The lines of a log begin alike, apart from their numbers.
  const isRepeated = (index: number): boolean =>
    shapes[index] !== "" &&
    shapes.slice(Math.max(index - 2, 0), index + 3).filter((shape) => shape === shapes[index]).length >= 3;
  const isPasted = lines.map((line, index) => isRepeated(index) || PASTED_LINES.some((pattern) => pattern.test(line)));
  // A line that stands alone is the request, even if it starts as an error message does.
  if (lines.filter((line) => line.trim() !== "").length === 1) return [...lines];
  let isInPaste = false;
  return lines.map((line, index) => {
    const isBeforePaste = isPasted[index + 1] === true && index > 0 && !line.endsWith(":");
    if (isPasted[index]) isInPaste = true;
    else if (isInPaste && line.trim() !== "") {
      const endsPaste = lines[index - 1]?.trim() === "" || !isPasted.includes(true, index);
      isInPaste = !(endsPaste && (isSentence(line) || /^\p{L}[\p{L} ,']*[.?!]?$/u.test(line)));
    }
    return isInPaste || (isBeforePaste && !isSentence(line)) ? "" : line;
  });
}

/** What a person asked, as one line of plain text, without what they pasted and without a slash command's name. */
export function requestText(typed: string): string {
  // The question often comes after a long paste.
  const ends =
    typed.length > 19_000
      ? [typed.slice(0, 15_000).replace(/\n.*$/, ""), typed.slice(-4000).replace(/^.*\n/, "")]
      : [typed];
  const text = ends.join("\n").replace(TAGGED_BLOCK, "").replace(PLACEHOLDER, "").replace(COMMAND_NAME, "");
  return joinBlocks(blocksOf(withoutPastedLines(linesWithoutCode(text)))).replace(/\s*:$/, "");
}

/** Whether a request names no work of its own: "yes", "go on", "do 1 and 3", "commit this". */
export function isBareReply(request: string): boolean {
  if (fileNames(request).length > 0) return false;
  const words = meaningfulWords(request).filter((word) => !ASSENT_WORDS.has(word) && !/^\d{1,2}$/.test(word));
  const onlyResumes = /^\W*(?:(?:sorry|ok|okay|please)\W+)*(?:continue|go on|carry on|keep going|try again)\s*[,.!]/i;
  return words.every((word) => GIT_WORDS.has(word)) || (onlyResumes.test(request) && words.length <= 2);
}

/** Whether a bare reply asks to commit or push, which ends a piece of work. */
export function asksToCommit(reply: string): boolean {
  return meaningfulWords(reply).some((word) => GIT_WORDS.has(word));
}

/** Whether a request agrees to what was discussed, and adds only a few words: "yes, add the check first". */
export function isGoAhead(request: string): boolean {
  const agrees = /^(?:y[eau]\w{1,2}|sure|go \w+$|(?:ok(?:ay)?,? )?(?:let['’]?s (?:do|go)|go (?:ahead|with)))\b/i.test(
    request,
  );
  return agrees && subjectWords(request).length <= 5 && !/\b(?:also|now|then|and)\b/i.test(request);
}

/** Whether a request has no subject but the work before it: "add tests for it". */
export function pointsBack(request: string): boolean {
  return subjectWords(request).length + fileNames(request).length === 0 && /\b(?:it|this|that|them)\b/i.test(request);
}

// A declaration covers the edits that follow it, but an agent often moves on without making a new one. So each edit
// under a declaration without `--file` is checked against the transcript:
//
//   message 1   ccr intent 'Retry on 429', and retry() in http.ts          declared
//   message 2   import.ts calls retry()                                    declared
//   message 3   digest.ts                                                  declared, and `carried`
//   message 4   "Separately, SHA-1 is deprecated", and sign.ts             narrated
import type { Reason } from "../store/entry.js";
import { codeNames, hasWord, joinHashes, NO_NAMES, shareAny, type ChangedNames } from "../text/names.js";
import { causeIn, isObservation } from "../text/passages.js";
import { CHANGE_OF_SUBJECT, sentencesOf, subjectWords } from "../text/prose.js";
import type { Declaration } from "./declaration.js";
import { asNarrated, narratedReason } from "./narration.js";
import type { CallContext } from "./turn-text.js";

/** An edit whose message the transcript has not shown yet. */
export interface UncheckedEdit {
  id: string;
  path: string;
  call: string;
  names: ChangedNames;
}

/** How far one declaration has reached. */
export interface DeclarationScope {
  declaration: Declaration;
  /** The subagent's id, or "". */
  agent: string;
  turn: string;
  unchecked: UncheckedEdit[];
  /** The message of its first edit. */
  message?: string | null;
  /** The files that it surely covers, and the names that it changed in them. */
  files: string[];
  names: ChangedNames;
  /** By file, the agent's words that took its place. */
  asides: Record<string, string>;
}

export function newScope(declaration: Declaration, agent: string, turn: string): DeclarationScope {
  return { declaration, agent, turn, unchecked: [], files: [], names: NO_NAMES, asides: {} };
}

/**
 * The agent's words, if they are about something else. It may say so. Or it states a cause or a fact that has no word in
 * common with the declaration. A mere step tells nothing, as most steps share no word with their reason.
 */
function otherSubject({ declaration, names }: DeclarationScope, words: string, isLinked: boolean): string | null {
  const said = narratedReason(words);
  if (said === null) return null;
  const own = subjectWords(`${declaration.intent} ${declaration.beat ?? ""}`);
  const isRelated =
    subjectWords(said).some((word) => own.includes(word)) ||
    codeNames(said).some((name) => hasWord(names.declared, name));
  if (CHANGE_OF_SUBJECT.test(words)) return isLinked && isRelated ? null : said;
  const isFact = (sentence: string): boolean => isObservation(sentence) && subjectWords(sentence).length >= 3;
  return !isLinked && !isRelated && (causeIn(said) || sentencesOf(said).some(isFact)) ? said : null;
}

/** Call it for a scope's edits in order. Returns "sure", "carried", or the reason that replaces the declaration. */
export function checkEdit(
  scope: DeclarationScope,
  { path, names }: UncheckedEdit,
  context: CallContext,
): "sure" | "carried" | Reason {
  if (scope.message === undefined) scope.message = context.message;
  if (context.message !== scope.message) {
    const isLinked =
      scope.files.includes(path) ||
      shareAny(names.used, scope.names.declared) ||
      shareAny(names.declared, scope.names.used);
    const [previous] = context.earlier;
    const words = context.beside || (previous?.editsSince === 0 ? previous.text : "");
    const aside = otherSubject(scope, words, isLinked) ?? (isLinked ? undefined : scope.asides[path]);
    if (aside) return asNarrated((scope.asides[path] = aside));
    if (!isLinked) return "carried";
  }
  if (!scope.files.includes(path)) scope.files.push(path);
  const { declared, used } = scope.names;
  scope.names = { declared: joinHashes(declared, names.declared), used: joinHashes(used, names.used) };
  return "sure";
}

// Judges a value by its form, and by the kind of name that it has.
import type { SecretNameKind } from "./names.js";
import { isRandom, TECHNICAL_TERM, wordShare } from "./randomness.js";

/** A variable or a gap where the value would be: `${X}`, `$X`, `{{ x }}`, `%s`, `<x>`, `xxxx`, `abc...`. */
const STAND_IN =
  /\$\{[\w.]+[}:([]|\{\{|\$\([A-Za-z_]+[ )]|%\(\w+\)s|\{[\w.]*\}$|#\{[A-Za-z_@][\w.]*[}([]|^\{(?!noop)[\w.[\]]*\}|^\$(?:[A-Z_]+\d?|[a-z_]+\d?|[a-z]+[A-Z][a-z]+|\d)(?![\w$])|^%\w+%$|^[a-z_:.-]*%[sdvq]$|^<.*>$|^\[redacted|[xX]{5}|\*{3}|^\*+[a-z]+\*+$|\.{3}|…/;
const REGULAR_EXPRESSION = /\\[dws][+*{]|\[\^?(?:a-z|A-Z|0-9)|\(\?[:=!<]\w*[\\[(.]|^\^?\(\?[:=!<]/;
/** Addresses, dates, versions, digests and public keys. */
const PUBLIC_FORM =
  /^[a-z][\w+.-]*:\/\/|^(?:arn|urn|did|data):|^[\w.+-]+@[a-z][\w-]+(?:\.[a-z]{2,})+$|^\d{4}-\d\d-\d\d|^[~^v>=]*\d+\.\d+(?:\.\d+|$)|^sha\d+[:-]|^pk[_.]|^0x[\da-fA-F]{40}$|@\d+\.\d+\.\d|^#[\da-fA-F]{3,8}$|^(?:\\u[\da-fA-F]{4}|&#?\w+;)+$/;
/** The counting of examples and fixtures. */
const SEQUENCE = /abcdefgh|0123456789|1234567890|(?:deadbeef){2}/i;

const PLACEHOLDER_WORD =
  /test|example|sample|demo|dummy|fake|mock|stub|placeholder|your|change.?(?:me|it|this)|replace|todo|redacted|invalid|incorrect|wrong|unused|hidden|masked/i;
/** A value that only repeats its name is a label, a field's name or a variable. */
const NAME_WORD = /pass|pw|secret|token|key|cred|auth/i;
const ORDINARY_WORD =
  /^(?:required|optional|undefined|disabled|enabled|password|postgres|default|generated?|encrypted|external|internal|inherit|missing|unknown|boolean|varchar|sensitive|warning|success|failure|(?:\w+(?:ing|ed|tion|ble)))$/;
const SENTENCE_WORD = /\b(?:an?|the|is|are|be|to|of|in|for|not|no|or|and|must|with|that|this|at)\b/;

function isPath(value: string): boolean {
  return /^(?:[.~]{0,2}\/|[A-Z]:\\)[\w./\\:@*-]*$|^[\w./-]+\.[a-z]{2,4}$/.test(value) && wordShare(value) > 0.45;
}

/** False for whatever is plainly something else than a secret, whatever its name. */
function mayBeSecret(value: string): boolean {
  return !(STAND_IN.test(value) || REGULAR_EXPRESSION.test(value) || PUBLIC_FORM.test(value) || isPath(value));
}

/** A generated secret. Under a name that may hold other things, it must be long, and no id. */
export function isGeneratedSecret(value: string, kind: SecretNameKind): boolean {
  if (/[^!-~]/.test(value) || !isRandom(value, kind === "possible" ? 16 : 8)) return false;
  // `owasp_llm_top_10` is made of abbreviations.
  if (/^[a-z]{1,12}(?:[_.:-](?:[a-z]{1,12}|\d{1,4}))+$/.test(value) && wordShare(value) > 0.15) return false;
  if (SEQUENCE.test(value) && (kind === "possible" || wordShare(value) > 0.2)) return false;
  if (PLACEHOLDER_WORD.test(value) && !/[A-Za-z0-9]{16}/.test(value)) return false;
  return (kind !== "possible" || !/[:{}()[\]|,\\]|\/.*\./.test(value)) && mayBeSecret(value);
}

/** Words with digits or signs among them, as people make passwords: `hunter2`, `Summer2024!`. */
export function isChosenPassword(value: string): boolean {
  const plain = value.replace(TECHNICAL_TERM, "");
  if (value.length < 6 || /\s/.test(value) || !/\p{L}/u.test(value) || PLACEHOLDER_WORD.test(value)) return false;
  // `password2` and `secret-1` are the names of fields, and `*password` is a pointer.
  if (NAME_WORD.test(value) && /^[*&@$#!]?[A-Za-z_.-]+\d?$/.test(value)) return false;
  return /\d|.[!@#$%^&*+]/.test(plain) && mayBeSecret(value);
}

/** Digits alone, one long word, or several words that are no sentence. Only a password's name makes these secrets. */
export function isPlainPassword(value: string): boolean {
  if (/^\d{6,}$/.test(value)) return !/12345|54321|(\d)\1{4}/.test(value);
  if (PLACEHOLDER_WORD.test(value) || ORDINARY_WORD.test(value)) return false;
  if (/^[a-z]+(?: [a-z]+){11,}$/.test(value)) return !SENTENCE_WORD.test(value);
  if (/^(?:super|top|my)+secret[a-z]*$/i.test(value)) return true;
  if (NAME_WORD.test(value) || SENTENCE_WORD.test(value)) return false;
  return /^[a-z]{7,}$|^[a-z]+(?:[ -][a-z]+){3,}$|^(?:[A-Z][a-z]{2,}){4,}$/.test(value);
}

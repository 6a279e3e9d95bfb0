// Tells generated text from text that is made of words. Entropy cannot: `base64EncodedToken` has as much of it as a key
// of that length. So a value is split as an identifier is, and each piece is asked whether it could be a word.

/** For each letter from a to z, the letters that commonly follow it in English technical writing. */
const FOLLOWERS = (
  "bcdfgiklmnprstuvwxy aceijloprstuy acehiklorstuy acdefgilmnorstuvy abcdefghiklmnopqrstuvwxy aefilorstuy aeghilmnorsu " +
  "aeilmnorstuy abcdefgklmnoprstuvxz aeosu adeilnpsuy abcdeilmopstuvy abeilmnopsuy abcdefghiklmnoprstuvwy " +
  "abcdefgijklmnoprstuvwxy adeghiloprstuy u abcdefgiklmnoprstuvwy acefhiklmnopstuwy acdefhilmnoprstuwy " +
  "abcdefgilmnoprst aeio aehilnors aceipt aceilmnopstw aeio"
).split(" ");

const ABBREVIATION =
  /^(?:a[nst]|b[ey]|db|do|i[dfnps]|my|no|o[fnr]|to|u[ip]|aws|cfg|csrf|ctx|dsn|gcp|html|https?|json|jw[kt]s?|kms|msg|oauth|pwd|s?ftp|sdk|smtp|sql|src|ss[hl]|std|str|tls|tmp|uuid|xml)$/;

/** Words that contain digits. */
export const TECHNICAL_TERM =
  /base(?:16|32|36|58|64)|b64|sha-?(?:1|224|256|384|512|3)|md5|u?int(?:8|16|32|64)|utf-?(?:8|16)|oauth[12]|auth0|(?:ed|x|curve)25519|x\.?509|aes-?(?:128|192|256)|(?:hs|rs|es|ps|p-?)(?:256|384|512)|rsa-?\d{4}|secp\d{3}[kr]1|pkcs#?\d+|pbkdf2|argon2|chacha20|poly1305|web3|ipv[46]|[il]1\dn|k8s|e2e|[2m]fa/gi;

function isWord(piece: string): boolean {
  if (ABBREVIATION.test(piece)) return true;
  if (piece.length < 3 || !/[aeiouy]/.test(piece)) return false;
  let unusualPairs = 0;
  for (let at = 1; at < piece.length; at++)
    if (!FOLLOWERS[piece.charCodeAt(at - 1) - 97]?.includes(piece.charAt(at))) unusualPairs++;
  return unusualPairs <= (piece.length + 2) / 7;
}

/** The share of a value's letters and digits that are in words. One short number, such as a year, does not count. */
export function wordShare(value: string): number {
  const plain = value.replace(TECHNICAL_TERM, " term ").replace(/^(\D*)\d{1,4}(\D*)$/, "$1 $2");
  let [inWords, total] = [0, 0];
  for (const piece of plain.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []) {
    total += piece.length;
    if (isWord(piece.toLowerCase())) inWords += piece.length;
  }
  return total === 0 ? 1 : inWords / total;
}

const MAX_WORD_SHARE = 0.6;

/** Whether a value looks generated, as a whole or after a readable prefix. */
export function isRandom(value: string, minLength: number): boolean {
  if (value.length < minLength || !/[a-z]/i.test(value) || new Set(value).size < 6) return false;
  const parts = value.match(/[A-Za-z0-9]{20,}/g) ?? [];
  return [value, ...parts].some((part) => wordShare(part) < MAX_WORD_SHARE && new Set(part).size >= 6);
}

/** Whether a value mixes digits and both cases of letters as only a generator does. Encoded text and alphabets do not count. */
export function hasFormOfKey(value: string): boolean {
  if (!/^(?=.*\d)(?=.*[A-Za-z\d]{14})[\w+/-]{20,128}={0,2}$/.test(value) || /ABCDEF|abcdef|AAAAA/.test(value))
    return false;
  const shareOf = (letters: RegExp): number => (value.match(letters)?.length ?? 0) / value.length;
  const isEncodedText = /^[ -~\s]*$/.test(Buffer.from(value, "base64").toString("latin1"));
  return Math.min(shareOf(/[a-z]/g), shareOf(/[A-Z]/g)) >= 0.18 && wordShare(value) < 0.5 && !isEncodedText;
}

export const REDACTED = "[redacted]";

/** Tokens that have a known prefix or shape. */
const TOKENS = new RegExp(
  String.raw`(?<![A-Za-z0-9])(?:${[
    String.raw`sk-(?=[\w-]{0,80}[\dA-Z])[\w-]{20,}`,
    String.raw`[sr]k_(?:live|test)_\w{10,}`,
    String.raw`(?:gh[pousr]|github_pat|whsec|shpat|dop_v1)_\w{20,}`,
    String.raw`(?:npm|hf)_[A-Za-z0-9]{30,}`,
    String.raw`(?:glpat-|pypi-AgE|xox[abeprs]-|xapp-|ya29\.)[\w-]{10,}`,
    String.raw`(?:AKIA|ASIA)[A-Z0-9]{16}`,
    String.raw`AIza[\w-]{30,}`,
    String.raw`SG\.[\w-]{16,64}\.[\w-]{16,}`,
    String.raw`eyJ[\w-]{8,1000}\.eyJ[\w-]{8,}\.[\w-]*`,
    String.raw`(?<=hooks\.slack\.com/services/)[\w/]{20,}`,
  ].join("|")})`,
  "g",
);
const URL_PASSWORD = /(:\/\/[^\s:/@]{0,200}:)(?!\$\{|\{)[^\s/]{1,200}(?=@)/g;
const AUTH_HEADER = /\b((?:Bearer|Basic) )(?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{16,}/g;
const SECRET_NAME = String.raw`(?:secret|token|passw(?:or)?d|pwd|passphrase|credentials?|(?:api|access|account|auth|encryption|private|secret|signing)[ _-]?key)`;
const QUOTED_VALUE = new RegExp(
  String.raw`(${SECRET_NAME}["']?\s{0,9}(?::|=>?|:=| is | )\s{0,9}(["'\`]))([^\s"'\`]{8,})(?=\2)`,
  "gi",
);
const BARE_VALUE = new RegExp(
  String.raw`(${SECRET_NAME}(?: ?[=:] ?| is | ))([\w+/!@#%^*~-]{8,}={0,2})(?![\w(<[]|\.\w)`,
  "gi",
);
const KEY_START = /-----BEGIN [A-Z ]{0,40}PRIVATE KEY(?: BLOCK)?-----/;
const KEY_END = /-----END [A-Z ]{0,40}PRIVATE KEY(?: BLOCK)?-----/;
const WHOLE_KEY = new RegExp(`(${KEY_START.source})[^]+?(?=${KEY_END.source}|$)`, "g");

/** A value that mixes letters with digits and is not a placeholder or a name such as `sha256Token`. */
function looksSecret(value: string): boolean {
  const isPlaceholderOrName = /^[$<{%]|^[a-z]+\d{1,3}[A-Z][a-z]+$/.test(value);
  return /\d/.test(value) && /[a-z]/i.test(value) && !isPlaceholderOrName;
}

/** Hides keys, tokens and passwords. It goes by their shape, so it cannot know every secret (docs/guide/privacy.md). */
export function redact(text: string): string {
  return text
    .replace(WHOLE_KEY, `$1${REDACTED}`)
    .replace(TOKENS, REDACTED)
    .replace(URL_PASSWORD, `$1${REDACTED}`)
    .replace(AUTH_HEADER, `$1${REDACTED}`)
    .replace(QUOTED_VALUE, (all, name: string, _quote, value: string) =>
      looksSecret(value) || /^(passw|pwd|passphrase)[^=:]*=/i.test(name) ? name + REDACTED : all,
    )
    .replace(BARE_VALUE, (all, name: string, value: string) => (looksSecret(value) ? name + REDACTED : all));
}

/** Redacts single lines of a file. It takes the whole file, since a hunk may start inside a private key. */
export function lineRedactor(lines: readonly string[]): (index: number) => string {
  const insideKey = new Set<number>();
  let open = false;
  lines.forEach((line, index) => {
    if (line.includes("PRIVATE KEY")) open = KEY_START.test(line) && !KEY_END.test(line);
    else if (open && /[A-Za-z0-9+/]{16}|^\W*[A-Za-z0-9+/]+={0,2}(\\n)?\W*$/.test(line)) insideKey.add(index);
    // Any other line ends the key: the BEGIN marker was only a string in code.
    else if (!/^\W*(?:[\w-]+: .*)?$/.test(line)) open = false;
  });
  return (index) => (insideKey.has(index) ? REDACTED : redact(lines[index] ?? ""));
}

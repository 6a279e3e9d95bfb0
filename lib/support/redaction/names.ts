/**
 * What a name says about its value:
 * - "password": a person may have chosen it, so it need not look random.
 * - "token": it is a secret if it looks random.
 * - "possible": such names often hold other things, so it must be long as well.
 */
export type SecretNameKind = "password" | "token" | "possible";

/** Every name that has a kind contains one of these. */
export const NAME_HINT =
  /pass|pw|secret|token|key|cred|auth|salt|pepper|psk|hmac|bearer|erlang_?cookie|mnemonic|seed|jwt|totp|_pat\b|licen[cs]e/gi;

/** Last words that leave the meaning of a name as it is: `SECRET_KEY_BASE`, `apiKeyProd`, `password2`. */
const NEUTRAL_ENDING =
  /(?:_?\d+|_(?:v|b|base|hex|value|val|str|string|bytes|data|raw|plain|text|plaintext|prod|production|dev|staging|test|live|default|old|new|wo))$/;

const PASSWORD =
  /(?:passw(?:or)?d|pass_?(?:phrase|code)|secret|secret_?key|mnemonic|seed_phrase|(?:^|_|db|key|store|require|ssh|root|bind|admin|user|smtp|master)(?:pass|pwd?|psk))$/;
const TOKEN =
  /(?:token|totp|erlang_?cookie|credentials?|creds|bearer|authorization|(?:api|access|account|admin|app|application|auth|client|consumer|crypto|deploy|[de][en]cryption|hmac|jwt|licen[cs]e|master|priv|private|server|service|shared|sign|signing|subscription|write|aes)_?keys?)$/;
const POSSIBLE =
  /(?:key|auth|jwt|hmac|pepper|_pat|(?:auth|in|nonce|hash|password|secret|security)_salt|(?:otp|wallet)_seed)$|(?:^|_)(?:passw(?:or)?d|secrets?|tokens?|api_?key)(?:_|$)/;

/** Keys and tokens that are public, or that identify something. */
const NOT_SECRET_KEY =
  /(?:^|_)(?:pub|public|publishable|site|host|verify|verification|cache|storage|object|s3|row|sort|partition|primary|foreign|idempotency|dedupe?|routing|project|issue|item|session_storage|translation|gpg|page|next|continuation|cursor|sync|cancel|cancellation|base|quote)_?(?:keys?|token)$/;
/** Last words of names that say something about a secret: `tokenId`, `password_file`. */
const ABOUT_A_SECRET =
  /_(?:ids?|uuid|names?|arn|ref|ur[il]|endpoint|path|file|dir|hash|sha|digest|checksum|fingerprint|address|mint|contract|type|kind|format|version|prefix|pattern|regexp?|chars|charset|alphabet|label|field|class|icon|at|count|cid)$/;

function snakeCase(name: string): string {
  return name
    .replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z]{2})/g, "$1$2_")
    .replace(/[\W_]+/g, "_")
    .replace(/_$/, "")
    .toLowerCase();
}

export function isAboutSomethingPublic(name: string): boolean {
  const words = `_${snakeCase(name)}`;
  return (
    NOT_SECRET_KEY.test(words) || ABOUT_A_SECRET.test(words) || /_(?:commit|rev|revision|in|for|of|from)$/.test(words)
  );
}

export function kindOfName(name: string): SecretNameKind | null {
  // Test runners print this.
  if (name === "PASS") return null;
  let words = snakeCase(name);
  // Vault's is a credential, though AWS's only names one.
  if (/(?:vault|role)_secret_id$/.test(words)) return "token";
  while (NEUTRAL_ENDING.test(words)) words = words.replace(NEUTRAL_ENDING, "");
  if (NOT_SECRET_KEY.test(words) || ABOUT_A_SECRET.test(words)) return null;
  return PASSWORD.test(words) ? "password" : TOKEN.test(words) ? "token" : POSSIBLE.test(words) ? "possible" : null;
}

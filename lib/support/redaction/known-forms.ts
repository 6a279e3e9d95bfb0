// Finds the secrets that need no name: vendors' tokens, and passwords at a known place in a URL, a command or a call.
import { isRandom, wordShare } from "./randomness.js";
import type { SecretSpan } from "./span.js";
import { isChosenPassword, isGeneratedSecret, isPlainPassword } from "./values.js";

const r = String.raw;

/** Each starts with a prefix that its vendor documents. */
const TOKEN_FORMATS = [
  r`sk-[\w-]{20,}`,
  r`[sr]k_(?:live|test|prod)_\w{10,}`,
  r`(?:gh[pousr]|github_pat|whsec|shp(?:at|ca|pa|ss)|do[opr]_v1|lin_api|sbp|sb_secret|glsa|glc|sntry[su]|pscale_(?:tkn|pw|oauth)|lsv2_(?:pt|sk)|dckr_(?:pat|oat)|figd|nfp|pul|bkua|ops|rubygems)_[\w-]{20,}`,
  r`(?:npm|hf|gsk|r8|ntn|secret|sk|tfp)_[A-Za-z0-9]{30,}`,
  r`(?:gl(?:pat|dt|rt|ptt|cbt|oas)-|pypi-Ag[EN]|xox[abeprs][-.]|xapp-|ya29\.|GOCSPX-|sq0(?:atp|csp)-|NRAK-|PMAK-|tskey-|xkeysib-|AGE-SECRET-KEY-1)[\w-]{10,}`,
  r`(?:xai|pplx|key|pul)-[A-Za-z0-9]{32,}`,
  r`(?:hv[sbr]|dp\.(?:pt|st|sa|ct)(?:\.\w{1,20})?)\.[\w-]{24,}`,
  r`(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])`,
  r`(?:AIza|ATATT3|AKCp|LTAI)[\w=-]{20,}`,
  r`(?:dapi|SK)[0-9a-f]{32}(?![A-Za-z0-9])`,
  r`SG\.[\w-]{16,64}\.[\w-]{16,}`,
  r`eyJ[\w-]{8,1000}\.eyJ[\w-]{8,}\.[\w-]*`,
];

/** Telegram's, Mailchimp's, Terraform's and Azure's tokens have their mark in the middle. */
const MARKED_TOKENS = [
  r`(?<=\d{8}:)AA[\w-]{33}`,
  r`[0-9a-f]{32}(?=-us\d)`,
  r`(?<=\.atlasv1\.)[\w=-]{40,}`,
  r`[\w~.-]{3}\dQ~[\w~.-]{31,}`,
];

/** An example in a manual has words or x's after the prefix. */
function isRealToken(token: string): boolean {
  return !/[xX]{8}|0{12}/.test(token) && wordShare(token.replace(/^[a-z_-]{0,12}[_-]/, "")) < 0.7;
}

const isPassword = (value: string): boolean =>
  isGeneratedSecret(value, "password") || isChosenPassword(value) || isPlainPassword(value);
const isToken = (value: string): boolean => isGeneratedSecret(value, "possible");

interface KnownForm {
  /** Its last group is the secret, and ends the match. */
  pattern: RegExp;
  isSecret: (value: string) => boolean;
}

const form = (source: string, isSecret: KnownForm["isSecret"]): KnownForm => ({
  pattern: new RegExp(source, "g"),
  isSecret,
});

const WORD = r`["']?([^\s"'\x60]{4,200})`;
const STRING = r`b?["']([^\s"']{6,200})(?=["'])`;

const FORMS = [
  form(r`\b((?:${TOKEN_FORMATS.join("|")}))`, isRealToken),
  form(r`\b(${MARKED_TOKENS.join("|")})`, isRealToken),
  // Webhooks and signed URLs
  form(
    r`(?:hooks\.slack\.com/(?:services|workflows|triggers)/|/api/webhooks/\d{1,30}/|/IncomingWebhook/|[?&;](?:sig|appid|[\w-]{0,10}Signature)=)([\w/%+-]{16,})`,
    (value) => isRandom(value, 16) && isRealToken(value),
  ),
  // scheme://user:password@host, where `node:20@sha256:…` is an image
  form(r`://[^\s:/?#"']{0,200}:(?!\d{1,5}[/?#"'])([^\s/"']{1,200})(?=@(?!sha256:)[\w[$<{])`, (value) =>
    /^[a-z-]+$/.test(value) ? !/pass|secret|token|test|postgres|admin|user|^\w{1,5}$/.test(value) : isPassword(value),
  ),
  form(r`://([\w-]{16,200})(?=(?::[\w-]{0,20})?@)`, isToken),
  form(r`:([^\s:"']{4,200})(?=@(?:tcp|unix)\()`, isPassword),
  form(r`\b(?:[Bb]earer|Basic|Token|token|Bot|SSWS|Api-?Key) ([\w.~+/=-]{12,})`, (value) =>
    value.endsWith("=") ? isRandom(value, 12) : isToken(value),
  ),
  form(r`[Cc]ookie["']?[:,] ?["']?(?:[\w.-]{1,40}=[^\s;]{0,40}; ){0,5}[\w.-]{1,40}=([\w%+/.=:-]{16,})`, isToken),
  form(r`(?:btoa\(|b64encode\(b?|USERPWD, ?)["'][\w.@-]{1,80}:${WORD}`, isPassword),
  // Commands
  form(r` (?:-u ?|--user[ =]|--auth[ =])["']?[\w.@-]{1,80}:${WORD}`, isPassword),
  form(r`\b(?:mysql\w{0,5}|mariadb|sshpass|mongo\w{0,7}|sqlcmd|login|7z)\b[^\n|;]{0,120}? -[pP] ?${WORD}`, (value) =>
    /^\d+(:\d+)?$/.test(value) ? false : isGeneratedSecret(value, "password") || isChosenPassword(value),
  ),
  form(
    r`\b(?:redis-cli\b[^\n|;]{0,120}? -a |ldap\w{1,8}\b[^\n|;]{0,120}? -w |ConvertTo-SecureString (?:-String )?)${WORD}`,
    isPassword,
  ),
  form(
    r`\becho (?:-n )?["']?(?:\w{1,30}:)?([^\s"']{6,200})(?=["']? ?\|[^\n|]{0,120}(?:chpasswd|-stdin|--with-token|sudo -S))`,
    isPassword,
  ),
  form(r`(?:IDENTIFIED|identified) (?:\w{1,30} ){0,2}(?:BY |by (?=["']))${WORD}`, isPassword),
  // A word, digits and a sign are what password rules ask for, and hardly anything else has that form.
  form(r`["'\s/]((?:[A-Z][a-z]{2,20}){1,3}\d{3,6}[!@#$%]{1,2})(?=["'\s]|$)`, isChosenPassword),
  // Hashes in the format of crypt(3), which can be cracked
  form(r`\$(?:2[aby]\$\d\d|apr1|[156y])\$([\w./$]{20,})`, isToken),
  // login("ann", "…"), auth=("ann", "…"), jwt.sign(claims, "…"), createHmac("sha256", "…")
  form(
    r`(?:[Ll]og[Ii]n|[Aa]uth|[Aa]uthenticat(?:e|ion)|Credentials?|[Cc]onnect(?:ion)?|jwt\.\w{4,6}|Hmac|PDO|mysqli)(?: ?= ?)?\((?:[^\n(),]{1,80}, ?){1,2}?${STRING}`,
    (value) =>
      isToken(value) ||
      (!/^(?:[a-z\d._-]+|[A-Z\d_-]+)$/.test(value) && (isGeneratedSecret(value, "token") || isChosenPassword(value))),
  ),
  form(r`(?:Client|Fernet|hmac\.new|HMAC\d{3}|SecretKeySpec|AES\.new)\(${STRING}`, isToken),
];

export function findKnownForms(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (const { pattern, isSecret } of FORMS) {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [value, end] = [match.at(-1) ?? "", pattern.lastIndex];
      if (isSecret(value)) spans.push({ start: end - value.length, end });
    }
  }
  return spans;
}

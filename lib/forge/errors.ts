import { CcrError, codeOf, messageOf, type ErrorCode } from "../support/errors.js";
import { isRecord, parseJson } from "../support/schema.js";
import { oneLine, truncate } from "../support/text.js";
import { FORGE_LIMITS } from "./limits.js";
import type { ForgeToken } from "./token.js";
import type { TransportOptions } from "./transport.js";

export interface HttpReply {
  status: number;
  headers: Headers;
  text: string;
}

/** An API's address, and the token for it. */
export interface ApiAccess {
  api: string;
  token: ForgeToken | null;
  /** How to get a token, as the end of a sentence. */
  tokenAdvice: string;
  transport?: TransportOptions;
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof Error && "status" in error && statuses.includes(Number(error.status));
}

export function hostOf({ api }: Pick<ApiAccess, "api">): string {
  return new URL(api).host;
}

export function withoutToken(text: string, token: ForgeToken | null): string {
  // A short placeholder token such as "x" would match in any text.
  return token && token.value.length >= 16 ? text.replaceAll(token.value, "[redacted]") : text;
}

/** Formats the status and the forge's own message, as in "(404: Not Found)". */
function describeReply({ status, text }: HttpReply, { token }: ApiAccess): string {
  const body = parseJson(text);
  const parts: unknown[] = isRecord(body) ? [body.message, body.errors].flat() : [];
  const words = parts.map((part) => (isRecord(part) ? part.message : part)).filter((part) => typeof part === "string");
  return `(${[status, truncate(oneLine(withoutToken(words.join("; "), token)), 200)].filter(Boolean).join(": ")})`;
}

/** How long a rate limit asks to wait, by the rules in GitHub's documentation. Null when the reply is not about one. */
export function rateLimitWait({ status, headers, text }: HttpReply, now: number): number | null {
  if (status !== 429 && status !== 403) return null;
  const retryAfter = headers.get("retry-after");
  const reset = headers.get("x-ratelimit-remaining") === "0" ? headers.get("x-ratelimit-reset") : null;
  const asked = [
    Number(retryAfter ?? NaN) * 1000,
    Date.parse(retryAfter ?? "") - now,
    Number(reset ?? NaN) * 1000 - now,
  ];
  const wait = asked.find(Number.isFinite);
  if (wait !== undefined) return Math.max(wait, 0);
  return status === 429 || /rate limit/i.test(text) ? FORGE_LIMITS.waitMs : null;
}

export function rateLimitError(waitMs: number, access: ApiAccess): CcrError {
  const higher = access.token ? "" : ` A token has a higher limit: ${access.tokenAdvice}.`;
  const minutes = Math.max(Math.ceil(waitMs / 60_000), 1);
  return new CcrError("FORGE_FAILED", `${hostOf(access)} is limiting requests. Try again in ${minutes} min.${higher}`);
}

export function noTokenError(access: ApiAccess, purpose: string): CcrError {
  return new CcrError("NO_TOKEN", `A token for ${hostOf(access)} is needed to ${purpose}: ${access.tokenAdvice}.`);
}

/** The error for a reply with an error status, which `hasStatus` can test. `action` completes "could not …". */
export function httpError(reply: HttpReply, access: ApiAccess, action: string): CcrError {
  const { status } = reply;
  const { token } = access;
  const [host, cause] = [hostOf(access), describeReply(reply, access)];
  const refused = (code: ErrorCode, message: string): CcrError =>
    Object.assign(new CcrError(code, message), { status });
  if (status !== 401 && status !== 403) {
    const advice = status >= 500 ? " It may be down; try again later." : "";
    return refused("FORGE_FAILED", `${host} could not ${action} ${cause}.${advice}`);
  }
  if (!token) return refused("NO_TOKEN", noTokenError(access, action).message);
  if (status === 401)
    return refused(
      "NO_TOKEN",
      `${host} did not accept the token from ${token.source} (401). It is wrong or has expired.`,
    );
  const advice =
    "Reading needs read access to the repository, and posting needs write access to its pull requests and issues.";
  return refused("NO_TOKEN", `The token from ${token.source} may not ${action} on ${host} ${cause}. ${advice}`);
}

const NETWORK_CAUSES: Record<string, string> = {
  ECONNREFUSED: "it refused the connection",
  ECONNRESET: "the connection broke",
  EPIPE: "the connection broke",
  ABORT_ERR: `no answer in ${FORGE_LIMITS.requestMs / 1000} s`,
  ENOTFOUND: "its name is not known",
  EAI_AGAIN: "its name could not be looked up",
};

export function networkError(error: unknown, access: ApiAccess): CcrError {
  const code = codeOf(error) ?? "";
  const advice = /CERT|SIGNATURE|ISSUER/.test(code)
    ? "If your company has its own certificate authority, name its file with git config http.sslCAInfo."
    : access.transport?.agent
      ? "Check the proxy in HTTPS_PROXY, or add this host to NO_PROXY."
      : "Check that the forge is up, and that the remote's URL is right.";
  const message = `Cannot reach ${hostOf(access)}: ${NETWORK_CAUSES[code] ?? oneLine(messageOf(error))}. ${advice}`;
  return Object.assign(new CcrError("FORGE_FAILED", message), {
    isBrokenConnection: ["ECONNRESET", "EPIPE"].includes(code),
  });
}

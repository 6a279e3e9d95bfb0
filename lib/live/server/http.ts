import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { CcrError, codeOf } from "../../support/errors.js";
import { parseJson } from "../../support/schema.js";
import { LIVE_LIMITS } from "../limits.js";
import { LOOPBACK, type ServerAddress } from "./address.js";

const HEADERS = {
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "Cache-Control": "no-store",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  // The secret is in the URL.
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
};

const STATUS_BY_ERROR_CODE: Partial<Record<string, number>> = {
  USAGE: 400,
  NOT_FOUND: 404,
  CONFLICT: 409,
  TOO_LARGE: 413,
};

export function writeHeaders(response: ServerResponse, status: number, type: string): ServerResponse {
  return response.writeHead(status, { ...HEADERS, "Content-Type": `${type}; charset=utf-8` });
}

export function sendJson(response: ServerResponse, value: unknown, status = 200): void {
  writeHeaders(response, status, "application/json").end(JSON.stringify(value));
}

/** An error with no known code is a bug in ccr, and gets status 500. */
export function httpStatusOf(error: unknown): number {
  return STATUS_BY_ERROR_CODE[codeOf(error) ?? ""] ?? 500;
}

function isSameSecret(given: string, secret: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/**
 * Returns why a request is denied, or null. The Host check stops DNS rebinding, and the Origin check stops another site
 * that has learned the URL.
 */
export function checkAccess({ headers, url = "" }: IncomingMessage, { port, secret }: ServerAddress): string | null {
  const { host = "", origin } = headers;
  if (![`${LOOPBACK}:${port}`, `localhost:${port}`].includes(host))
    return "This server answers only at its own address.";
  if (origin !== undefined && origin !== `http://${host}`) return "This server answers only its own page.";
  const given = /^\/([^/?]*)/.exec(url)?.[1] ?? "";
  return isSameSecret(given, secret) ? null : "This URL lacks the review's secret. ccr live list prints the whole URL.";
}

export async function readJsonBody(request: IncomingMessage): Promise<unknown> {
  const tooLarge = new CcrError("TOO_LARGE", `A request can be at most ${LIVE_LIMITS.bodyBytes / 1024} KiB.`);
  if (Number(request.headers["content-length"]) > LIVE_LIMITS.bodyBytes) throw tooLarge;
  if (!/^application\/json\b/.test(request.headers["content-type"] ?? "")) {
    throw new CcrError("USAGE", "The request's Content-Type must be application/json.");
  }
  let body = Buffer.alloc(0);
  // The socket must stay open, so that the error response can be sent.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    body = Buffer.concat([body, chunk as Buffer]);
    if (body.length > LIVE_LIMITS.bodyBytes) throw tooLarge;
  }
  const json = parseJson(body.toString());
  if (json === undefined) throw new CcrError("USAGE", "The request is not valid JSON.");
  return json;
}

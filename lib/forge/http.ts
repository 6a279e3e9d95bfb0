import { once } from "node:events";
import * as http from "node:http";
import * as https from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { CcrError, codeOf, type Warn } from "../support/errors.js";
import { formatMiB } from "../support/limits.js";
import { describeIssue, isRecord, parseJson } from "../support/schema.js";
import {
  hostOf,
  httpError,
  networkError,
  rateLimitError,
  rateLimitWait,
  withoutToken,
  type ApiAccess,
  type HttpReply,
} from "./errors.js";
import { FORGE_LIMITS } from "./limits.js";

export interface ForgeRequest {
  method?: "POST" | "PATCH" | "DELETE";
  /** The path is relative to the API's address. */
  path: string;
  query?: Record<string, string | number>;
  body?: object;
  /** What it does, for messages: "read pull request #3". */
  action: string;
}

const RETRY_PAUSE_MS = 500;

async function readBody(response: http.IncomingMessage, access: ApiAccess): Promise<string> {
  const parts: Uint8Array[] = [];
  let bytes = 0;
  for await (const part of response as AsyncIterable<Uint8Array>) {
    parts.push(part);
    bytes += part.length;
    if (bytes > FORGE_LIMITS.replyBytes)
      throw new CcrError("TOO_LARGE", `A reply from ${hostOf(access)} is over ${formatMiB(FORGE_LIMITS.replyBytes)}.`);
  }
  return Buffer.concat(parts).toString();
}

/** A forge's HTTP API. It is the only code that sends a token, and it sends it to one origin. */
export class ForgeApi {
  constructor(
    readonly access: ApiAccess,
    private readonly headers: Record<string, string>,
    private readonly warn: Warn,
  ) {}

  /** Throws unless the forge did what was asked. */
  async send(request: ForgeRequest): Promise<HttpReply> {
    for (let attempt = 1; ; attempt++) {
      const isLast = attempt === FORGE_LIMITS.attempts;
      const reply = await this.followRedirects(request).catch((error: unknown) => {
        if (isLast || request.method || !isRecord(error) || !error.isBrokenConnection) throw error;
        return null;
      });
      if (reply === null) continue;
      if (reply.status < 300) {
        this.access.token?.onAccepted?.();
        return reply;
      }
      const wait = rateLimitWait(reply, Date.now());
      if (wait !== null) {
        if (isLast || wait > FORGE_LIMITS.waitMs) throw rateLimitError(wait, this.access);
        this.warn(`${hostOf(this.access)} is limiting requests, so ccr waits ${Math.ceil(wait / 1000)} s.`);
      } else if (isLast || reply.status < 500 || request.method) {
        // A write that ends in a server's error may have happened, so it is never repeated.
        throw httpError(reply, this.access, request.action);
      }
      await sleep(wait ?? attempt * RETRY_PAUSE_MS);
    }
  }

  async json<T>(request: ForgeRequest, schema: z.ZodMiniType<T>): Promise<T> {
    return this.parse(await this.send(request), request, schema);
  }

  /** Reads all pages of a list. GitHub announces more in `Link`, Gitea in `X-Total-Count`; some lists have one page. */
  async list<T>(request: ForgeRequest, item: z.ZodMiniType<T>): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; page <= FORGE_LIMITS.pages; page++) {
      const reply = await this.send({ ...request, query: { ...request.query, page } });
      const some = this.parse(reply, request, z.nullable(z.array(item))) ?? [];
      items.push(...some);
      const hasNext = /rel="next"/.test(reply.headers.get("link") ?? "");
      const isShort = some.length > 0 && items.length < Number(reply.headers.get("x-total-count"));
      if (!hasNext && !isShort) return items;
    }
    throw new CcrError("TOO_LARGE", `Could not ${request.action}: there are more than ${FORGE_LIMITS.pages} pages.`);
  }

  private parse<T>({ text }: HttpReply, { action }: ForgeRequest, schema: z.ZodMiniType<T>): T {
    const json = parseJson(text);
    const parsed = schema.safeParse(json);
    if (parsed.success) return parsed.data;
    const cause = json === undefined ? "it is not JSON" : describeIssue(parsed.error, "it");
    throw new CcrError(
      "FORGE_FAILED",
      `${hostOf(this.access)} gave a reply that ccr cannot use when asked to ${action}: ${cause}. Check the settings forge.type and forge.api.`,
    );
  }

  /** A repository that was renamed redirects. The request is repeated there as it is, but never on another origin. */
  private async followRedirects(request: ForgeRequest): Promise<HttpReply> {
    let url = new URL(this.access.api + request.path);
    for (const [name, value] of Object.entries(request.query ?? {})) url.searchParams.set(name, String(value));
    for (let hop = 0; ; hop++) {
      const reply = await this.request(url, request);
      const location = reply.status >= 300 && reply.status < 400 ? reply.headers.get("location") : null;
      if (location === null || hop === FORGE_LIMITS.redirects || !URL.canParse(location, url.href)) return reply;
      const next = new URL(location, url);
      if (next.origin !== url.origin) {
        throw new CcrError(
          "FORGE_FAILED",
          `${url.origin} redirects to ${next.origin}, where ccr does not follow. If the forge has moved, change the remote's URL.`,
        );
      }
      url = next;
    }
  }

  /** It does not use fetch, which cannot be told which authorities to trust. */
  private async request(url: URL, { method, body }: ForgeRequest): Promise<HttpReply> {
    const { token, transport } = this.access;
    const headers = {
      "user-agent": "claude-code-reviewer",
      ...this.headers,
      ...(token && { authorization: `token ${token.value}` }),
      ...(body && { "content-type": "application/json" }),
    };
    const signal = AbortSignal.timeout(FORGE_LIMITS.requestMs);
    try {
      // A connection that sat idle during a review may have been closed, and a write is never repeated.
      const sent = (url.protocol === "https:" ? https : http).request(url, {
        method,
        headers,
        signal,
        agent: false,
        ...transport,
      });
      // Gitea's tokens have no recognisable format, so the usual redaction would miss one.
      sent.on("error", () => {}).end(body && withoutToken(JSON.stringify(body), token));
      const [response] = (await once(sent, "response")) as [http.IncomingMessage];
      const received = new Headers(Object.entries(response.headers).map(([name, value]) => [name, String(value)]));
      return { status: response.statusCode ?? 0, headers: received, text: await readBody(response, this.access) };
    } catch (error) {
      throw codeOf(error) === "TOO_LARGE" ? error : networkError(error, this.access);
    }
  }
}

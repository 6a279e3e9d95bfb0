import type { IncomingMessage, ServerResponse } from "node:http";
import { CcrError } from "../../support/errors.js";
import { findAsset } from "../page/assets.js";
import type { PageRenderer } from "../page/pages.js";
import { VIEWS, type View } from "../page/sections.js";
import type { ReviewLog } from "../store/log.js";
import type { LiveReview } from "../store/review.js";
import type { VersionReader } from "../version/reader.js";
import { ACTIONS, performAction } from "./actions.js";
import { readJsonBody, sendJson, writeHeaders } from "./http.js";
import type { PageUpdates } from "./page-updates.js";

interface RouteContext {
  log: ReviewLog;
  versions: VersionReader;
  pages: PageRenderer;
  updates: PageUpdates;
}

function parseInteger(text: string | null, name: string): number {
  if (text !== null && /^-?\d{1,9}$/.test(text)) return Number(text);
  throw new CcrError("USAGE", `"${name}" must be a whole number.`);
}

function requestedView(query: URLSearchParams, review: LiveReview): { version: number; view: View } {
  const version = parseInteger(query.get("version") ?? String(review.version), "version");
  if (version < 1 || version > review.version) throw new CcrError("NOT_FOUND", `There is no version ${version}.`);
  const view = VIEWS.find((name) => name === query.get("view")) ?? "files";
  return { version, view: view === "since" && version === 1 ? "files" : view };
}

function handleGet(site: RouteContext, name: string, query: URLSearchParams, response: ServerResponse): void {
  const { log, pages, updates } = site;
  const { version, view } = requestedView(query, log.refresh());
  const number = (field: string): number => parseInteger(query.get(field), field);
  if (name === "events") return updates.add(response, version);
  if (name === "cards") {
    const wanted = query.getAll("card").map((text) => parseInteger(text, "card"));
    return sendJson(response, pages.cards(version, view, wanted));
  }
  if (name === "context") {
    const gap = { from: number("from"), to: number("to"), shift: number("shift") };
    return sendJson(response, pages.context(version, view, number("card"), gap));
  }
  const content = name === "" ? { type: "text/html", text: pages.page(version, view) } : findAsset(name);
  if (!content) throw new CcrError("NOT_FOUND", "There is no such page.");
  writeHeaders(response, 200, content.type).end(content.text);
}

/** Serves a request that has passed the access checks. */
export async function route(site: RouteContext, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { pathname, search, searchParams } = new URL(request.url ?? "", "http://localhost");
  const [, secret, ...rest] = pathname.split("/");
  if (rest.length === 0) {
    // The page uses relative links, so its URL needs the trailing slash.
    writeHeaders(response.setHeader("Location", `/${secret}/${search}`), 308, "text/plain").end();
    return;
  }
  const name = rest.join("/");
  if (request.method === "GET") return handleGet(site, name, searchParams, response);
  const action = request.method === "POST" && ACTIONS.get(name);
  if (!action) throw new CcrError("NOT_FOUND", "There is no such action.");
  await performAction(action, await readJsonBody(request), site.log, site.versions);
  site.updates.publish();
  sendJson(response, { ok: true });
}

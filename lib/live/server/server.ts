import { randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { startCommand } from "../../state/jobs.js";
import { CcrError, codeOf, messageOf } from "../../support/errors.js";
import { requireOpen } from "../agent/reply.js";
import { Pages } from "../page/pages.js";
import type { Found } from "../store/find.js";
import { isPaused } from "../store/log.js";
import { updateFlag } from "../store/registry.js";
import { Versions } from "../version/reader.js";
import type { Workspace } from "../version/workspace.js";
import { LOOPBACK, readAddress, requireOn, runningServer, saveAddress, type Address } from "./address.js";
import { DriftWatch } from "./drift.js";
import { Feed } from "./feed.js";
import { begin, refusalOf, statusOf } from "./http.js";
import { route, type Site } from "./routes.js";

/** Below the ports that systems lend to outgoing connections, so that a review's is still free after a restart. */
const PORTS = [20_000, 32_000] as const;
const PORT_TRIES = 50;
/** How long answers that are under way get, once the review has ended. */
const PARTING_MS = 1000;

async function bind(server: Server, preferred: number | undefined): Promise<number> {
  for (let tries = 0; tries < PORT_TRIES; tries++) {
    const port = (tries === 0 && preferred) || randomInt(...PORTS);
    try {
      await once(server.listen(port, LOOPBACK), "listening");
      return port;
    } catch (error) {
      if (codeOf(error) !== "EADDRINUSE") throw error;
    }
  }
  throw new CcrError("SERVER_FAILED", `No port from ${PORTS.join(" to ")} is free on ${LOOPBACK}.`);
}

/** Serves one review for as long as it is open and ccr is on. */
class ReviewServer {
  private readonly http = createServer({ requestTimeout: 30_000 });
  private readonly site: Site;
  private readonly drift: DriftWatch;
  /** The latest version whose connections have been asked for. */
  private connecting = 0;
  private stopWatching = (): void => {};

  constructor(
    { log }: Found,
    workspace: Workspace,
    private readonly fault: (error: unknown) => void,
  ) {
    const versions = new Versions(log.folder, workspace.repo);
    const pages = new Pages(log.review, versions);
    this.drift = new DriftWatch(workspace, log.review);
    this.site = { log, versions, pages, feed: new Feed(log, versions, pages, this.drift) };
  }

  async open(): Promise<Address> {
    const { log } = this.site;
    const before = readAddress(log.folder);
    const port = await bind(this.http, before?.port);
    // Whatever has taken the old port gets the old secret from any tab that is still open.
    const secret = before?.port === port ? before.secret : randomBytes(24).toString("base64url");
    const address = { port, secret, pid: process.pid };
    this.http.on("request", (request, response) => void this.serve(request, response, address));
    saveAddress(log.folder, address);
    this.stopWatching = log.watch(() => void this.look(address).catch(this.fault));
    this.connect();
    return address;
  }

  /** Parsing holds up a process for seconds, so another one does it. */
  private connect(): void {
    const { review, folder } = this.site.log;
    if (this.connecting === review.version) return;
    this.connecting = review.version;
    startCommand(["live", "connect", review.id], folder, this.fault);
  }

  private async serve(request: IncomingMessage, response: ServerResponse, address: Address): Promise<void> {
    const refuse = (status: number, text: string): void => {
      if (response.headersSent) response.destroy();
      else begin(response.setHeader("Connection", "close"), status, "text/plain").end(`${text}\n`);
    };
    try {
      const refusal = refusalOf(request, address);
      if (refusal) refuse(403, refusal);
      else await route(this.site, request, response);
    } catch (error) {
      if (statusOf(error) === 500 && codeOf(error) !== "ECONNRESET") this.fault(error);
      refuse(statusOf(error), messageOf(error));
    }
  }

  private async look(address: Address): Promise<void> {
    const { log, feed } = this.site;
    if (!log.exists()) return this.close();
    const isNeeded = (): boolean => log.refresh().status() === "open" && !isPaused(log.folder);
    const goesOn = isNeeded();
    feed.publish();
    if (goesOn) {
      this.connect();
      if (feed.isWatched) this.drift.lookIfDue();
      return feed.publish();
    }
    // Under the lock, a `start` either is seen here or finds no server.
    await log.locked((review) => {
      if (isNeeded() || !this.http.listening) return;
      this.close();
      saveAddress(log.folder, { ...address, pid: null });
      updateFlag(review);
    });
  }

  private close(): void {
    this.stopWatching();
    this.site.feed.end();
    this.http.close();
    setTimeout(() => this.http.closeAllConnections(), PARTING_MS).unref();
  }
}

/** Makes this process the review's server, unless it has one. `fault` gets what goes wrong from then on. */
export function startServer(found: Found, workspace: Workspace, fault: (error: unknown) => void): Promise<Address> {
  return found.log.locked(async (review) => {
    requireOn(workspace.project.stateDir);
    requireOpen(review);
    return (await runningServer(found.log.folder)) ?? new ReviewServer(found, workspace, fault).open();
  });
}

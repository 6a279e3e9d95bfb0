import { randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { startCommand } from "../../state/jobs.js";
import { CcrError, codeOf, messageOf } from "../../support/errors.js";
import { requireOpen } from "../agent/reply.js";
import { PageRenderer } from "../page/pages.js";
import type { LoadedReview } from "../store/find.js";
import { isPaused } from "../store/log.js";
import { VersionReader } from "../version/reader.js";
import type { Workspace } from "../version/workspace.js";
import { LOOPBACK, readAddress, requireOn, runningServer, saveAddress, type ServerAddress } from "./address.js";
import { DriftWatcher } from "./drift.js";
import { checkAccess, httpStatusOf, writeHeaders } from "./http.js";
import { PageUpdates } from "./page-updates.js";
import { route, type RouteContext } from "./routes.js";

/** This range is below the ephemeral ports, so a review's port is likely to be free after a restart. */
const PORTS = [20_000, 32_000] as const;
const PORT_TRIES = 50;
/** How long responses in progress may take after the review has ended. */
const SHUTDOWN_GRACE_MS = 1000;

async function listenOnFreePort(server: Server, preferred: number | undefined): Promise<number> {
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
  private readonly context: RouteContext;
  private readonly drift: DriftWatcher;
  /** The latest version for which the connections job has been started. */
  private connectionsJobVersion = 0;
  private stopWatching = (): void => {};

  constructor(
    { log }: LoadedReview,
    workspace: Workspace,
    private readonly onError: (error: unknown) => void,
  ) {
    const versions = new VersionReader(log.folder, workspace.repo);
    const pages = new PageRenderer(log.review, versions);
    this.drift = new DriftWatcher(workspace, log.review);
    this.context = { log, versions, pages, updates: new PageUpdates(log, versions, pages, this.drift) };
  }

  async open(): Promise<ServerAddress> {
    const { log } = this.context;
    const before = readAddress(log.folder);
    const port = await listenOnFreePort(this.http, before?.port);
    // A new port gets a new secret, because open tabs send the old one to whatever has the old port now.
    const secret = before?.port === port ? before.secret : randomBytes(24).toString("base64url");
    const address = { port, secret, pid: process.pid };
    this.http.on("request", (request, response) => void this.serve(request, response, address));
    saveAddress(log.folder, address);
    this.stopWatching = log.watch(() => void this.onLogChange(address).catch(this.onError));
    this.startConnectionsJob();
    return address;
  }

  /** Finding connections blocks a process for seconds, so a separate process does it. */
  private startConnectionsJob(): void {
    const { review, folder } = this.context.log;
    if (this.connectionsJobVersion === review.version) return;
    this.connectionsJobVersion = review.version;
    startCommand(["live", "connect", review.id], folder, this.onError);
  }

  private async serve(request: IncomingMessage, response: ServerResponse, address: ServerAddress): Promise<void> {
    const refuse = (status: number, text: string): void => {
      if (response.headersSent) response.destroy();
      else writeHeaders(response.setHeader("Connection", "close"), status, "text/plain").end(`${text}\n`);
    };
    try {
      const reason = checkAccess(request, address);
      if (reason) refuse(403, reason);
      else await route(this.context, request, response);
    } catch (error) {
      if (httpStatusOf(error) === 500 && codeOf(error) !== "ECONNRESET") this.onError(error);
      refuse(httpStatusOf(error), messageOf(error));
    }
  }

  private async onLogChange(address: ServerAddress): Promise<void> {
    const { log, updates } = this.context;
    if (!log.exists()) return this.close();
    const isNeeded = (): boolean => log.refresh().status() === "open" && !isPaused(log.folder);
    const keepRunning = isNeeded();
    updates.publish();
    if (keepRunning) {
      this.startConnectionsJob();
      if (updates.hasOpenTabs) this.drift.checkIfDue();
      return updates.publish();
    }
    // With the lock held, a concurrent `ccr live start` is either seen here or finds no server.
    await log.update(() => {
      if (isNeeded() || !this.http.listening) return;
      this.close();
      saveAddress(log.folder, { ...address, pid: null });
    });
  }

  private close(): void {
    this.stopWatching();
    this.context.updates.end();
    this.http.close();
    setTimeout(() => this.http.closeAllConnections(), SHUTDOWN_GRACE_MS).unref();
  }
}

/** Makes this process the review's server, unless one is running. `onError` receives later errors. */
export function startServer(
  found: LoadedReview,
  workspace: Workspace,
  onError: (error: unknown) => void,
): Promise<ServerAddress> {
  return found.log.locked(async (review) => {
    requireOn(workspace.project.stateDir);
    requireOpen(review);
    return (await runningServer(found.log.folder)) ?? new ReviewServer(found, workspace, onError).open();
  });
}

import { Worker } from "node:worker_threads";
import { messageOf } from "../support/errors.js";
import { MIB } from "../support/limits.js";
import { packagePath } from "../support/package-path.js";
import type { Job, JobReply, JobResults } from "./jobs.js";

/** In a partial clone git would fetch what it lacks. With these it fails instead, and the line has no reason yet. */
const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };
/** V8 would let each thread's young generation grow to 48 MB. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 6 };
/** A thread that may end is replaced once the server holds more than this, but not so often that starting it counts. */
const RENEW_ABOVE_BYTES = 150 * MIB;
const MIN_JOBS_PER_THREAD = 40;

/** The threads that are in a job, and those that were told to end and have not yet. */
const busyWorkers = new Set<Worker>();

export function isAnyThreadBusy(): boolean {
  return busyWorkers.size > 0;
}

export interface QueuedJob<Result> {
  /** Null if the job failed. */
  result: Promise<Result | null>;
  /** Makes it the next to run. */
  hurry: () => void;
}

interface WaitingJob {
  job: Job;
  finish: (reply: JobReply) => void;
}

/** A worker thread that runs jobs of one kind, the newest first, since that is what the person is looking at. */
export class JobThread<Kind extends Job["kind"]> {
  private readonly waiting: WaitingJob[] = [];
  private running?: WaitingJob;
  private worker?: Worker;
  private jobsDone = 0;
  private isClosed = false;
  private idleTimer?: NodeJS.Timeout;

  /** With `idleMs`, the thread ends after so long without a job, which frees its memory. A parser's never shrinks. */
  constructor(
    private readonly onReply: (reply: JobReply) => void,
    private readonly idleMs?: number,
  ) {}

  add(job: Job & { kind: Kind }): QueuedJob<JobResults[Kind]> {
    const result = new Promise<JobResults[Kind] | null>((resolve) => {
      this.waiting.push({ job, finish: (reply) => resolve(reply.result as JobResults[Kind] | null) });
    });
    this.runNext();
    const hurry = (): void => {
      const at = this.waiting.findLastIndex((one) => one.job === job);
      if (at >= 0) this.waiting.push(...this.waiting.splice(at, 1));
    };
    return { result, hurry };
  }

  start(): Worker {
    if (this.worker) return this.worker;
    const env = { ...process.env, ...OFFLINE };
    // The server's stdout is the editor's connection, so the thread gets its own.
    const options = { argv: ["lsp"], env, stdout: true, resourceLimits: RESOURCE_LIMITS };
    const worker = new Worker(packagePath("bin/ccr"), options);
    const onEnd = (fault: string): void => {
      if (this.worker !== worker) return;
      this.worker = undefined;
      this.finish({ result: null, warnings: [], fault });
    };
    worker.on("message", (reply: JobReply) => {
      if (this.worker !== worker) return;
      busyWorkers.delete(worker);
      this.finish(reply);
    });
    worker.on("error", (error) => onEnd(messageOf(error)));
    worker.on("exit", (status) => {
      busyWorkers.delete(worker);
      onEnd(`its worker thread ended with status ${status}`);
    });
    return (this.worker = worker);
  }

  /** Runs no more jobs. It resolves once the thread has ended, which may be never. */
  close(): Promise<void> {
    this.isClosed = true;
    return this.stop();
  }

  private finish(reply: JobReply): void {
    this.onReply(reply);
    this.running?.finish(reply);
    this.running = undefined;
    if (this.idleMs && ++this.jobsDone >= MIN_JOBS_PER_THREAD && process.memoryUsage.rss() > RENEW_ABOVE_BYTES)
      void this.stop();
    this.runNext();
  }

  private runNext(): void {
    if (this.running || this.isClosed) return;
    clearTimeout(this.idleTimer);
    this.running = this.waiting.pop();
    if (this.running) {
      const worker = this.start();
      busyWorkers.add(worker);
      worker.postMessage(this.running.job);
    } else if (this.idleMs) this.idleTimer = setTimeout(() => void this.stop(), this.idleMs);
  }

  private async stop(): Promise<void> {
    const { worker } = this;
    this.jobsDone = 0;
    this.worker = undefined;
    if (!worker) return;
    busyWorkers.add(worker);
    await worker.terminate();
  }
}

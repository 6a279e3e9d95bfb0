import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { isOn } from "../../events/switch.js";
import { CcrError } from "../../support/errors.js";
import { ifPresent, listFolder, readPart } from "../../support/files.js";
import { mebibytes } from "../../support/limits.js";
import { withLock } from "../../state/lock.js";
import { isRecord, parseJson } from "../../support/schema.js";
import { LIVE_LIMITS } from "../limits.js";
import type { LoggedEvent, ReviewEvent } from "./events.js";
import { REVIEW_ID } from "./registry.js";
import { Review } from "./review.js";

const LOG = "log.jsonl";
/** Not every file system reports changes, so a watcher also looks this often. */
const POLL_MS = 1000;

/** The field without which an event of each type could not be applied. */
const NEEDS: Partial<Record<string, string>> = { thread: "anchor", message: "said" };

export function reviewsFolder(stateDir: string): string {
  return join(stateDir, "live");
}

/** The state folder of the repository that a review's folder is in. */
export function stateDirOf(folder: string): string {
  return dirname(dirname(folder));
}

/** While ccr is off, an open review has no server. */
export function isPaused(folder: string): boolean {
  return !isOn(stateDirOf(folder));
}

/** A review's append-only log. The server, the listener and the commands all write to it, taking turns. */
export class ReviewLog {
  readonly review: Review;
  private readonly path: string;
  /** How many bytes have been applied. */
  private offset = 0;

  constructor(readonly folder: string) {
    this.review = new Review(basename(folder));
    this.path = join(folder, LOG);
    this.refresh();
  }

  exists(): boolean {
    return fs.existsSync(this.path);
  }

  /** Applies the whole lines that were added since the last call. */
  refresh(): Review {
    const fresh = ifPresent(() => readPart(this.path, this.offset).bytes) ?? Buffer.alloc(0);
    const whole = fresh.subarray(0, fresh.lastIndexOf("\n") + 1);
    for (const line of whole.toString().split("\n")) this.apply(parseJson(line));
    this.offset += whole.length;
    return this.review;
  }

  /** Runs `work` on the latest state, while no one else can write. Only `work` may call `append`. */
  locked<T>(work: (review: Review) => T | Promise<T>): Promise<T> {
    return withLock(join(this.folder, "lock"), () => work(this.refresh()));
  }

  /** When this returns, the event is on the disk. */
  append(event: ReviewEvent): void {
    // A full review can still be submitted or closed.
    if (this.offset > LIVE_LIMITS.logBytes && ["thread", "message", "mark"].includes(event.type)) {
      const limit = mebibytes(LIVE_LIMITS.logBytes);
      throw new CcrError("TOO_LARGE", `This review holds over ${limit}. Submit it, then run ccr live start --new.`);
    }
    const file = fs.openSync(this.path, "a", 0o600);
    try {
      // A writer that was killed may have left half a line.
      const lead = fs.fstatSync(file).size > this.offset ? "\n" : "";
      fs.writeFileSync(file, `${lead}${JSON.stringify({ v: 1, at: new Date().toISOString(), ...event })}\n`);
      fs.fdatasyncSync(file);
    } finally {
      fs.closeSync(file);
    }
    this.refresh();
  }

  /** Calls `look` when the log may have grown, and once a second. Returns a function that stops it. */
  watch(look: () => void): () => void {
    const timer = setInterval(look, POLL_MS);
    let watcher: fs.FSWatcher | undefined;
    try {
      watcher = fs.watch(this.path, look).on("error", look);
    } catch {
      // The system is out of watches, which leaves the timer.
    }
    return () => {
      clearInterval(timer);
      watcher?.close();
    };
  }

  /** A line that is not an event was never acknowledged, so it is passed over. */
  private apply(json: unknown): void {
    if (!isRecord(json) || typeof json.v !== "number" || Number.isNaN(Date.parse(String(json.at)))) return;
    if (json.v > 1) throw new CcrError("USAGE", `${this.path} was written by a newer ccr. Upgrade ccr to open it.`);
    const needed = NEEDS[String(json.type)];
    if (!needed || isRecord(json[needed])) this.review.apply(json as LoggedEvent);
  }
}

/** The reviews of one repository, from all its work trees. */
export function logsIn(stateDir: string): ReviewLog[] {
  const ids = listFolder(reviewsFolder(stateDir)).filter((name) => REVIEW_ID.test(name));
  return ids.map((id) => new ReviewLog(join(reviewsFolder(stateDir), id)));
}

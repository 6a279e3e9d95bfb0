import { readFileSync } from "node:fs";
import { compareText, groupBy } from "../../support/collections.js";
import type { Warn } from "../../support/errors.js";
import { ifPresent, readText, writeAtomic } from "../../support/files.js";
import { isRecord, parseJson } from "../../support/schema.js";
import { pluralize, decodeText, splitLines } from "../../support/text.js";
import { userFile } from "../home.js";
import { REFLECT_LIMITS } from "../limits.js";
import { freshness, ItemSchema, type Item } from "./item.js";

const VERSION = 1;

export function queueFile(): string {
  return userFile("queue.jsonl");
}

/** Keeps the newest, and what only a model can judge last of all. */
export function withinCaps(items: readonly Item[]): Item[] {
  const unjudged = (item: Item): number => Number(item.type === null);
  const byWorth = items.toSorted((a, b) => unjudged(a) - unjudged(b) || compareText(b.at, a.at));
  const perProject = [...groupBy(byWorth, ({ project }) => project).values()];
  const fitting = new Set(perProject.flatMap((own) => own.slice(0, REFLECT_LIMITS.itemsPerProject)));
  const kept = new Set(byWorth.filter((item) => fitting.has(item)).slice(0, REFLECT_LIMITS.items));
  return items.filter((item) => kept.has(item));
}

/** Each line is decoded by itself, so that one torn character cannot make the others read as another encoding. */
function readLines(): Buffer[] {
  const stored = ifPresent(() => readFileSync(queueFile())) ?? Buffer.alloc(0);
  const fromUtf16 = /^(?:fffe|feff)/.test(stored.toString("hex", 0, 2)) && decodeText(stored);
  const bytes = (fromUtf16 ? Buffer.from(fromUtf16) : stored).toString("latin1").replace(/^\xef\xbb\xbf/, "");
  return splitLines(bytes).map((line) => Buffer.from(line, "latin1"));
}

/** The items of all the user's projects. Hold reflect's lock from opening it to `save`. */
export class Queue {
  private all: Item[] = [];
  /** Lines that are damaged, or that a later ccr wrote, by their numbers. They are written back as they are. */
  private readonly unreadable = new Map<number, Buffer>();
  private readonly settled = new Set(splitLines(readText(userFile("settled")) ?? ""));
  private changed = false;

  constructor(private readonly nowMs = Date.now()) {
    readLines().forEach((bytes, index) => {
      const line = decodeText(bytes) ?? bytes.toString();
      const json = parseJson(line);
      const item = isRecord(json) && json.v === VERSION ? ItemSchema.safeParse(json).data : undefined;
      if (!item && line.trim() !== "") this.unreadable.set(index + 1, bytes);
      if (item && freshness(item, nowMs) > 0) this.all.push(item);
      else if (item) this.changed = true;
    });
  }

  get items(): readonly Item[] {
    return this.all;
  }

  itemsOf(project: string): Item[] {
    return this.all.filter((item) => item.project === project);
  }

  reportDamage(warn: Warn): void {
    const [first] = this.unreadable.keys();
    if (first === undefined) return;
    const lines = pluralize(this.unreadable.size, "line");
    warn(`${queueFile()} has ${lines} that ccr cannot read (from line ${first}). Kept as is: mend or delete by hand.`);
  }

  /** Whether it waits here, or has been accepted or skipped. */
  knows(id: string): boolean {
    return this.settled.has(id) || this.all.some((item) => item.id === id);
  }

  /** Returns those that are new and have not decayed. */
  add(items: readonly Item[]): Item[] {
    const known = new Set(this.all.map(({ id }) => id));
    // With two installations a prompt is heard twice, and only the first time after the turn that it corrects.
    const distinct = [...groupBy(items, ({ id }) => id).values()].map(([first]) => first);
    const fresh = distinct.filter(
      (item) => !known.has(item.id) && !this.settled.has(item.id) && freshness(item, this.nowMs) > 0,
    );
    if (fresh.length === 0) return [];
    this.all = withinCaps([...this.all, ...fresh]);
    const kept = new Set(this.all);
    const added = fresh.filter((item) => kept.has(item));
    this.changed ||= added.length > 0;
    return added;
  }

  /** Takes items out for good, and returns them. */
  settle(ids: readonly string[]): Item[] {
    const leaving = new Set(ids);
    const taken = this.all.filter(({ id }) => leaving.has(id));
    this.all = this.all.filter(({ id }) => !leaving.has(id));
    for (const id of ids) this.settled.add(id);
    this.changed ||= ids.length > 0;
    return taken;
  }

  /** Unlike what is settled, these may come again. */
  withdraw(isGone: (item: Item) => boolean): void {
    this.changed ||= this.all.some(isGone);
    this.all = this.all.filter((item) => !isGone(item));
  }

  restore(items: readonly Item[]): void {
    for (const { id } of items) this.settled.delete(id);
    this.add(items);
  }

  save(): void {
    if (!this.changed) return;
    const joined = (lines: readonly string[]): Buffer => Buffer.from(lines.map((line) => `${line}\n`).join(""));
    const items = joined(this.all.map((item) => JSON.stringify({ v: VERSION, ...item })));
    const unreadable = [...this.unreadable.values()].flatMap((line) => [line, Buffer.from("\n")]);
    writeAtomic(userFile("settled"), joined([...this.settled].slice(-REFLECT_LIMITS.settledIds)), 0o600);
    writeAtomic(queueFile(), Buffer.concat([items, ...unreadable]), 0o600);
    this.changed = false;
  }
}

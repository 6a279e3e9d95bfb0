import { statSync } from "node:fs";
import type { ChangedFile, DiffLine } from "../../change/change.js";
import { textReader } from "../../change/hunks.js";
import { commitTree } from "../../diff/tree.js";
import type { Repo } from "../../git/run.js";
import { range, unique } from "../../support/collections.js";
import { CcrError } from "../../support/errors.js";
import { truncate, splitLines } from "../../support/text.js";
import { LIVE_LIMITS } from "../limits.js";
import type { Anchor, LineRange } from "../store/events.js";
import { readVersion, versionFile, type Comparison, type Version } from "./version.js";

/** A changed file of a version. With `since`, as it is compared with the version before. */
export interface FileAddress {
  version: number;
  section: number;
  file: string;
  since?: boolean;
}

const CACHED_VERSIONS = 3;
const QUOTED_CHARS = 200;

/** A review's versions, and the lines of their files. Nothing is read from the work tree. */
export class Versions {
  private readonly cache = new Map<number, { version: Version; writtenAt: number | undefined }>();

  constructor(
    private readonly folder: string,
    private readonly repo: Repo,
  ) {}

  /** The same object until its file is written again, as it is when its connections are known. */
  get(number: number): Version {
    const writtenAt = statSync(versionFile(this.folder, number), { throwIfNoEntry: false })?.mtimeMs;
    const cached = this.cache.get(number);
    const version = cached && cached.writtenAt === writtenAt ? cached.version : readVersion(this.folder, number);
    this.cache.delete(number);
    this.cache.set(number, { version, writtenAt });
    for (const old of [...this.cache.keys()].slice(0, -CACHED_VERSIONS)) this.cache.delete(old);
    return version;
  }

  /** Unchanged lines, by their numbers on the new side. On the old side they are `shift` lines further on. */
  context(address: FileAddress, from: number, to: number, shift: number): DiffLine[] {
    const texts = this.read(address, { side: "new", from, to }, LIVE_LIMITS.contextLines);
    return texts.map((text, index) => ({ kind: "context", old: from + index + shift, new: from + index, text }));
  }

  anchor(address: FileAddress, lines: LineRange | null): Anchor {
    const { file } = this.find(address);
    const isSelected = (line: DiffLine): boolean => {
      const number = lines && line[lines.side];
      return !lines || (number !== null && lines.from <= number && number <= lines.to);
    };
    return {
      section: address.section,
      branch: this.get(address.version).sections[address.section]?.branch ?? null,
      file: file.path,
      lines,
      quote: lines
        ? this.read(address, lines, LIVE_LIMITS.quotedLines).map((text) => truncate(text, QUOTED_CHARS))
        : [],
      entries: unique(file.hunks.filter((hunk) => hunk.lines.some(isSelected)).flatMap(({ entries }) => entries)),
    };
  }

  private find({ version, section, file: path, since }: FileAddress): { sides: Comparison; file: ChangedFile } {
    const whole = this.get(version).sections[section];
    const sides = since ? whole?.since : whole;
    const file = sides?.change.files.find((one) => one.path === path);
    if (sides && file) return { sides, file };
    throw new CcrError("NOT_FOUND", `${truncate(path, 200)} is not among the changes of version ${version}.`);
  }

  /** At most `most` lines of a range. A file with no hunks, as a sensitive one is, has none to give. */
  private read(address: FileAddress, { side, from, to }: LineRange, most: number): string[] {
    const { sides, file } = this.find(address);
    const [tree, path] = side === "new" ? [sides.head, file.path] : [sides.base, file.old_path ?? file.path];
    const text = file.hunks.length > 0 ? commitTree(this.repo, tree).read([path]).get(path)?.text : undefined;
    const lines = splitLines(text ?? "");
    if (from < 1 || from > to || to > lines.length) {
      throw new CcrError("USAGE", `The ${side} side of ${file.path} has no lines ${from} to ${to} to show.`);
    }
    return range(from - 1, Math.min(to, from - 1 + most)).map(textReader(lines));
  }
}

import type { Change } from "../../change/change.js";
import type { ChangedFile, DiffLine } from "../../change/changed-file.js";
import { attachSources, textReader } from "../../change/file-source.js";
import { readDiff } from "../../diff/files.js";
import { commitTree } from "../../diff/tree.js";
import type { Repo } from "../../git/run.js";
import { openRecord } from "../../intent/sync.js";
import { range, unique } from "../../support/collections.js";
import { CcrError, messageOf } from "../../support/errors.js";
import { modifiedAt } from "../../support/files.js";
import { splitLines, truncate } from "../../support/text.js";
import { LIVE_LIMITS } from "../limits.js";
import type { SelectedLines, ThreadAnchor } from "../store/events.js";
import type { CommentOrigin } from "../store/review.js";
import { TreeComparer } from "./compare.js";
import { matchingSection, readVersion, versionFile, type Comparison, type LiveVersion } from "./version.js";
import type { Workspace } from "./workspace.js";

/** Lines that the user selected. With `since`, they are in the comparison of `version` with that earlier one. */
export interface LineSelection {
  version: number;
  since?: number;
  section: number;
  file: string;
  lines: SelectedLines | null;
}

interface FileInTree {
  tree: string;
  path: string;
}

const CACHED_VERSIONS = 3;
const QUOTED_CHARS = 200;

export function sideOf({ base, head }: Comparison, file: ChangedFile, side: SelectedLines["side"]): FileInTree {
  return side === "new" ? { tree: head, path: file.path } : { tree: base, path: file.old_path ?? file.path };
}

export function maySuggestOn({ lines }: ThreadAnchor): boolean {
  return lines?.side === "new" && lines.to - lines.from < LIVE_LIMITS.suggestedLines;
}

function findFile(comparison: Comparison | null | undefined, path: string): [Comparison, ChangedFile] {
  const file = comparison?.change.files.find((one) => one.path === path);
  if (comparison && file) return [comparison, file];
  throw new CcrError("NOT_FOUND", `${truncate(path, 200)} is not among the changes of this version.`);
}

/** Reads a review's versions and the lines of their files from git, never from the work tree. */
export class VersionReader {
  readonly repo: Repo;
  private readonly cache = new Map<number, { version: LiveVersion; writtenAt: number | null }>();
  /** A version's comparisons with those before the previous one, by their numbers. */
  private readonly comparisons = new WeakMap<LiveVersion, Map<number, LiveVersion>>();
  private readonly withSources = new WeakSet<Change>();

  constructor(
    private readonly folder: string,
    private readonly workspace: Workspace,
  ) {
    this.repo = workspace.repo;
  }

  /** Returns a cached object until the version's file is rewritten, as when its connections are added. */
  get(number: number): LiveVersion {
    const writtenAt = modifiedAt(versionFile(this.folder, number));
    const cached = this.cache.get(number);
    const version = cached && cached.writtenAt === writtenAt ? cached.version : readVersion(this.folder, number);
    this.cache.delete(number);
    this.cache.set(number, { version, writtenAt });
    for (const old of [...this.cache.keys()].slice(0, -CACHED_VERSIONS)) this.cache.delete(old);
    return version;
  }

  /** A version whose sections hold what changed after version `since`. Only the previous one's are stored. */
  async compared(number: number, since = number - 1): Promise<LiveVersion> {
    const version = this.get(number);
    if (since === number - 1) return version;
    if (since < 1 || since >= number) throw new CcrError("NOT_FOUND", `No version ${since} comes before ${number}.`);
    const known = this.comparisons.get(version) ?? new Map<number, LiveVersion>();
    const found = known.get(since) ?? (await this.compare(version, this.get(since)));
    this.comparisons.set(version, known.set(since, found));
    return found;
  }

  /** The result has an analysis if `version` has one, so that its page learns of both in the same way. */
  private async compare(version: LiveVersion, earlier: LiveVersion): Promise<LiveVersion> {
    const project = { ...this.workspace.project, repo: this.repo };
    const compared = await new TreeComparer(project, openRecord(project).store).withChangesSince(version, earlier);
    if (version.connected) await (await import("./connections.js")).addConnectionsSince(compared, this.workspace);
    return compared;
  }

  /** Gives a comparison's files their whole texts and images, once. */
  addSources({ base, head, change }: Comparison): void {
    if (this.withSources.has(change)) return;
    const paths = change.files.map(({ path }) => path);
    const { rules, warn } = this.workspace.project;
    this.withSources.add(change);
    try {
      attachSources(change.files, readDiff(this.repo, { base, head }, rules, paths));
    } catch (error) {
      // The hunks are in the version itself, so they can be shown though its refs were deleted.
      warn(`A version's files could not be read, so only their hunks are shown: ${messageOf(error)}`);
    }
  }

  async originOf({ version: number, since, section, file: path, lines }: LineSelection): Promise<CommentOrigin> {
    const { sections } = await this.compared(number, since);
    const [comparison, file] = findFile(since ? sections[section]?.since : sections[section], path);
    const isSelected = (line: DiffLine): boolean => {
      const at = lines && line[lines.side];
      return !lines || (at !== null && lines.from <= at && at <= lines.to);
    };
    const quoted = lines ? this.quote(comparison, file, lines) : [];
    const anchor: ThreadAnchor = {
      section,
      branch: sections[section]?.branch ?? null,
      file: path,
      lines,
      quote: quoted,
      entries: unique(file.hunks.filter((hunk) => hunk.lines.some(isSelected)).flatMap(({ entries }) => entries)),
    };
    // A section that the earlier version lacks is compared with its own base.
    const old = since && lines?.side === "old" ? matchingSection(sections, section, this.get(since).sections) : -1;
    if (since && old >= 0) anchor.earlier = { version: since, section: old, file: file.old_path ?? path };
    return { version: number, anchor };
  }

  /** The text that a comment's line numbers count in. */
  sourceOf({ version, anchor: { section, file, lines, earlier } }: CommentOrigin): FileInTree {
    if (earlier) return { tree: this.get(earlier.version).sections[earlier.section]?.head ?? "", path: earlier.file };
    const own = this.get(version).sections[section];
    if (own && lines?.side === "old") return sideOf(...findFile(own, file), "old");
    return { tree: own?.head ?? "", path: file };
  }

  /** The lines that a suggestion in this comment would replace. Null where it can have none. */
  replaceableLines(origin: CommentOrigin): string[] | null {
    const { lines } = origin.anchor;
    if (!lines || !maySuggestOn(origin.anchor)) return null;
    const all = this.linesOf(this.sourceOf(origin));
    return range(lines.from - 1, Math.min(lines.to, all.length)).map(textReader(all));
  }

  /** The lines are not redacted, so they are only for comparing. */
  linesOf({ tree, path }: FileInTree): string[] {
    return splitLines(commitTree(this.repo, tree).read([path]).get(path)?.text ?? "");
  }

  /** Reads the first lines of a range. It throws for a file with no hunks, such as a sensitive one. */
  private quote(comparison: Comparison, file: ChangedFile, { side, from, to }: SelectedLines): string[] {
    const lines = file.hunks.length > 0 ? this.linesOf(sideOf(comparison, file, side)) : [];
    if (from < 1 || from > to || to > lines.length) {
      throw new CcrError("USAGE", `The ${side} side of ${file.path} has no lines ${from} to ${to} to show.`);
    }
    const texts = range(from - 1, Math.min(to, from - 1 + LIVE_LIMITS.quotedLines)).map(textReader(lines));
    return texts.map((text) => truncate(text, QUOTED_CHARS));
  }
}

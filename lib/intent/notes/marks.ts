// git tells each hook only part of what a commit was made from, and deletes some of it before post-commit runs. So
// hooks/git.sh writes what it sees to one file in the git folder, a mark on each line:
//
//   base ID          pre-commit: HEAD before the commit. For an amend, that is not the new commit's parent.
//                    It is left only if there is work, so post-commit starts Node even if another process has done it.
//   sources pick ID  prepare-commit-msg: the commit is a cherry-pick of ID,
//   sources squash ID…                   or a squash of these, oldest first,
//   sources unnamed                      or made from commits that git does not name (cherry-pick -n).
//   amended OLD NEW  an amend in the middle of a rebase.
//   rewrite OLD NEW  NEW was made from OLD. It stays until NEW has its note, so a hook that dies loses nothing.
//   done OLD NEW     post-commit has handled this amend, so post-rewrite need not start Node.
//   reset ID         the last value of ORIG_HEAD that was looked into.
import { join } from "node:path";
import type { Repo } from "../../git/run.js";
import { marksPath } from "../../state/layout.js";
import { readText, remove, writeAtomic } from "../../support/files.js";
import { splitLines } from "../../support/text.js";

type MarkKind = "base" | "sources" | "amended" | "rewrite" | "done" | "reset";

/** Release 0.2.0 kept a file for each kind. The three that have none here last only as long as one git command. */
const OLD_FILES = {
  CCR_OWED: "rewrite",
  CCR_AMENDED: "amended",
  CCR_ORIG_HEAD: "reset",
  CCR_BASE: null,
  CCR_SOURCES: null,
  CCR_DONE: null,
};

/** The marks of one work tree. Nothing changes on disk before `save`. */
export class Marks {
  private readonly path: string;
  private readonly lines: string[];
  private readonly taken = new Set<string>();
  private readonly added: string[] = [];

  constructor(private readonly repo: Repo) {
    this.path = marksPath(repo.gitDir);
    this.lines = this.read();
  }

  /** The words of each mark of one kind, oldest first. */
  all(kind: MarkKind): string[][] {
    return this.lines.map((line) => line.split(" ")).flatMap(([first, ...words]) => (first === kind ? [words] : []));
  }

  /** The same, and `save` removes them. */
  take(kind: MarkKind): string[][] {
    for (const line of this.lines) if (line.split(" ")[0] === kind) this.taken.add(line);
    return this.all(kind);
  }

  set(kind: MarkKind, ...words: string[]): void {
    this.take(kind);
    this.added.push([kind, ...words].join(" "));
  }

  save(): void {
    if (this.taken.size + this.added.length === 0) return;
    // A hook may have added marks since they were read.
    const lines = [...this.read().filter((line) => !this.taken.has(line)), ...this.added];
    if (lines.length > 0) writeAtomic(this.path, `${lines.join("\n")}\n`);
    else remove(this.path);
    for (const name of Object.keys(OLD_FILES)) remove(join(this.repo.gitDir, name));
  }

  private read(): string[] {
    const linesIn = (path: string): string[] => splitLines(readText(path) ?? "");
    const old = Object.entries(OLD_FILES).flatMap(([name, kind]) =>
      kind ? linesIn(join(this.repo.gitDir, name)).map((line) => `${kind} ${line}`) : [],
    );
    return [...old, ...linesIn(this.path)];
  }
}

export function removeMarks({ gitDir }: Repo): void {
  for (const name of Object.keys(OLD_FILES)) remove(join(gitDir, name));
  remove(marksPath(gitDir));
}

import type { Block } from "../diff/blocks.js";
import { shortId } from "../git/commits.js";
import type { Project } from "../git/project.js";
import { isShallowBoundary } from "../git/shallow.js";
import type { FileMatch } from "../intent/match/match.js";
import type { Target } from "./target.js";

export const UNSHALLOW = "Run git fetch --unshallow to get the rest.";

/** The same file as if all lines that no entry explains had been there before. */
function onlyRecordedLines(match: FileMatch): FileMatch {
  const { file, added } = match;
  if (file.newLines.every((text, line) => added.has(line) || text.trim() === "")) return match;
  const oldLines: string[] = [];
  const blocks: Block[] = [];
  for (const [line, text] of file.newLines.entries()) {
    const last = blocks.at(-1);
    if (!added.has(line)) oldLines.push(text);
    else if (last?.newEnd === line) blocks[blocks.length - 1] = { ...last, newEnd: line + 1 };
    else blocks.push({ oldStart: oldLines.length, oldEnd: oldLines.length, newStart: line, newEnd: line + 1 });
  }
  const latin1 = { old: file.latin1?.new, new: file.latin1?.new };
  return { ...match, file: { ...file, status: "modified", oldLines, blocks, latin1 } };
}

/**
 * A target that reaches a shallow clone's oldest commit has nothing to be compared with, and so seems to add the whole
 * project. Only the lines that its notes explain are known to be its own.
 */
export function withoutOlderCode(
  { repo, warn }: Project,
  { target, base }: { target: Target; base: string | null },
  matches: FileMatch[],
): FileMatch[] {
  const boundary = repo && base === null && target.commits.find((commit) => isShallowBoundary(repo, commit));
  if (!boundary) return matches;
  warn(
    `This is a shallow clone that has nothing before ${shortId(boundary.id)}, so only lines with a recorded edit count as changed there. ${UNSHALLOW}`,
  );
  return matches.filter(({ added, whole }) => added.size + whole.length > 0).map(onlyRecordedLines);
}

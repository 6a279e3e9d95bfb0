// What a call may do to files, whether it is a shell command or an external tool, such as an MCP server's.
import type { EventOf, ExternalTool } from "../../agents/events.js";
import { parsePayload } from "../../agents/index.js";
import { relativePathInside } from "../../support/file-paths.js";
import { MAX_TARGETS, pathsWrittenBy, shellEffectsOf, type ShellEffects } from "./shell-effects.js";
import { movedPath, type FolderMove } from "../../events/moved.js";

// All that ccr knows of an external tool is its name, in words such as "write file".
const READS = /\b(get|list|read|search|find|fetch|query|describe|show|view|open|status|diff|log|tree)\b/;
const WRITES = /\b(write|edit|replace|create|insert|append|update|apply|patch|save|format|move|rename|delete|remove)\b/;
const MOVES = /\b(move|rename|copy|delete|remove)\b/;
const REPLACES_FILES = /\b(checkout|switch|merge|pull(?! request)|rebase|reset|restore|revert|stash|clone|cherry)\b/;

function toolEffects({ action, paths }: ExternalTool, cwd: string): ShellEffects {
  const words = action
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase();
  const certain = WRITES.test(words);
  if (READS.test(words) && !certain) return { declarations: [], targets: [], reach: "targets", bringsIn: false };
  const targets = paths
    .slice(0, MAX_TARGETS)
    .flatMap((path) => pathsWrittenBy(path, cwd))
    .map((path) => ({ path, deep: MOVES.test(words), certain, declarations: 0, step: 0 }));
  return { declarations: [], targets, reach: "anything", openSteps: [0], bringsIn: REPLACES_FILES.test(words) };
}

/** With `move`, the absolute paths that the call names are taken to where the work tree is now. */
export function effectsOfCall(
  { external, command, cwd, dialect }: EventOf<"shell-start" | "shell-end">,
  move?: FolderMove | null,
): ShellEffects {
  const effects = external ? toolEffects(external, cwd) : shellEffectsOf(command, cwd, dialect);
  if (!move) return effects;
  // A relative path is there already, since `cwd` is.
  const moved = (path: string): string => (relativePathInside(move.to, path) ? path : movedPath(path, move));
  for (const target of effects.targets) target.path = moved(target.path);
  for (const one of effects.declarations) [one.files, one.because] = [one.files.map(moved), one.because.map(moved)];
  return effects;
}

/**
 * For a live review's guard: whether the call that this payload announces is an edit. An editing tool's always is.
 * Any other must plainly write to a file below `root`, since the agent needs its shell and its tools to answer comments.
 */
export function isEditCall(payload: unknown, root: string): boolean {
  const [event] = parsePayload(payload);
  if (event?.kind !== "shell-start") return true;
  return effectsOfCall(event).targets.some(({ path, certain }) => certain && relativePathInside(root, path));
}

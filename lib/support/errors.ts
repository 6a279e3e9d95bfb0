export type ErrorCode =
  | "USAGE"
  | "BAD_TARGET"
  | "BAD_FILE"
  | "BAD_STORY"
  | "NO_CLAUDE"
  | "OLD_CLAUDE"
  | "NO_LOGIN"
  | "BAD_SETTINGS"
  | "SANDBOXED"
  | "MODEL_FAILED"
  | "OVER_BUDGET"
  | "NOT_FOUND"
  | "NO_REPO"
  | "NO_GIT"
  | "GIT_FAILED"
  | "NO_TOKEN"
  | "FORGE_FAILED"
  | "SERVER_FAILED"
  | "CONFLICT"
  | "LOCKED"
  | "TOO_LARGE"
  | "UNWRITABLE";

/** A failure that the user can act on: the message names the cause and the fix. Programs match `code`. */
export class CcrError extends Error {
  override readonly name = "CcrError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** Reports a problem that makes a result incomplete, but does not stop the command. */
export type Warn = (message: string) => void;

/** The `code` of a CcrError or a system error. Each bundle has its own CcrError, so `instanceof` would not do. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const CAUSES: Record<string, string> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  ENOTDIR: "a file is in the place of a folder",
  EEXIST: "a file is in the place of a folder",
  EISDIR: "it is a folder",
  ENOENT: "its folder does not exist",
};

/** Why a file could not be written, without the system call and the temporary name that Node's message has. */
export function describeFileError(error: unknown): string {
  return CAUSES[codeOf(error) ?? ""] ?? messageOf(error);
}

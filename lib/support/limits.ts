const MIB = 1024 * 1024;

/** Each of these is stated in docs/config.md. */
export const LIMITS = {
  /** A larger file is listed, but its lines are not read. */
  fileBytes: 4 * MIB,
  /** All the file contents of one diff together. */
  diffBytes: 192 * MIB,
  /** What a hook copies of a file around a shell command. hooks/snapshot.sh has the same number. */
  snapshotBytes: MIB / 2,
  eventBytes: 64 * MIB,
  noteBytes: 16 * MIB,
  /** A manifest, a config or a settings file. */
  jsonBytes: 16 * MIB,
  storyBytes: 200_000,
  /** All the files of one past session. */
  transcriptBytes: 256 * MIB,
  /** In a range, a branch or a merge. */
  commits: 1000,
  reasonChars: 2000,
  beatChars: 120,
  /** Views cut a longer line short. */
  lineChars: 2000,
} as const;

export function mebibytes(bytes: number): string {
  return `${Math.round(bytes / MIB)} MiB`;
}

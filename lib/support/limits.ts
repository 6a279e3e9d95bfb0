export const MIB = 1024 * 1024;

/** Each of these is stated in docs/reference/limits.md. */
export const LIMITS = {
  /** A larger file is listed, but its lines are not read. */
  fileBytes: 4 * MIB,
  fileLines: 200_000,
  /** Of one change, the files that are shown with their lines, and their changed lines together. */
  changedFiles: 5000,
  changedLines: 250_000,
  /** All the file contents of one diff together. */
  diffBytes: 192 * MIB,
  /** What a hook copies of a file around a shell command. hooks/snapshot.sh has the same number. */
  snapshotBytes: MIB / 2,
  eventBytes: 64 * MIB,
  noteBytes: 16 * MIB,
  /** A manifest, a config or a settings file. */
  jsonBytes: 16 * MIB,
  /** Lists and objects within each other, in any JSON that ccr reads. */
  nesting: 100,
  manifestEntries: 10_000,
  storyBytes: 200_000,
  /** All the files of one past session. */
  transcriptBytes: 256 * MIB,
  /** In a range, a branch or a merge. */
  commits: 1000,
  pathChars: 4096,
  reasonChars: 2000,
  beatChars: 120,
  /** Views cut a longer line short. */
  lineChars: 2000,
  /** Past these, the older half of the file goes. */
  logBytes: MIB / 4,
  archiveBytes: 32 * MIB,
  /** Of one file. */
  damagedCopies: 10,
  /** While no fold works. hooks/claude.sh has the same number. */
  spoolBytes: 1024 * MIB,
  /** One folder of reports. */
  reports: 1000,
  reportsBytes: 512 * MIB,
} as const;

export function mebibytes(bytes: number): string {
  return `${Math.round(bytes / MIB)} MiB`;
}

/** With commas, whatever the locale. Intl would do it, but takes long to start. */
export function thousands(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** Compares dotted versions by number, so that "2.9.5" is older than "2.30". */
export function isOlderVersion(version: string, minimum: string): boolean {
  return version.localeCompare(minimum, "en", { numeric: true }) < 0;
}

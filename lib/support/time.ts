export const DAY_MS = 24 * 60 * 60 * 1000;

/** Formats a date as YYYYMMDD-HHMMSS in local time. */
export function formatLocalTimestamp(date: Date): string {
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
}

/** Parses YYYYMMDD-HHMMSS as local time. Returns null for any other form. */
export function parseLocalTimestamp(stamp: string): Date | null {
  const iso = stamp.replace(/^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)$/, "$1-$2-$3T$4:$5:$6");
  return iso === stamp || Number.isNaN(Date.parse(iso)) ? null : new Date(iso);
}

/** 2026-12-25 08:30, in local time. */
export function readableTime(date: Date): string {
  return formatLocalTimestamp(date).replace(/^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d).*/, "$1-$2-$3 $4:$5");
}

import * as z from "zod/mini";
import { byTime, type Entry } from "./entry.js";

/** A test, lint, type or build command that the agent ran. */
export const Run = z.object({
  id: z.string().check(z.regex(/^[\w-]{1,64}$/)),
  /** Only the program, its subcommand and a script's name, as in `npm run lint`. */
  command: z.string().check(z.maxLength(200)),
  outcome: z.catch(z.enum(["passed", "failed", "unknown"]), "unknown"),
  /** When it ended, as ISO. */
  at: z.string(),
  session: z.string(),
});
export type Run = z.output<typeof Run>;

/** The last run of each command that came after one of `entries`, in that entry's session. Oldest first. */
export function runsOf(entries: readonly Pick<Entry, "at" | "session">[], runs: readonly Run[]): Run[] {
  if (runs.length === 0) return [];
  const firstEdits = new Map(entries.toSorted((a, b) => byTime(b, a)).map(({ session, at }) => [session, at]));
  const after = runs.filter(({ session, at }) => at >= (firstEdits.get(session) ?? "never")).sort(byTime);
  return [...new Map(after.map((run) => [run.command, run])).values()].sort(byTime);
}

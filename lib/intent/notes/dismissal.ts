import * as z from "zod/mini";

const text = (length: number): z.ZodMiniString<string> => z.string().check(z.maxLength(length));
const lines = z.int().check(z.gte(0), z.lte(10_000));

/** A finding of a review that is not to be raised again. It holds a hash of the code, and none of the code. */
export const SharedDismissal = z.object({
  /** Its own, which a retraction names. */
  id: text(64),
  finding: text(64),
  at: text(40),
  file: text(4096),
  side: z.enum(["old", "new"]),
  severity: text(20),
  title: text(200),
  cause: text(200),
  anchor: z.object({ hash: text(64), size: lines, offset: lines, length: lines }),
  reason: z.nullable(text(2000)),
});
export type SharedDismissal = z.infer<typeof SharedDismissal>;

import * as z from "zod/mini";

/** A field that a later client drops or reshapes costs that field, not the row. */
export const text = z.catch(z.optional(z.string()), undefined);

/** What every reader of a transcript takes from a block of a message. */
export const BLOCK_FIELDS = {
  type: z.string(),
  text,
  id: text,
  name: text,
  tool_use_id: text,
  is_error: z.optional(z.unknown()),
};

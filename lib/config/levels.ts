/** Who a story is written for, from the newcomer to the expert. */
export const LEVELS = ["explain", "standard", "expert"] as const;
export type Level = (typeof LEVELS)[number];

/** How much a story goes into. */
export type Mode = "quick" | "deep";

export interface Depth {
  mode: Mode;
  level: Level;
}

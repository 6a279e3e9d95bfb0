/** Who a story is written for, from the newcomer to the expert. */
export const LEVELS = ["explain", "standard", "expert"] as const;
export type Level = (typeof LEVELS)[number];

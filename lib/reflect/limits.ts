import { MIB } from "../support/limits.js";

/** Each of these is stated in docs/guide/reflect.md. */
export const REFLECT_LIMITS = {
  itemsPerProject: 500,
  items: 2000,
  itemChars: 1000,
  /** Files, and entries, of the turn that an item corrects. */
  itemFiles: 20,
  /** The ids of items that were accepted or skipped, which no scan may bring back. */
  settledIds: 20_000,
  /** How many accepted changes can be undone. */
  journal: 500,
  ruleChars: 400,
  memoryFileBytes: MIB,
  /** For one call of the model. The rest wait for the next. */
  judgedTopics: 100,
  judgedRules: 400,
  skillPrompts: 400,
  /** Claude Code cuts a long output short, and the agent pays for each line that it repeats. */
  listedForAgent: 20,
  transcriptRows: { lineBytes: 16 * MIB, stringBytes: 64 * 1024 },
  /** What a hook reads of one transcript, from its end. */
  transcriptTailBytes: 16 * MIB,
  /** The input of `detect`, and a queue to import. */
  inputBytes: 64 * MIB,
} as const;

/** It ends before the two minutes that Claude Code gives a command. */
export const MODEL_DEADLINE_MS = 100_000;

import { setFlagsFromString } from "node:v8";

const SMALL_JOB_CHARS = 400_000;
const LARGE_JOB_CHARS = 1_200_000;

/** Each has the flags to set, and those that restore the defaults, for a job of so many characters. */
const SETTINGS = [
  // Optimising the parser's wasm, or checking all of it first on other threads, would take longer than it saves.
  {
    suits: (characters: number) => characters < SMALL_JOB_CHARS,
    flags: "--liftoff-only --wasm-lazy-validation --no-wasm-async-compilation",
    defaults:
      "--no-liftoff-only --wasm-tier-up --wasm-dynamic-tiering --no-wasm-lazy-validation --wasm-async-compilation",
  },
  // Nearly all that a parse makes stays in use, so a small young generation only copies it more often.
  {
    suits: (characters: number) => characters >= SMALL_JOB_CHARS,
    flags: "--semi-space-growth-factor=16",
    defaults: "--semi-space-growth-factor=2",
  },
  // With inlining, V8 takes so long to optimise a function that the job ends before most are done.
  {
    suits: (characters: number) => characters < LARGE_JOB_CHARS,
    flags: "--no-turbo-inlining",
    defaults: "--turbo-inlining",
  },
];
/** In a large job V8 would let the heap grow to four times what is in use. This stays set, for the large report that follows. */
const LARGE_JOB = "--heap-growing-percent=25";

let isFirstJob = true;

/**
 * Sets V8's flags for the size of a process's first job. It does so only on Node 20, where they were measured, since V8
 * complains of unknown flags. Returns a function that restores the defaults, because V8's code cache does not work with
 * changed flags.
 */
export function tuneV8For(characters: number): () => void {
  const isTunable = isFirstJob && process.versions.node.startsWith("20.");
  isFirstJob = false;
  if (isTunable && characters > LARGE_JOB_CHARS) setFlagsFromString(LARGE_JOB);
  const settings = SETTINGS.filter(({ suits }) => isTunable && suits(characters));
  for (const { flags } of settings) setFlagsFromString(flags);
  return () => settings.forEach(({ defaults }) => setFlagsFromString(defaults));
}

import { toolsFor } from "./claude.js";

/** The change that token budgets are stated for: 10 files, 400 lines, three beats, each file calling the one before. */
export const BEATS = [
  {
    beat: "Rate limits",
    reason: "Retry on 429 with a growing delay so that bulk imports survive rate limits",
    files: [0, 1, 2, 3],
  },
  {
    beat: "Audit trail",
    reason: "Log every request with its import id so that support can trace a failed import",
    files: [4, 5, 6],
  },
  {
    beat: "Resumable imports",
    reason: "Save progress after each batch so that a restart does not import rows twice",
    files: [7, 8, 9],
  },
];

export const pathOf = (index) => `src/import/stage-${index}.ts`;

export function sourceOf(index) {
  const head = index > 0 ? `import { runStage${index - 1} } from "./stage-${index - 1}.js";` : "// The first stage.";
  const steps = Array.from(
    { length: 35 },
    (_, step) => `  total += rows.filter((row) => row.length > ${index * 100 + step}).length;`,
  );
  const start = `  let total = ${index > 0 ? `runStage${index - 1}(rows)` : 0};`;
  return [
    head,
    `export function runStage${index}(rows: string[]): number {`,
    start,
    ...steps,
    "  return total;",
    "}",
    "",
  ].join("\n");
}

/** One message for each beat. */
export function tenFileTurns(sandbox, { declare }) {
  const { intent, write } = toolsFor(sandbox);
  return BEATS.map(({ beat, reason, files }) => [
    ...(declare ? [intent(reason, "--beat", beat)] : []),
    ...files.map((index) => write(pathOf(index), sourceOf(index))),
  ]);
}

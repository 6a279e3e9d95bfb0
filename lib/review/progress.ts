import type { ReviewOptions } from "./review.js";

/** Like `Promise.all`, and it reports how many of the tasks have ended. */
export function allWithProgress<T>(
  step: string,
  tasks: readonly Promise<T>[],
  { onProgress }: ReviewOptions,
): Promise<T[]> {
  let done = 0;
  const report = (): void => onProgress?.(`${step}: ${done++} of ${tasks.length}`);
  if (tasks.length > 0) report();
  return Promise.all(tasks.map((task) => task.finally(report)));
}

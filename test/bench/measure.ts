import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

/** Milliseconds for one run of a program in a sandbox, whose environment has no NODE_* variable. */
export function timed(sandbox, program, args, { env = {}, input = "" } = {}) {
  const began = performance.now();
  const { status, stderr } = spawnSync(program, args, {
    cwd: sandbox.root,
    env: { ...sandbox.env, ...env },
    input,
    maxBuffer: 1 << 28,
  });
  const elapsed = performance.now() - began;
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${stderr}`);
  return elapsed;
}

function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** The median of `sample` over that of `node -e 0`. The two take turns, so that both meet the same load. */
export async function ratio(sandbox, rounds, sample) {
  const [units, samples] = [[], []];
  for (let round = -1; round < rounds; round++) {
    await sleep(20);
    const unit = timed(sandbox, process.execPath, ["-e", "0"]);
    const value = await sample(round + 1);
    // The first round warms caches.
    if (round >= 0) [units[round], samples[round]] = [unit, value];
  }
  return { ratio: median(samples) / median(units), unit: median(units) };
}

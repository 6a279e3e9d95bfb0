import { spawnSync } from "node:child_process";

const COMMAND_NOT_FOUND = 127;

/** Shows text in the user's pager, as git does. Returns false if there is no pager. */
export function showInPager(text: string): boolean {
  const { env } = process;
  const pager = env.CCR_PAGER ?? env.GIT_PAGER ?? env.PAGER ?? "less";
  if (pager.trim() === "") return false;
  // F: quit when it fits on a screen. R: pass colours on. X: leave the text on screen.
  const { status } = spawnSync(pager, {
    shell: true,
    input: text,
    stdio: ["pipe", "inherit", "ignore"],
    env: { LESS: "FRX", ...env },
  });
  return status !== COMMAND_NOT_FOUND;
}

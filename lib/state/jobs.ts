import { spawn } from "node:child_process";
import type { Warn } from "../support/errors.js";
import { packagePath } from "../support/package-path.js";

/** Starts a program that outlives this process. Its output is closed, or whatever reads ours would wait for it. */
function startDetached(program: string, args: readonly string[], cwd: string, warn: Warn): void {
  spawn(program, args, { cwd, detached: true, stdio: "ignore", windowsHide: true })
    .on("error", (error) => warn(`Could not start ${program}: ${error.message}`))
    .unref();
}

/** Runs `ccr ARGS` in the background. */
export function startCommand(args: readonly string[], cwd: string, warn: Warn): void {
  startDetached(process.execPath, [packagePath("bin/ccr"), ...args], cwd, warn);
}

/** Runs `ccr hook NAME ARGS` in the background. It logs its own faults. */
export function startJob(name: string, args: readonly string[], cwd: string, warn: Warn): void {
  startCommand(["hook", name, ...args], cwd, warn);
}

/** `address` is a URL or an absolute path. */
export function openInBrowser(address: string, warn: Warn): void {
  const opener = process.platform === "darwin" ? "open" : process.platform === "win32" ? "explorer" : "xdg-open";
  startDetached(process.env.BROWSER || opener, [address], process.cwd(), warn);
}

import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { canAccess, ifPresent, listFolder, remove, writeAtomic } from "../support/files.js";
import { packagePath } from "../support/package-path.js";
import { shellQuote } from "../support/text.js";

/** How the commit gate stops a commit. Neither Node nor a shell gives this status for a fault. */
export const COMMIT_BLOCKED_STATUS = 86;

const BLOCK = /^# ccr begin[^]*?^# ccr end\n/m;
const SHELL_SCRIPT = /^#![^\n]*\b(sh|bash|dash|ksh|zsh)\b[^\n]*\n/;
const READS_INPUT = new Set(["post-rewrite", "pre-push"]);
/** The hook may be a script for another shell, or have options in its first line. */
const PLAIN_SH = '[ -z "${ZSH_VERSION-}" ] || emulate sh; set +eu';
const REMOVED =
  "ccr: it is no longer where ccr init found it, so this commit has no note. Install it and run ccr init again.";

/** Runs hooks/git.sh for the hook `name`, whose arguments are in "$@". Only the commit gate's verdict fails it. */
export function hookCall(name: string): string {
  const script = shellQuote(packagePath("hooks/git.sh"));
  const otherwise = name === "post-commit" ? `else echo ${shellQuote(REMOVED)} >&2; ` : "";
  // A rebase runs these two for each commit, and they have nothing to do until it ends.
  const unlessRebasing = /^(prepare-commit-msg|post-commit)$/.test(name)
    ? '[ -d "${GIT_DIR:-.git}/rebase-merge" ] || '
    : "";
  const run = `(ccr_script=${script}; ${PLAIN_SH}; set -- ${name} ${shellQuote(process.execPath)} "$@"; . "$ccr_script")`;
  const call = name === "pre-commit" ? `${run} || [ $? -ne ${COMMIT_BLOCKED_STATUS} ] || exit 1` : `${run} || :`;
  return `${unlessRebasing}if [ -f ${script} ]; then ${call}; ${otherwise}fi`;
}

function blockFor(name: string): string {
  // The rest of the script must get the same input.
  const shareInput = [
    "ccr_input=$(cat)",
    `printf '%s\\n' "$ccr_input" | { ${hookCall(name)}; } || :`,
    'if [ -n "$ccr_input" ]; then exec <<CCR_INPUT',
    "$ccr_input",
    "CCR_INPUT",
    "fi",
  ];
  const body = READS_INPUT.has(name) ? shareInput : [hookCall(name)];
  return ["# ccr begin (ccr uninstall takes this out again)", ...body, "# ccr end", ""].join("\n");
}

/**
 * Where a hook goes that cannot take a block: a link, or a program in another language. It keeps its name and its
 * folder depth, since many hooks depend on them.
 */
function movedAsidePath(path: string): string {
  return join(`${dirname(path)}.before-ccr`, basename(path));
}

const OWN_SCRIPT = '#!/bin/sh\nccr_next="${0%/*}.before-ccr/${0##*/}"\n[ ! -x "$ccr_next" ] || exec "$ccr_next" "$@"\n';

const lstat = (path: string): fs.Stats | null => ifPresent(() => fs.lstatSync(path));

/** Latin-1 keeps every byte as it is. */
function readScript(path: string): string | null {
  return lstat(path)?.isFile() ? fs.readFileSync(path, "latin1") : null;
}

function moveAside(path: string): void {
  const target = movedAsidePath(path);
  fs.mkdirSync(dirname(target), { recursive: true });
  if (lstat(target) && !isSiblingLink(target)) fs.renameSync(target, `${target}.${Date.now()}`);
  fs.renameSync(path, target);
  // The moved hook may look for files beside itself.
  for (const name of listFolder(dirname(path))) {
    const link = join(dirname(target), name);
    if (!/^(pre|post)(pare)?-[a-z-]+(\.sample)?$/.test(name) && !lstat(link)) fs.symlinkSync(siblingTarget(link), link);
  }
}

function siblingTarget(link: string): string {
  return join("..", basename(dirname(link)).replace(/\.before-ccr$/, ""), basename(link));
}

function isSiblingLink(path: string): boolean {
  return lstat(path)?.isSymbolicLink() === true && fs.readlinkSync(path) === siblingTarget(path);
}

/** Makes the hook at `path` run ccr first, and then whatever it ran before. */
export function addToHook(path: string): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  const existing = readScript(path)?.replace(BLOCK, "");
  const takesBlock = existing !== undefined && SHELL_SCRIPT.test(existing) && canAccess(path, "run");
  if (!takesBlock && lstat(path) && existing !== OWN_SCRIPT) moveAside(path);
  const block = Buffer.from(blockFor(basename(path))).toString("latin1");
  const script = (takesBlock ? existing : OWN_SCRIPT).replace(SHELL_SCRIPT, (firstLine) => firstLine + block);
  writeAtomic(path, Buffer.from(script, "latin1"), takesBlock ? lstat(path)?.mode : 0o755);
}

export function removeFromHook(path: string): void {
  const script = readScript(path);
  if (script === null || !BLOCK.test(script)) return;
  const rest = script.replace(BLOCK, "");
  if (rest !== OWN_SCRIPT) return writeAtomic(path, Buffer.from(rest, "latin1"), lstat(path)?.mode);
  remove(path);
  const movedAside = movedAsidePath(path);
  if (lstat(movedAside)) fs.renameSync(movedAside, path);
  const folder = dirname(movedAside);
  if (listFolder(folder).every((name) => isSiblingLink(join(folder, name)))) remove(folder);
}

/** ccr's block in the hook at `path`, if git would run it. */
export function blockIn(path: string): string | null {
  const block = canAccess(path, "run") ? BLOCK.exec(readScript(path) ?? "")?.[0] : undefined;
  return block === undefined ? null : Buffer.from(block, "latin1").toString();
}

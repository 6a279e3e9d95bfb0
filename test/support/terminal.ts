import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { shellQuote } from "../../lib/support/text.js";

const POLL_MS = 300;
const DEADLINE_MS = 150_000;

/** Runs a program in a terminal of its own, under a tmux server that only this test knows. */
export function openTerminal(sandbox, tmuxBinary, words) {
  const tmux = (...args) => sandbox.run(tmuxBinary, ["-u", "-S", join(sandbox.scratch, "tmux"), ...args]);
  tmux("new-session", "-d", "-x", "200", "-y", "60", words.map(shellQuote).join(" "));
  const screen = () => tmux("capture-pane", "-p").stdout;
  const waitFor = async (text) => {
    for (const deadline = Date.now() + DEADLINE_MS; !screen().includes(text); await sleep(POLL_MS))
      if (Date.now() > deadline) throw new Error(`The terminal never showed "${text}":\n${screen()}`);
  };
  // A program takes keys that come together for pasted text, and ignores those right after a dialog opens.
  const press = async (...keys) => {
    for (const key of keys) {
      await sleep(3 * POLL_MS);
      tmux("send-keys", key);
    }
  };
  const typed = [];
  const type = async (line) => {
    typed.push(line);
    tmux("send-keys", "-l", line);
    await waitFor(`❯\u00a0${line}`);
    await press("Enter");
  };
  return { screen, waitFor, press, type, typed, close: () => tmux("kill-server") };
}

/** Runs a command with a terminal for its output. */
export function onTerminal(repo, command) {
  const args =
    process.platform === "darwin" ? ["-q", "/dev/null", "sh", "-c", command] : ["-qec", command, "/dev/null"];
  return repo.at(".", { TERM: "xterm" }).must("script", args).stdout;
}

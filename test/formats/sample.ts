// A sample is a whole project as a release left it: its history and notes, its work tree, and all that ccr keeps.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, utimesSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { checkout, withFolder } from "../support/sandbox.js";

/** The sample of release 0.1.0. */
export const SAMPLE = join(checkout, "test/fixtures/formats/v1/recording");
export const SAMPLE_0_2 = join(checkout, "test/fixtures/formats/0.2.0");

/** Where each folder of a sample belongs in a project. Under their own names git, and Claude Code, would act on them. */
export const FOLDERS = {
  work: ".",
  claude: ".claude",
  git: ".git",
  "user-config": "../home/.config/ccr",
  "user-state": "../home/.local/state/ccr",
};

/** `git fast-export` writes only commits that a ref reaches. Refs below these two carry the other objects. */
export const UNREACHABLE = "refs/sample/unreachable/";
export const TREES = "refs/sample/trees/";

/** The paths that differ between machines, by the word that stands for each in a sample. */
export function placeholders(repo, ccrRoot = checkout) {
  return { "{{PROJECT}}": repo.root, "{{HOME}}": repo.env.HOME, "{{CCR}}": ccrRoot, "{{NODE}}": process.execPath };
}

export const sampleText = (file, sample = SAMPLE) => readFileSync(join(sample, file), "utf8");

function restoreHistory(repo, sample) {
  repo.git("init");
  repo.must("git", ["fast-import", "--quiet"], { input: sampleText("history.fast-import", sample) });
  for (const ref of repo.git("for-each-ref", "--format=%(refname)", "refs/sample/").split("\n").filter(Boolean)) {
    if (ref.startsWith(TREES)) repo.git("update-ref", ref.replace(TREES, "refs/"), `${ref}^{tree}`);
    repo.git("update-ref", "-d", ref);
  }
  repo.git("reset", "--quiet", "--hard");
  repo.git("init", "--bare", "../remote.git");
  repo.git("remote", "add", "origin", "../remote.git");
  const notes = "refs/notes/remotes/origin/claude-intent:refs/notes/claude-intent";
  repo.git("push", "--quiet", "origin", "refs/remotes/origin/main:refs/heads/main", notes);
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function restoreFiles(repo, sample, ccrRoot) {
  // A live review's server has ended, so its port and its process id must not be those of another program.
  const values = { ...placeholders(repo, ccrRoot), "{{PORT}}": await freePort(), "{{PID}}": spawnSync("true").pid };
  for (const [name, { executable, modifiedMs }] of Object.entries(JSON.parse(sampleText("files.json", sample)))) {
    const [folder, ...rest] = name.split("/");
    const file = join(FOLDERS[folder], ...rest);
    repo.write({ [file]: sampleText(name, sample).replace(/{{[A-Z]+}}/g, (word) => values[word]) });
    chmodSync(repo.path(file), executable ? 0o755 : 0o644);
    // The spool's events are ordered, and told apart, by these times.
    utimesSync(repo.path(file), new Date(), modifiedMs / 1000);
  }
}

/** Makes the empty folder `repo` into the sample's project, with hooks that call the ccr at `ccrRoot`. */
export async function restoreSample(repo, sample, ccrRoot = checkout) {
  restoreHistory(repo, sample);
  await restoreFiles(repo, sample, ccrRoot);
}

/** Reviews and lessons expire. This is the same folder, with ccr's clock set back to when the sample was made. */
export function atTimeOf(repo, sample) {
  const times = Object.values(JSON.parse(sampleText("files.json", sample))).map(({ modifiedMs }) => modifiedMs);
  const shift = Math.min(0, Math.ceil(Math.max(...times)) + 60_000 - Date.now());
  repo.write({ "../clock.cjs": `const { now } = Date; Date.now = () => now() + ${shift};` });
  return repo.at(".", { NODE_OPTIONS: `--require ${repo.path("../clock.cjs")}` });
}

/** Wraps a test that needs a sample as a project, in which this ccr has not run yet. */
export function withSample(body, sample = SAMPLE) {
  return withFolder(async (repo) => {
    await restoreSample(repo, sample);
    await body(repo);
  });
}

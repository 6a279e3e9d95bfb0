import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { checkout } from "./sandbox.js";

/** Without what `npm test` sets for this project. The user's own registry settings still hold. */
export function npm(args, cwd) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name)),
  );
  return execFileSync("npm", [...args, "--no-audit", "--no-fund", "--loglevel=error"], { cwd, env, encoding: "utf8" });
}

/** Installs `source`, by default this checkout's tarball, as `npm install -g` would. It is removed when the process ends. */
export function installPackage(source?) {
  const prefix = realpathSync(mkdtempSync(join(tmpdir(), "ccr-installed-")));
  process.on("exit", () => rmSync(prefix, { recursive: true, force: true }));
  const from = source ?? join(prefix, npm(["pack", "--pack-destination", prefix], checkout).trim().split("\n").at(-1));
  npm(
    ["install", "--global", "--prefix", prefix, "--prefer-offline", "--ignore-scripts", "--allow-git=all", from],
    prefix,
  );
  return { bin: join(prefix, "bin"), root: join(prefix, "lib/node_modules/claude-code-reviewer") };
}

/** Commits the package's sources in `folder`, as a clone of this project has them: with no node_modules and no build. */
export function copyAsRepository(folder) {
  const { files } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));
  for (const name of [
    ...files.filter((name) => !name.startsWith("!")),
    "package.json",
    "package-lock.json",
    ".gitignore",
  ]) {
    cpSync(join(checkout, name), folder.path(name), { recursive: true });
  }
  folder.git("init");
  folder.commit();
}

/** Lets npm in a scratch HOME find packages as it does here. */
export function npmEnv() {
  const [cache, userconfig] = ["cache", "userconfig"].map((key) => npm(["config", "get", key], checkout).trim());
  const reach = Object.entries(process.env).filter(([name]) =>
    /^(NODE_EXTRA_CA_CERTS|npm_config_registry|(https?|no)_proxy)$/i.test(name),
  );
  return { ...Object.fromEntries(reach), npm_config_cache: cache, npm_config_userconfig: userconfig };
}

// This file is plain JavaScript because it is what compiles the TypeScript.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { compileScripts } = require("../templates/compile.cjs");

function bundleName(root, source) {
  return path
    .relative(root, source)
    .replace(/^cli.|\.[jt]s$/g, "")
    .replace(/[\\/]/g, "-");
}

/**
 * Makes the target of each dynamic import() a bundle of its own, so that a run parses only the code that it needs.
 * esbuild can split by itself, but only into ES modules, which Node 20 loads more slowly.
 */
function splitAtImports(root, found) {
  return {
    name: "split-at-imports",
    setup(build) {
      build.onResolve({ filter: /^\..*\.js$/ }, ({ kind, path: target, resolveDir, importer }) => {
        if (kind !== "dynamic-import" || !importer.endsWith(".ts")) return undefined;
        const source = path.resolve(resolveDir, target.replace(/\.js$/, ".ts"));
        found.add(source);
        return { path: `./${bundleName(root, source)}.js`, external: true };
      });
    },
  };
}

/** commander loads child_process for a feature that ccr does not use. That would be most of `ccr intent`'s time. */
const stubChildProcess = {
  name: "stub-child-process",
  setup(build) {
    build.onResolve({ filter: /^node:child_process$/ }, ({ path: name, importer }) =>
      /node_modules[\\/]commander[\\/]/.test(importer) ? { path: name, namespace: "empty" } : undefined,
    );
    build.onLoad({ filter: /^/, namespace: "empty" }, () => ({ contents: "" }));
  },
};

function hasDependencies() {
  try {
    return Boolean(require.resolve("esbuild"));
  } catch {
    return false;
  }
}

/** A Claude Code plugin is a copy of the repository, which may have come without node_modules. */
function installDependencies(root) {
  const temporary = path.join(root, "dist", `install.${process.pid}`);
  try {
    fs.mkdirSync(temporary, { recursive: true });
    for (const file of ["package.json", "package-lock.json"])
      fs.copyFileSync(path.join(root, file), path.join(temporary, file));
    require("node:child_process").execSync("npm ci --omit=dev --ignore-scripts --prefer-offline --no-audit", {
      cwd: temporary,
      stdio: "ignore",
    });
    fs.renameSync(path.join(temporary, "node_modules"), path.join(root, "node_modules"));
  } catch {
    if (!fs.existsSync(path.join(root, "node_modules")))
      throw new Error("its dependencies are missing; run npm ci there");
  } finally {
    fs.rmSync(temporary, { recursive: true, force: true });
  }
  // Node has cached the failed lookup of "esbuild", so it is loaded by path.
  return require(path.join(root, "node_modules/esbuild/lib/main.js"));
}

async function buildInto(root, outdir) {
  const esbuild = hasDependencies() ? require("esbuild") : installDependencies(root);
  // lib/view/browser-scripts.ts reads this.
  const define = { BUNDLED_SCRIPTS: JSON.stringify(compileScripts(esbuild)) };
  const found = new Set([path.join(root, "cli/main.ts")]);
  for (let done = 0; done < found.size;) {
    const sources = [...found].slice(done);
    done = found.size;
    await esbuild.build({
      absWorkingDir: root,
      entryPoints: Object.fromEntries(sources.map((source) => [bundleName(root, source), source])),
      outdir,
      define,
      bundle: true,
      platform: "node",
      target: "node20",
      format: "cjs",
      supported: { "dynamic-import": false },
      // Unused code can be dropped only from a library's ES modules.
      mainFields: ["module", "main"],
      // nunjucks wants this only to watch templates.
      external: ["chokidar"],
      minify: true,
      logLevel: "silent",
      plugins: [splitAtImports(root, found), stubChildProcess],
    });
  }
}

/** Other builds are out of date, but a process may still be loading from a recent one. */
function removeOldBuilds(folder) {
  for (const name of fs.readdirSync(path.dirname(folder))) {
    const other = path.join(path.dirname(folder), name);
    const stats = fs.statSync(other, { throwIfNoEntry: false });
    if (other !== folder && Date.now() - stats?.mtimeMs > 3_600_000) fs.rmSync(other, { recursive: true, force: true });
  }
}

/** Builds into the first of `folders` that can be written, and returns it. */
exports.bundle = async function bundle(root, [folder, ...fallbacks]) {
  // Hooks may start together, so each builds in its own folder and renames it when it is complete.
  const temporary = `${folder}.${process.pid}`;
  try {
    fs.mkdirSync(temporary, { recursive: true });
  } catch (error) {
    if (fallbacks.length === 0) throw error;
    return bundle(root, fallbacks);
  }
  try {
    await buildInto(root, temporary);
    fs.writeFileSync(path.join(temporary, "package.json"), '{"type":"commonjs"}\n');
    fs.renameSync(temporary, folder);
  } catch (error) {
    if (!fs.existsSync(path.join(folder, "main.js"))) throw error;
  } finally {
    fs.rmSync(temporary, { recursive: true, force: true });
  }
  removeOldBuilds(folder);
  return folder;
};

// This file is plain JavaScript because it is what compiles the TypeScript.
"use strict";
const fs = require("node:fs");
const path = require("node:path");

/**
 * All commands share one copy of the code, which is split into small files. Loading a hundred of those takes 15 ms
 * longer than loading one bundle, and calls between them are slower. So the entry points that people wait for most get
 * a bundle of their own. A module's state is then not shared with the other files.
 */
const OWN_BUNDLES = {
  "cli/main.ts": "main",
  "cli/program.ts": "program",
  "cli/hook.ts": "hook",
  "cli/hooks/git.ts": "git-hook",
  "cli/hooks/recall.ts": "recall-hook",
  "cli/commands/intent.ts": "intent",
  "cli/commands/why.ts": "why",
  "cli/commands/show.ts": "show",
  "cli/commands/live/reply.ts": "live-reply",
  "cli/commands/report.ts": "report",
  "lib/connections/analyse.ts": "analyse",
};

const COMMONJS = { format: "cjs", supported: { "dynamic-import": false }, minify: true };

/** Makes each dynamic import() load the file that `fileOf` names for its source, instead of bundling it. */
function linkImports(root, fileOf) {
  return {
    name: "link-imports",
    setup(build) {
      build.onResolve({ filter: /^\..*\.js$/ }, ({ kind, path: target, resolveDir, importer }) => {
        if (kind !== "dynamic-import" || !importer.endsWith(".ts")) return undefined;
        const source = path.relative(root, path.resolve(resolveDir, target.replace(/\.js$/, ".ts")));
        return { path: `./${fileOf(source.replaceAll(path.sep, "/"))}`, external: true };
      });
    },
  };
}

/** Loading child_process takes a sixth as long as Node's own start, and many runs start no process. */
const lazyChildProcess = {
  name: "lazy-child-process",
  setup(build) {
    build.onResolve({ filter: /^node:child_process$/ }, ({ path: name, namespace }) =>
      namespace === "lazy" ? { path: name, external: true } : { path: name, namespace: "lazy" },
    );
    const contents = ["spawn", "spawnSync", "execFile", "execFileSync"]
      .map((name) => `export const ${name} = (...args) => require("node:child_process").${name}(...args);`)
      .join("\n");
    build.onLoad({ filter: /^/, namespace: "lazy" }, () => ({ contents }));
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

/** Returns the name of the file that each dynamically imported source went into. */
async function buildSharedFiles(esbuild, options) {
  // esbuild splits only into ES modules, which Node 20 loads more slowly.
  const split = { entryPoints: ["cli/main.ts"], entryNames: "shared", splitting: true, format: "esm", minify: true };
  const { outputFiles, metafile } = await esbuild.build({ ...options, ...split, write: false, metafile: true });
  const convert = async (file) => fs.writeFileSync(file.path, (await esbuild.transform(file.text, COMMONJS)).code);
  await Promise.all(outputFiles.map(convert));
  return new Map(Object.entries(metafile.outputs).map(([file, { entryPoint }]) => [entryPoint, path.basename(file)]));
}

async function buildInto(root, outdir) {
  const esbuild = hasDependencies() ? require("esbuild") : installDependencies(root);
  const options = {
    absWorkingDir: root,
    outdir,
    bundle: true,
    platform: "node",
    target: "node20",
    // Unused code can be dropped only from a library's ES modules.
    mainFields: ["module", "main"],
    logLevel: "silent",
    plugins: [require("../templates/compile.cjs").precompilePages(esbuild), lazyChildProcess],
  };
  const shared = await buildSharedFiles(esbuild, options);
  const fileOf = (source) => (source in OWN_BUNDLES ? `${OWN_BUNDLES[source]}.js` : shared.get(source));
  await esbuild.build({
    ...options,
    ...COMMONJS,
    entryPoints: Object.entries(OWN_BUNDLES).map(([source, name]) => ({ in: source, out: name })),
    plugins: [...options.plugins, linkImports(root, fileOf)],
  });
}

/**
 * An installed package's dependencies hold 12 MB of types, TypeScript and source maps, which nothing reads. Links are
 * not followed, so dependencies that other packages share are left alone.
 */
function removeUnreadFiles(folder) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) removeUnreadFiles(file);
    else if (/\.([cm]?ts|map)$/.test(entry.name)) fs.rmSync(file, { force: true });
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
    fs.renameSync(temporary, folder);
  } catch (error) {
    if (!fs.existsSync(path.join(folder, "main.js"))) throw error;
  } finally {
    fs.rmSync(temporary, { recursive: true, force: true });
  }
  removeOldBuilds(folder);
  const [isInstalled, dependencies] = [
    path.basename(path.dirname(root)) === "node_modules",
    path.join(root, "node_modules"),
  ];
  if (isInstalled && folder.startsWith(root) && fs.existsSync(dependencies)) removeUnreadFiles(dependencies);
  return folder;
};

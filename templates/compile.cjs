// This is plain JavaScript because cli/bundle.cjs runs it before any TypeScript has been compiled.
"use strict";
const fs = require("node:fs");
const path = require("node:path");

const ENTRY_POINTS = { report: "report/report.ts", index: "index.ts", live: "live/main.ts" };

/** Returns the script of each page, by the page's name. */
exports.compileScripts = function compileScripts(esbuild) {
  const options = { bundle: true, format: "iife", target: "es2022", minify: true, write: false, logLevel: "silent" };
  const compile = (file) => esbuild.buildSync({ ...options, absWorkingDir: __dirname, entryPoints: [file] });
  return Object.fromEntries(
    Object.entries(ENTRY_POINTS).map(([page, file]) => [page, compile(file).outputFiles[0].text]),
  );
};

/** Returns the body of a function that returns a template, by its path in this folder, in the form that nunjucks runs. */
exports.compileTemplate = function compileTemplate(name) {
  const nunjucks = require("nunjucks");
  const env = new nunjucks.Environment([], { trimBlocks: true, lstripBlocks: true });
  const source = fs.readFileSync(path.join(__dirname, name), "utf8");
  return nunjucks.precompileString(source, { name, env, wrapper: ([{ template }]) => template });
};

/** An esbuild plugin. It replaces the two modules that compile scripts and templates on demand with their results. */
exports.precompilePages = function precompilePages(esbuild) {
  const names = fs.readdirSync(__dirname, { recursive: true }).filter((name) => name.endsWith(".njk"));
  const templates = names
    .map((name) => name.replaceAll(path.sep, "/"))
    .map((name) => `${JSON.stringify(name)}: function () {${exports.compileTemplate(name)}}`);
  const modules = {
    "browser-scripts": `const scripts = ${JSON.stringify(exports.compileScripts(esbuild))};
      export const browserScript = (page) => scripts[page];`,
    "compiled-templates": `const templates = {${templates.join(",")}};
      export const compiledTemplate = (name) => templates[name]();`,
  };
  return {
    name: "precompile-pages",
    setup(build) {
      for (const [name, contents] of Object.entries(modules))
        build.onLoad({ filter: new RegExp(`lib.view.${name}\\.ts$`) }, () => ({ contents }));
    },
  };
};

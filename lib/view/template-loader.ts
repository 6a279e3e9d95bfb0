import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { compileFunction } from "node:vm";
import nunjucks from "nunjucks";
import { version } from "nunjucks/package.json";
import { readText, writeAtomic } from "../support/files.js";
import { idOf } from "../support/hash.js";
import { packagePath } from "../support/paths.js";

const OPTIONS = { autoescape: true, trimBlocks: true, lstripBlocks: true };

function compile(name: string, source: string): string {
  const env = new nunjucks.Environment([], { ...OPTIONS });
  // The wrapper is given a list, whatever its declared type says.
  const wrapper = (compiled: unknown): string => (compiled as [{ template: string }])[0].template;
  return nunjucks.precompileString(source, { name, env, wrapper });
}

/** Compiling takes as long as all the rest of a small report, so the result is kept beside the bundles. */
function compiled(name: string): string {
  const source = readFileSync(packagePath("templates", name), "utf8");
  const path = packagePath("dist/templates", `${idOf(version, JSON.stringify(OPTIONS), name, source)}.js`);
  let code: string | null = null;
  try {
    code = readText(path);
    if (!code) {
      code = compile(name, source);
      mkdirSync(dirname(path), { recursive: true });
      writeAtomic(path, code);
    }
  } catch {
    // Where the package is read-only, each run compiles.
  }
  return code || compile(name, source);
}

export function createEnvironment(): nunjucks.Environment {
  const getSource = (name: string): nunjucks.LoaderSource => {
    // nunjucks takes a precompiled template in this form, which its types leave out.
    const src = { type: "code", obj: (compileFunction(compiled(name)) as () => unknown)() };
    return { src: src as unknown as string, path: name, noCache: false };
  };
  // nunjucks writes into the options that it is given.
  return new nunjucks.Environment({ getSource }, { ...OPTIONS });
}

// This file compiles a template when it is asked for, as in tests. In a bundle, a plugin of templates/compile.cjs
// replaces it with the templates' code.
import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import { packagePath } from "../support/package-path.js";

const compiled = new Map<string, unknown>();

/** A template, by its path under templates/, in the form that nunjucks runs. */
export function compiledTemplate(name: string): unknown {
  const load = createRequire(packagePath("package.json"));
  const { compileTemplate } = load("./templates/compile.cjs") as { compileTemplate: (name: string) => string };
  if (!compiled.has(name)) compiled.set(name, (compileFunction(compileTemplate(name)) as () => unknown)());
  return compiled.get(name);
}

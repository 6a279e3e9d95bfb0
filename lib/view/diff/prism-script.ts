import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type * as Prism from "prismjs";
import { packagePath } from "../../support/package-path.js";
import { GRAMMARS } from "./languages.js";

/** Prism's own function for ordering grammars after those that they build on. */
type GetLoader = (components: unknown, grammars: readonly string[]) => { getIds: () => string[] };

/** Grammars are read when first needed: bundled, all of them would be parsed on every run. */
const prismLoader = (): NodeJS.Require => createRequire(packagePath("package.json"));

/** Prism in this process, for a snippet. */
export function prismWith(grammar: string): typeof Prism {
  const load = prismLoader();
  const prism = load("prismjs/components/prism-core.js") as typeof Prism;
  if (!(grammar in prism.languages)) (load("prismjs/components/index.js") as (name: string) => void)(grammar);
  return prism;
}

/** Prism with some grammars, for a page to colour its diffs. It runs when `loadPrism` is called. */
export function prismScript(grammars: readonly string[] = Object.keys(GRAMMARS)): string {
  if (grammars.length === 0) return "";
  const load = prismLoader();
  const getLoader = load("prismjs/dependencies.js") as GetLoader;
  const code = ["core", ...getLoader(load("prismjs/components.json"), grammars).getIds()]
    .map((name) => readFileSync(load.resolve(`prismjs/components/prism-${name}.min.js`), "utf8"))
    .join("\n");
  const credit = "/* Prism, Copyright (c) 2012 Lea Verou, MIT License */";
  return `${credit}globalThis.loadPrism=function(){globalThis.Prism={manual:true};${code}\nreturn Prism};\n`;
}

// This file compiles the scripts when one is asked for, as in tests. In a bundle, a plugin of templates/compile.cjs
// replaces it with their code.
import { createRequire } from "node:module";
import { packagePath } from "../support/package-path.js";

type Scripts = Record<"report" | "index" | "live", string>;

let scripts: Scripts | undefined;

function compile(): Scripts {
  const load = createRequire(packagePath("package.json"));
  const { compileScripts } = load("./templates/compile.cjs") as { compileScripts: (esbuild: unknown) => Scripts };
  return compileScripts(load("esbuild"));
}

/** A page's JavaScript, compiled from the TypeScript under templates/. */
export function browserScript(page: keyof Scripts): string {
  return (scripts ??= compile())[page];
}

import js from "@eslint/js";
import globals from "globals";
import ts from "typescript-eslint";

/** A folder of lib/ may import only from the rows below its own, so no feature in the first row imports another. */
const LAYERS = [
  ["report", "live", "review", "reflect", "setup"],
  ["view"],
  ["change"],
  ["intent"],
  ["connections"],
  ["diff", "events"],
  ["agents"],
  ["model"],
  ["git", "vcs", "forge"],
  ["config"],
  ["state"],
  ["support"],
];

const layerRules = LAYERS.flatMap((row, depth) =>
  row.map((folder) => {
    const banned = ["cli", ...LAYERS.slice(0, depth + 1).flat()].filter((other) => other !== folder).join("|");
    const message = `lib/${folder} may import only from the layers below it (docs/internals/architecture.md).`;
    const selector = `ImportExpression[source.value=/^(\\.\\.\\u002F)+(${banned})\\u002F/]`;
    return {
      files: [`lib/${folder}/**`],
      rules: {
        "no-restricted-imports": ["error", { patterns: [{ regex: `^(\\.\\./)+(${banned})/`, message }] }],
        "no-restricted-syntax": ["error", { selector, message }],
      },
    };
  }),
);

export default ts.config(
  { ignores: ["dist", ".ci/tools", "test/fixtures"] },
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ["cli/**/*.ts", "lib/**/*.ts", "templates/**/*.ts"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/consistent-type-imports": "error",
      "@typescript-eslint/no-non-null-assertion": "error",
      eqeqeq: "error",
    },
  },
  { rules: { "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }] } },
  {
    files: ["bin/ccr", "**/*.cjs"],
    languageOptions: { sourceType: "commonjs" },
    rules: { "@typescript-eslint/no-require-imports": "off" },
  },
  { files: ["test/**"], languageOptions: { globals: globals.browser } },
  layerRules,
);

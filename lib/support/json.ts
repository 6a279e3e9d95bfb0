import type * as Jsonc from "jsonc-parser";
import { isNestedTooDeeply, TOO_DEEP } from "./schema.js";

/** "typed" JSON, as people and models write it, may have comments, trailing commas and a Markdown fence. */
export type JsonSyntax = "strict" | "typed";

// eslint-disable-next-line @typescript-eslint/no-require-imports -- most hooks read only strict JSON, and need not load it
const jsonc = (): typeof Jsonc => require("jsonc-parser") as typeof Jsonc;

/** Keeps the opening fence's line, empty, so that line numbers in errors stay right. */
function withoutFence(text: string): string {
  if (!/^\s*```/.test(text)) return text;
  const opened = text.replace(/```\w*/, "").trimEnd();
  return opened.replace(/```$/, "");
}

/**
 * Parses JSON. On an error it returns a `fault`, such as "is not valid JSON (line 3)", and as much of the value as
 * could be read. V8's error message is not used, because it may quote a secret.
 */
export function checkJson(text: string, syntax: JsonSyntax): { value?: unknown; fault?: string } {
  if (isNestedTooDeeply(text)) return { fault: TOO_DEEP };
  try {
    return { value: JSON.parse(text) };
  } catch {
    const isTyped = syntax === "typed";
    const source = isTyped ? withoutFence(text) : text;
    const errors: Jsonc.ParseError[] = [];
    const options = { allowTrailingComma: isTyped, allowEmptyContent: isTyped, disallowComments: !isTyped };
    const value: unknown = jsonc().parse(source, errors, options);
    if (isTyped && errors.length === 0) return { value };
    return { value, fault: `is not valid JSON (line ${source.slice(0, errors[0]?.offset).split("\n").length})` };
  }
}

/**
 * The properties of a typed JSON object in order, a repeated key included. Where `isSection` accepts a key whose value
 * is an object, that object's properties are listed as `key.inner`. Call `checkJson` first, which limits nesting.
 */
export function jsonProperties(text: string, isSection: (key: string) => boolean): [string, unknown][] {
  const propertiesOf = ({ children = [] }: Jsonc.Node, prefix: string): [string, unknown][] =>
    children.flatMap(({ children: [key, value] = [] }): [string, unknown][] => {
      if (!key || !value) return [];
      const name = prefix + String(key.value);
      return value.type === "object" && isSection(name)
        ? propertiesOf(value, `${name}.`)
        : [[name, jsonc().getNodeValue(value)]];
    });
  const root = jsonc().parseTree(withoutFence(text));
  return root?.type === "object" ? propertiesOf(root, "") : [];
}

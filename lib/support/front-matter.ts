import { parse } from "yaml";
import { isRecord, normalizeKey } from "./schema.js";

const FRONT_MATTER = /^\s*---[ \t]*\r?\n((?:[^]*?\n)??)---[ \t]*(?=[\r\n]|$)/;

interface FrontMatter {
  /** The fields, with keys normalized by `normalizeKey`. Null if the YAML is invalid. */
  fields: Record<string, unknown> | null;
  /** The offset just after the closing dashes, or 0 if there is no front matter. */
  length: number;
  body: string;
}

function fieldsOf(yaml: string): FrontMatter["fields"] {
  // People write globs such as **/*.ts unquoted, but YAML reads those as aliases, so they are quoted first.
  const quoted = yaml.replace(/^([ \t]*(?:-|[\w-]+:) +)([*{].*)/gm, (_, start: string, glob: string) =>
    start.concat(JSON.stringify(glob.trimEnd())),
  );
  try {
    const parsed: unknown = parse(quoted, { logLevel: "error" });
    const fields = Object.entries(isRecord(parsed) ? parsed : {});
    return Object.fromEntries(fields.map(([key, value]) => [normalizeKey(key), value]));
  } catch {
    return null;
  }
}

/** Splits a Markdown text into its YAML front matter and its body. */
export function parseFrontMatter(text: string): FrontMatter {
  const [whole = "", yaml = ""] = FRONT_MATTER.exec(text) ?? [];
  return { fields: whole ? fieldsOf(yaml) : {}, length: whole.length, body: text.slice(whole.length).trim() };
}

/** Reads globs from a list or a comma-separated string. A comma inside braces is part of its glob. */
export function parseGlobList(value: unknown): string[] {
  const items: unknown[] = [value].flat();
  return items
    .flatMap((item) => (typeof item === "string" ? item.split(/,(?![^{]*\})/) : []))
    .map((glob) => glob.trim())
    .filter(Boolean);
}

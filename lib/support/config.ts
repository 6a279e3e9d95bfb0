import { parse, type ParseError } from "jsonc-parser";
import * as z from "zod/mini";
import { messageOf, type Warn } from "./errors.js";
import { readUserText } from "./files.js";
import { LEVELS } from "./levels.js";
import { describeIssue, isRecord, looseName } from "./schema.js";

const folded = (value: unknown): unknown => (typeof value === "string" ? value.trim().toLowerCase() : value);
const choice = <const T extends readonly [string, ...string[]]>(values: T): z.ZodMiniType<T[number]> =>
  z.pipe(z.transform(folded), z.enum(values));
const globs = z.pipe(
  z.transform((value: unknown) => (typeof value === "string" ? [value] : value)),
  z.array(z.string().check(z.maxLength(500))),
);

/** git config has only text, and spells a switch in several ways. */
const flag = z.pipe(
  z.transform((value: unknown) => {
    const word = String(folded(value));
    return /^(true|yes|on|1)$/.test(word) ? true : /^(false|no|off|0)$/.test(word) ? false : value;
  }),
  z.boolean(),
);
const model = z.string().check(z.regex(/^\w[\w.:/@[\]-]{0,199}$/));

const SETTINGS = {
  intent: choice(["ask", "insist", "passive"]),
  default_level: choice(LEVELS),
  sensitive: globs,
  not_sensitive: globs,
  share_narrated: flag,
  report_on_stop: flag,
  narrate_on_commit: flag,
  narrate_model_quick: model,
  narrate_model_deep: model,
};

export type Config = { [Key in keyof typeof SETTINGS]: z.output<(typeof SETTINGS)[Key]> };

const DEFAULTS: Config = {
  intent: "ask",
  default_level: "standard",
  sensitive: [],
  not_sensitive: [],
  share_narrated: false,
  report_on_stop: false,
  narrate_on_commit: false,
  narrate_model_quick: "haiku",
  narrate_model_deep: "sonnet",
};

/** A repository's config may come from a stranger, so it cannot set these. */
const USER_ONLY: ReadonlySet<keyof Config> = new Set(["not_sensitive", "share_narrated", "narrate_on_commit"]);

export interface ConfigSource {
  /** For messages. */
  name: string;
  values: readonly (readonly [string, unknown])[];
  trusted: boolean;
}

/** Comments and trailing commas are fine. After a real fault, what can be read still counts: it may exclude secrets. */
export function configFile(path: string, trusted: boolean, warn: Warn): ConfigSource {
  const source = { name: path, values: [], trusted };
  try {
    const text = readUserText(path) ?? "";
    const errors: ParseError[] = [];
    const values: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors[0]) {
      const line = text.slice(0, errors[0].offset).split("\n").length;
      warn(`${path} is not valid JSON (line ${line}), so some of its settings may not apply.`);
    } else if (values !== undefined && !isRecord(values)) warn(`${path} must hold a JSON object, so it is ignored.`);
    return isRecord(values) ? { ...source, values: Object.entries(values) } : source;
  } catch (error) {
    warn(`${messageOf(error)}, so its settings do not apply.`);
    return source;
  }
}

/** Later sources win, but lists add up. A bad setting costs a warning and leaves the others alone. */
export function mergeConfig(sources: readonly ConfigSource[], warn: Warn): Config {
  const keys = Object.keys(SETTINGS) as (keyof Config)[];
  const config: Record<string, unknown> = { ...DEFAULTS };
  for (const { name, values, trusted } of sources) {
    for (const [written, value] of values) {
      if (written === "$schema" || value === null) continue;
      const key = keys.find((known) => looseName(known) === looseName(written));
      if (!key) {
        warn(`${name}: "${written}" is not a setting. The settings are ${keys.join(", ")}.`);
      } else if (!trusted && USER_ONLY.has(key)) {
        warn(`${name}: "${key}" is ignored, since it counts only from your own config or git config.`);
      } else {
        const parsed = SETTINGS[key].safeParse(value);
        const current = config[key];
        if (!parsed.success) warn(`${name}: "${key}" is ignored: ${describeIssue(parsed.error, "it")}.`);
        else config[key] = Array.isArray(current) ? current.concat(parsed.data) : parsed.data;
      }
    }
  }
  return config as Config;
}

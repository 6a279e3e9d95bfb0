import { closest, distance } from "fastest-levenshtein";
import { messageOf, type Warn } from "../support/errors.js";
import { readUserText } from "../support/files.js";
import { checkJson, jsonProperties } from "../support/json.js";
import { describeIssue, isRecord, normalizeKey } from "../support/schema.js";
import { truncate } from "../support/text.js";
import type { Setting, Settings, ValuesOf } from "./setting-types.js";
import { FORGE, GENERAL, REFLECT, REVIEW } from "./settings.js";

/** In a file, each is an object of its own. In git config it is a subsection: `ccr.review.quotaDebt`. */
export const SECTIONS = { review: REVIEW, forge: FORGE, reflect: REFLECT };

export type Config = ValuesOf<typeof GENERAL> & { [Name in keyof typeof SECTIONS]: ValuesOf<(typeof SECTIONS)[Name]> };

export interface ConfigSource {
  /** For messages. */
  name: string;
  /** A section's keys are written `section.key`. */
  values: readonly (readonly [string, unknown])[];
  trusted: boolean;
}

function isSection(name: string): boolean {
  return Object.hasOwn(SECTIONS, normalizeKey(name));
}

/** A section's keys become `section.key`. */
export function flatten(values: Record<string, unknown>): [string, unknown][] {
  return Object.entries(values).flatMap(([name, value]): [string, unknown][] =>
    isSection(name) && isRecord(value)
      ? Object.entries(value).map(([key, inner]) => [`${name}.${key}`, inner])
      : [[name, value]],
  );
}

/**
 * Comments and trailing commas are fine. After a real fault, what can be read still counts: it may exclude secrets.
 * With `section`, the text holds that section's keys alone.
 */
export function configText(name: string, text: string, trusted: boolean, warn: Warn, section?: string): ConfigSource {
  const { value: values, fault } = checkJson(text, "typed");
  if (fault) warn(`${name} ${fault}, so some of its settings may not apply.`);
  else if (values !== undefined && !isRecord(values)) warn(`${name} must hold a JSON object, so it is ignored.`);
  // A merge can leave a key twice, and both lists of globs must count.
  const properties = isRecord(values) ? jsonProperties(text, (key) => !section && isSection(key)) : [];
  return { name, trusted, values: properties.map(([key, value]) => [section ? `${section}.${key}` : key, value]) };
}

export function configFile(path: string, trusted: boolean, warn: Warn, section?: string): ConfigSource {
  try {
    const text = readUserText(path);
    if (text !== null) return configText(path, text, trusted, warn, section);
  } catch (error) {
    warn(`${messageOf(error)}, so the settings in ${path} do not apply.`);
  }
  return { name: path, values: [], trusted };
}

/** Where a setting's value goes. */
interface Slot {
  name: string;
  key: string;
  setting: Setting<unknown>;
  values: Record<string, unknown>;
}

function unknownKey(written: string, slots: ReadonlyMap<string, Slot>): string {
  if (isSection(written)) return `"${written}" is ignored: it must be an object.`;
  const loose = normalizeKey(truncate(written, 100));
  const inSection = [...slots.keys()].find((name) => name.split(".").at(-1) === loose.split(".").at(-1));
  const nearest = closest(loose, [...slots.keys(), ...Object.keys(SECTIONS)]);
  const meant = inSection ?? (distance(loose, nearest) <= Math.max(2, loose.length / 4) ? nearest : null);
  const advice = meant ? `Did you mean "${slots.get(meant)?.name ?? meant}"?` : "docs/reference/config.md lists them.";
  return `"${truncate(written, 100)}" is not a setting. ${advice}`;
}

function applyValue({ name, key, setting, values }: Slot, value: unknown, warn: Warn): void {
  const current = values[key];
  // One bad item does not cost a list its other items, which may exclude secrets.
  const items = Array.isArray(current) && Array.isArray(value) ? (value as unknown[]) : [value];
  const results = items.map((item) => setting.schema.safeParse(item));
  const accepted = results.flatMap((result) => (result.success ? [result.data] : []));
  const error = results.find((result) => !result.success)?.error;
  if (error && items === value) warn(`an item of "${name}" is ignored: each must be a text of at most 500 characters.`);
  else if (error) warn(`"${name}" is ignored: ${describeIssue(error, "it")}.`);
  if (Array.isArray(current)) values[key] = current.concat(accepted.flat());
  else if (!error) values[key] = accepted[0];
}

/** Later sources win, but lists add up. A bad setting costs a warning and leaves the others alone. */
export function mergeConfig(sources: readonly ConfigSource[], warn: Warn): Config {
  const slots = new Map<string, Slot>();
  const defaults = (table: Settings, prefix: string): Record<string, unknown> => {
    const values: Record<string, unknown> = {};
    for (const [key, setting] of Object.entries(table)) {
      values[key] = setting.fallback;
      slots.set(normalizeKey(prefix + key), { name: prefix + key, key, setting, values });
    }
    return values;
  };
  const config = defaults(GENERAL, "");
  for (const [name, table] of Object.entries(SECTIONS)) config[name] = defaults(table, `${name}.`);

  for (const { name, values, trusted } of sources) {
    for (const [written, value] of values) {
      if (written.endsWith("$schema") || value === null) continue;
      const slot = slots.get(normalizeKey(written));
      if (!slot) warn(`${name}: ${unknownKey(written, slots)}`);
      else if (!trusted && slot.setting.userOnly) {
        warn(`${name}: "${slot.name}" is ignored, since it counts only from your own config or git config.`);
      } else applyValue(slot, value, (message) => warn(`${name}: ${message}`));
    }
  }
  return config as Config;
}

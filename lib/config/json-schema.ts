import * as z from "zod/mini";
import { SECTIONS } from "./config.js";
import type { Setting, Settings } from "./setting-types.js";
import { GENERAL } from "./settings.js";

const USER_ONLY = "Counts only from your own config or git config.";

function propertyOf({ schema, fallback, about, userOnly }: Setting<unknown>): object {
  const property = z.toJSONSchema(schema, { target: "draft-7" });
  delete property.$schema;
  return { description: userOnly ? `${about}. ${USER_ONLY}` : about, ...property, default: fallback ?? undefined };
}

function objectOf(table: Settings, more: object = {}): object {
  const properties = Object.entries(table).map(([key, setting]) => [key, propertyOf(setting)] as const);
  return { type: "object", properties: { ...Object.fromEntries(properties), ...more }, additionalProperties: false };
}

/** For editors. It gives each setting in its usual spelling, though ccr reads others too. */
export function configSchema(): object {
  const sections = Object.entries(SECTIONS).map(([name, table]) => [name, objectOf(table)] as const);
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "ccr's config",
    ...objectOf(GENERAL, { ...Object.fromEntries(sections), $schema: { type: "string" } }),
  };
}

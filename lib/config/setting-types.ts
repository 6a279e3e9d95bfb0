import * as z from "zod/mini";

export interface Setting<T> {
  schema: z.ZodMiniType<T>;
  fallback: T;
  /** One line, for the JSON Schema. */
  about: string;
  /** It spends tokens unasked, runs a command, shares data or weakens an exclusion, so no repository may set it. */
  userOnly: boolean;
}

export type Settings = Record<string, Setting<unknown>>;
export type ValuesOf<Table extends Settings> = { [Key in keyof Table]: Table[Key]["fallback"] };

export function setting<T>(schema: z.ZodMiniType<T>, fallback: NoInfer<T>, about: string): Setting<T> {
  return { schema, fallback, about, userOnly: false };
}

export function userSetting<T>(schema: z.ZodMiniType<T>, fallback: NoInfer<T>, about: string): Setting<T> {
  return { schema, fallback, about, userOnly: true };
}

const folded = (value: unknown): unknown => (typeof value === "string" ? value.trim().toLowerCase() : value);

export function choice<const T extends readonly [string, ...string[]]>(values: T): z.ZodMiniType<T[number]> {
  return z.pipe(z.transform(folded), z.enum(values));
}

/** One text stands for a list of one. Lists from several sources add up. */
export const texts = z.pipe(
  z.transform((value: unknown) => (typeof value === "string" ? [value] : value)),
  z.array(z.string().check(z.maxLength(500))),
);

/** git config has only text, and spells a switch in several ways. */
export const flag = z.pipe(
  z.transform((value: unknown) => {
    const word = typeof value === "object" ? "" : String(folded(value));
    return /^(true|yes|on|1)$/.test(word) ? true : /^(false|no|off|0)$/.test(word) ? false : value;
  }),
  z.boolean(),
);

export function numeric(schema: z.ZodMiniType<number>): z.ZodMiniType<number> {
  return z.pipe(
    z.transform((value: unknown) => (typeof value === "string" && value.trim() !== "" ? Number(value) : value)),
    schema,
  );
}

export const wholeNumber = numeric(z.int().check(z.gte(0)));

export const model = z.string().check(z.regex(/^\w[\w.:/@[\]-]{0,199}$/));

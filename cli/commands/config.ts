import { flatten } from "../../lib/config/config.js";
import { configSchema } from "../../lib/config/json-schema.js";
import { projectAt } from "../../lib/git/project.js";
import { printableJson } from "../../lib/support/text.js";
import type { Context } from "../context.js";

export async function config(options: { schema?: boolean }, context: Context): Promise<void> {
  if (options.schema) {
    const schema = configSchema();
    return context.print(schema, () => [printableJson(schema, 2)]);
  }
  const values = projectAt(context).config;
  await context.print(values, () =>
    flatten(values).map(([name, value]) => `${name} = ${printableJson(value ?? null)}`),
  );
}

import type { Action, JsonSchema, StandardSchema } from '../port/types.js';
import type { JsonObject } from '../util/json.js';

const exported = new WeakMap<object, JsonObject>();

/** ArkType's schemas are functions, so this goes by the field alone. */
export const isStandard = (schema: JsonSchema | StandardSchema): schema is StandardSchema =>
  schema['~standard'] !== undefined;

/** The JSON Schema of an action's input, as a copy. Throws when there is a validator that cannot give one. */
export function inputSchema({ input, jsonSchema }: Action): JsonObject {
  const source = input && !isStandard(input) ? input : (jsonSchema ?? input);
  if (!source) return { type: 'object', properties: {} };
  if (!isStandard(source)) return copyOf(source);
  if (!exported.has(source)) {
    const { jsonSchema: exporter } = source['~standard'];
    if (!exporter) throw new Error('its validator cannot export one');
    exported.set(source, copyOf(exporter.input({ target: 'draft-2020-12' })));
  }
  return exported.get(source)!;
}

/** Plain schemas are read anew each time: a host may keep an `enum` up to date in place. */
const copyOf = (schema: object): JsonObject => JSON.parse(JSON.stringify({ ...schema, $schema: undefined }));

// Schemas come from OpenAPI 3.0, from older drafts of JSON Schema, and from languages with other regular expressions.
import { isObject } from './json.js';

export type SchemaObject = Record<string, unknown>;

const NAMED_SCHEMAS = /^(properties|patternProperties|dependentSchemas|dependencies|\$defs|definitions)$/;
const SCHEMAS =
  /^(items|prefixItems|(additional|unevaluated)(Items|Properties)|propertyNames|contains|(any|one|all)Of|not|if|then|else)$/;

/** A copy of `schema` in which `change` has replaced each schema directly below it. */
export function mapSubschemas(schema: SchemaObject, change: (part: SchemaObject) => SchemaObject): SchemaObject {
  const each = (part: unknown): unknown =>
    Array.isArray(part) ? part.map(each) : isObject(part) ? change(part) : part;
  return Object.fromEntries(
    Object.entries(schema).map(([keyword, value]) => {
      if (!NAMED_SCHEMAS.test(keyword) || !isObject(value))
        return [keyword, SCHEMAS.test(keyword) ? each(value) : value];
      return [keyword, Object.fromEntries(Object.entries(value).map(([name, part]) => [name, each(part)]))];
    }),
  );
}

/** One level of a schema, with the keywords of OpenAPI 3.0 and of older drafts as JSON Schema 2020-12 writes them. */
export function modernKeywords({ nullable, ...schema }: SchemaObject): SchemaObject {
  for (const [exclusive, limit] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (typeof schema[exclusive] !== 'boolean') continue;
    if (schema[exclusive] && limit in schema) {
      schema[exclusive] = schema[limit];
      delete schema[limit];
    } else delete schema[exclusive];
  }
  if (!Array.isArray(schema.required)) delete schema.required;
  if (nullable !== true) return schema;
  const { description, ...rest } = schema;
  return { ...(description !== undefined && { description }), anyOf: [rest, { type: 'null' }] };
}

import type { Action, StandardSchema } from '../port/types.js';
import type { Correction } from './call-events.js';
import { fitText } from '../util/fit.js';
import { isObject, parseJson, type Json, type JsonObject } from '../util/json.js';
import { pathText } from '../util/json-path.js';
import type * as JsonSchema from './json-schema.js';
import type { Issue } from './parse-call.js';
import { inputSchema, isStandard } from '../targets/schema.js';

export type Validated = { value: unknown; issues?: undefined } | { issues: Issue[] };

const ISSUES_SHOWN = 10;

/** Checks `input` against the action's schema. Rejects only when the schema itself cannot be used. */
export async function validate(action: Action, input: Json, corrections: Correction[]): Promise<Validated> {
  if (!action.input && !action.jsonSchema) return { value: input };
  const schema = inputSchema(action);
  const value = decodeFields(input, schema, corrections);
  const standard = action.input && isStandard(action.input) ? action.input : undefined;
  const result = await (standard ? byStandard(standard, value) : byJsonSchema(schema, value));
  if (!result.issues) return result;
  const issues = result.issues.slice(0, ISSUES_SHOWN);
  return { issues: issues.map(({ path, message }) => ({ path: fitText(path, 200), message: fitText(message, 500) })) };
}

/**
 * Some models and servers write a value as a string that holds its JSON. It is decoded only where the schema wants
 * that one type, and a number only if it reads back the same.
 */
function decodeFields(input: Json, schema: unknown, corrections: Correction[]): Json {
  if (!isObject(schema)) return input;
  const { type, items, properties } = schema;
  if (typeof input === 'string' && /^(object|array|number|integer|boolean)$/.test(String(type))) {
    const decoded = parseJson(input);
    const kind = Array.isArray(decoded) ? 'array' : decoded === null ? 'null' : typeof decoded;
    if (kind !== (type === 'integer' ? 'number' : type) || (kind === 'number' && String(decoded) !== input))
      return input;
    corrections.push('field-as-string');
    return decodeFields(decoded!, schema, corrections);
  }
  if (Array.isArray(input))
    return schema.prefixItems ? input : input.map((item) => decodeFields(item, items, corrections));
  if (!isObject(input) || !isObject(properties)) return input;
  return Object.fromEntries(
    Object.entries(input).map(([key, value]) => [key, decodeFields(value, properties[key], corrections)]),
  );
}

async function byStandard(schema: StandardSchema, input: Json): Promise<Validated> {
  const result = await schema['~standard'].validate(input);
  if (!result.issues) return { value: result.value };
  return {
    issues: result.issues.map(({ path = [], message }) => ({
      path: pathText(path.map((part) => (typeof part === 'object' ? part.key : part))),
      message,
    })),
  };
}

/** Even an import that has loaded takes a task, which a bulk call would spend on each row. */
let schemaErrors: typeof JsonSchema.schemaErrors | undefined;

async function byJsonSchema(schema: JsonObject, input: Json): Promise<Validated> {
  schemaErrors ??= (await import('./json-schema.js')).schemaErrors;
  const errors = schemaErrors(schema, input);
  if (!errors.length) return { value: input };
  // The validator also reports each parent of a wrong value, which tells the model nothing.
  const causes = errors.filter(({ keyword }) => !/^(properties|items|prefixItems|allOf|if|\$ref|false)$/.test(keyword));
  return {
    issues: (causes.length ? causes : errors).map(({ instanceLocation, error }) => ({
      path: pathText(instanceLocation.split('/').slice(1).map(decodeURI)),
      message: error,
    })),
  };
}

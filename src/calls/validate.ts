import type { Action, StandardSchema } from '../port/types.js';
import type { Correction } from './call-events.js';
import { fitText } from '../util/fit.js';
import { isObject, parseJson, type Json, type JsonObject } from '../util/json.js';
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

/** Some models encode a nested value twice. It is decoded only where the schema wants an object or an array. */
function decodeFields(input: Json, { properties }: JsonObject, corrections: Correction[]): Json {
  if (!isObject(input) || !isObject(properties)) return input;
  const fields = Object.entries(input).map(([key, value]) => {
    const wanted = (properties[key] as JsonObject | undefined)?.type;
    if (typeof value !== 'string' || (wanted !== 'object' && wanted !== 'array')) return [key, value];
    const decoded = parseJson(value);
    if (typeof decoded !== 'object') return [key, value];
    corrections.push('field-as-string');
    return [key, decoded];
  });
  return Object.fromEntries(fields);
}

const pathOf = (keys: PropertyKey[]): string =>
  keys.map(String).reduce((path, key) => (/^\d+$/.test(key) ? `${path}[${key}]` : `${path}.${key}`), '$');

async function byStandard(schema: StandardSchema, input: Json): Promise<Validated> {
  const result = await schema['~standard'].validate(input);
  if (!result.issues) return { value: result.value };
  return {
    issues: result.issues.map(({ path = [], message }) => ({
      path: pathOf(path.map((part) => (typeof part === 'object' ? part.key : part))),
      message,
    })),
  };
}

async function byJsonSchema(schema: JsonObject, input: Json): Promise<Validated> {
  const { Validator } = await import('./json-schema.js');
  const { valid, errors } = new Validator(schema, '2020-12', false).validate(input);
  if (valid) return { value: input };
  // The validator also reports each parent of a wrong value, which tells the model nothing.
  const causes = errors.filter(({ keyword }) => !/^(properties|items|prefixItems|allOf|\$ref|false)$/.test(keyword));
  return {
    issues: (causes.length ? causes : errors).map(({ instanceLocation, error }) => ({
      path: pathOf(instanceLocation.split('/').slice(1).map(decodeURI)),
      message: error,
    })),
  };
}

import type { JsonSchema, StandardSchema } from '../port/types.js';

/** Values by field name. */
export type Values = Record<string, unknown>;

/** What is wrong with each field, by name. */
export type FieldErrors = Record<string, string>;

export type Schema = JsonSchema | StandardSchema;

/** `name` may be a path, such as `address.city`. */
export const valueAt = (record: unknown, name: string): unknown =>
  (record as Values | undefined)?.[name] ??
  name.split('.').reduce((value, key) => (value as Values | undefined)?.[key], record);

export const pick = (record: unknown, names: string[]): Values =>
  Object.fromEntries(names.map((name) => [name, valueAt(record, name)]));

/** A server may answer an empty text with null, and a typed number with a number. */
const textOf = (value: unknown): string =>
  value && typeof value === 'object' ? JSON.stringify(value) : `${value ?? ''}`;

/** The names in `values` for which `record` has another value. */
export const differingFields = (values: Values, record: unknown): string[] =>
  Object.keys(values).filter((name) => textOf(values[name]) !== textOf(valueAt(record, name)));

/** Whether a stored record has `values`. A field that it never gives back, such as a password, proves nothing. */
export function hasValues(record: unknown, values: Values): boolean {
  const names = Object.keys(values).filter((name) => valueAt(record, name) !== undefined);
  return names.length > 0 && !differingFields(values, record).some((name) => names.includes(name));
}

/** A date picker's value for a text such as `2030-01-31`, which `Date` alone would read as UTC. */
export const toDate = (value: unknown): unknown =>
  typeof value === 'string' && value ? new Date(value.length === 10 ? `${value}T00:00` : value) : value;

/** What people call a record. */
export const recordTitle = ({ name, title, label, username, id }: Values): string =>
  `${name ?? title ?? label ?? username ?? id ?? ''}`;

/** The JSON Schema of each field, and the names of those that are required. */
export function shapeOf(schema: Schema = {}): { properties?: Record<string, JsonSchema>; required?: string[] } {
  try {
    return schema['~standard']?.jsonSchema!.input({ target: 'draft-2020-12' }) ?? (schema as object);
  } catch {
    // Not every validator can export one. It can still check a form that has fields of its own.
    return {};
  }
}

export const objectSchema = (properties: object, required?: string[]): JsonSchema => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});

/** Checks `values` against a Standard Schema. JSON Schema is checked by the panel, before an action runs. */
export async function parse(schema: Schema | undefined, values: Values): Promise<[Values, FieldErrors]> {
  const result = await schema?.['~standard']?.validate(values);
  const errors: FieldErrors = {};
  for (const { path = [], message } of result?.issues ?? []) {
    errors[path.map((part) => (typeof part === 'object' ? part.key : part)).join('.')] ??= message;
  }
  return [(result as { value?: Values } | undefined)?.value ?? values, errors];
}

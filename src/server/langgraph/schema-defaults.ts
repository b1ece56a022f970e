// The defaults that a page's validator fills in, as its JSON Schema shows them.
import { isObject, type Json } from '../../util/json.js';

/** Fills in the defaults of fields, at any depth of objects and arrays. */
export function withDefaults(value: Json, schema: Json | undefined): Json {
  if (!isObject(schema)) return value;
  if (Array.isArray(value)) return value.map((item) => withDefaults(item, schema.items));
  if (!isObject(value) || !isObject(schema.properties)) return value;
  const filled = Object.entries(schema.properties).flatMap(([name, field]): [string, Json][] => {
    if (Object.hasOwn(value, name)) return [[name, withDefaults(value[name]!, field)]];
    return isObject(field) && field.default !== undefined ? [[name, field.default]] : [];
  });
  return { ...value, ...Object.fromEntries(filled) };
}

/** Whether there is a default that `withDefaults` does not reach, such as one inside a union. */
export function hasOtherDefaults(schema: Json | undefined): boolean {
  if (!isObject(schema)) return false;
  const { properties, items, default: _, ...others } = schema;
  const inner = [items, ...Object.values(isObject(properties) ? properties : {})];
  return JSON.stringify(others).includes('"default":') || inner.some(hasOtherDefaults);
}

import { isObject } from './json.js';

/** By field, what people call each of its values. */
export type ChoiceLabels = Record<string, Record<string, string>>;

function titledValues(schema: unknown): [unknown, string][] {
  if (!isObject(schema)) return [];
  if ('const' in schema && typeof schema.title === 'string') return [[schema.const, schema.title]];
  return [schema.oneOf, schema.anyOf, schema.items].flat().flatMap(titledValues);
}

/** The labels in a JSON Schema's `properties`, which it writes as `oneOf: [{const, title}]`. */
export const choiceLabelsIn = (properties: unknown): ChoiceLabels =>
  Object.fromEntries(
    Object.entries(properties ?? {}).flatMap(([name, schema]) => {
      const titled = titledValues(schema);
      return titled.length ? [[name, Object.fromEntries(titled)]] : [];
    }),
  );

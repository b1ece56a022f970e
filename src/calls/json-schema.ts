// A chunk of its own: a page whose schemas are all zod never loads it.
import { format, Validator, type OutputUnit } from '@cfworker/json-schema';
import { isObject, type Json, type JsonObject } from '../util/json.js';
import { mapSubschemas, modernKeywords, type SchemaObject } from '../util/schema-dialects.js';
import { unicodePattern } from './unicode-pattern.js';

/** The validator compares each pair of items for `uniqueItems`, so it is left only lists up to this length. */
const SHORT_LIST = 100;

// The validator's own `url` takes exponential time, and refuses intranet hosts. Its table of formats is shared with
// any other user of the package, so ours has another name.
Object.assign(format, {
  URL: (text: string) => /^(https?|ftp):\/\/[^\s/?#]{1,1000}([/?#]\S*)?$/i.test(text) && URL.canParse(text),
});

/** The long lists in `input` that hold an item twice. */
function longListsWithRepeats(input: Json): Json[] {
  const found: Json[] = [];
  const ids = new Map<string, number>();
  /** Equal values get the same number. */
  function idOf(value: Json): number {
    let key: string;
    if (Array.isArray(value)) {
      const items = value.map(idOf);
      key = `[${items.join()}`;
      if (items.length > SHORT_LIST && !ids.has(key) && new Set(items).size < items.length) found.push(value);
    } else if (isObject(value)) {
      key = `{${Object.entries(value)
        .map(([name, field]) => `${idOf(name)}:${idOf(field)}`)
        .sort()
        .join()}`;
    } else key = JSON.stringify(value);
    if (!ids.has(key)) ids.set(key, ids.size);
    return ids.get(key)!;
  }
  idOf(input);
  return found;
}

/** What is wrong with `input`, by the schema as its author meant it. Throws if the schema cannot be used. */
export function schemaErrors(root: JsonObject, input: Json): OutputUnit[] {
  let repeating: Json[] | undefined;

  function prepare(given: SchemaObject): SchemaObject {
    const schema = mapSubschemas(given, prepare);
    if (typeof schema.pattern === 'string') schema.pattern = unicodePattern(schema.pattern);
    if (isObject(schema.patternProperties)) {
      const entries = Object.entries(schema.patternProperties);
      schema.patternProperties = Object.fromEntries(entries.map(([pattern, part]) => [unicodePattern(pattern), part]));
    }
    if (schema.format === 'url') schema.format = 'URL';
    // The validator would report each labelled choice by itself, as if it were the only one.
    for (const keyword of ['oneOf', 'anyOf']) {
      const parts = listOf(schema[keyword]);
      const isChoice = (part: unknown): boolean =>
        isObject(part) &&
        'const' in part &&
        Object.keys(part).every((key) => /^(const|type|title|description)$/.test(key));
      if (schema.enum || !parts.length || !parts.every(isChoice)) continue;
      schema.enum = parts.map((part) => (part as JsonObject).const);
      delete schema[keyword];
    }
    // Draft 3 and most form libraries mark a required field on the field itself.
    const marked = Object.entries(given.properties ?? {}).filter(([, part]) => part?.required === true);
    if (marked.length) schema.required = [...listOf(schema.required), ...marked.map(([name]) => name)];
    if (schema.uniqueItems) {
      const long = { not: { enum: (repeating ??= longListsWithRepeats(input)) } };
      schema.allOf = [
        ...listOf(schema.allOf),
        { if: { maxItems: SHORT_LIST }, then: { uniqueItems: true }, else: long },
      ];
      delete schema.uniqueItems;
    }
    return modernKeywords(schema);
  }

  const { errors } = new Validator(prepare(root), '2020-12', false).validate(input);
  return errors.map((error) =>
    /\/allOf\/\d+\/else\/not$/.test(error.keywordLocation) && repeating?.length
      ? { ...error, error: 'Duplicate items.' }
      : error,
  );
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

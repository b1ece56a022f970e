// The fields of a form, from the JSON Schema of its answer, and the answer from what was entered in them.
import { isObject, parseJson, type Json, type JsonObject } from '../../util/json.js';

export interface QuestionField {
  /** Absent where the whole answer is this one value. */
  name?: string;
  /** `json` is for whatever has no control of its own, such as a nested object. */
  kind: 'choice' | 'choices' | 'text' | 'date' | 'number' | 'integer' | 'boolean' | 'json';
  title?: string;
  description?: string;
  required: boolean;
  initial?: Json;
  options: { value: Json; label: string }[];
}

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
const listOf = (value: unknown): Json[] => (Array.isArray(value) ? value : []);

/** Pydantic and zod write an enum as a `$ref`, and an optional field as "any of this and null". */
function resolve(given: unknown, root: JsonObject, depth = 0): JsonObject {
  const { $ref, ...schema } = (isObject(given) ? given : {}) as JsonObject;
  const branches = listOf(schema.anyOf ?? schema.oneOf ?? schema.allOf).filter((one) => Object(one).type !== 'null');
  const path = textOf($ref)?.split('/').slice(1);
  const inner = path?.reduce<unknown>((part, key) => Object(part)[key], root) ?? (branches.length === 1 && branches[0]);
  return inner && depth < 5 ? { ...resolve(inner, root, depth + 1), ...schema } : schema;
}

function optionsOf(schema: JsonObject): QuestionField['options'] {
  const named = listOf(schema.oneOf ?? schema.anyOf).map((one) => Object(one) as JsonObject);
  return [...listOf(schema.enum).map((value): JsonObject => ({ const: value })), ...named].flatMap(
    ({ const: value = null, title }) =>
      value === null ? [] : { value, label: textOf(title) ?? textOf(value) ?? JSON.stringify(value) },
  );
}

function fieldOf(schema: JsonObject, root: JsonObject): Omit<QuestionField, 'name' | 'required'> {
  const type = [schema.type].flat().find((name) => name !== 'null');
  const options = optionsOf(type === 'array' ? resolve(schema.items, root) : schema);
  let kind: QuestionField['kind'] = type === 'number' || type === 'integer' || type === 'boolean' ? type : 'json';
  if (type === 'string') kind = schema.format === 'date' ? 'date' : 'text';
  if (options.length) kind = type === 'array' ? 'choices' : 'choice';
  return {
    kind,
    options,
    title: textOf(schema.title),
    description: textOf(schema.description),
    initial: schema.default,
  };
}

export function fieldsOf(root: JsonObject): QuestionField[] {
  const schema = resolve(root, root);
  if (!isObject(schema.properties)) return [{ ...fieldOf(schema, root), required: true }];
  return Object.entries(schema.properties).map(([name, property]) => ({
    ...fieldOf(resolve(property, root), root),
    name,
    required: listOf(schema.required).includes(name),
  }));
}

function valueOf({ kind, options, required }: QuestionField, entered: string[]): Json | undefined {
  const chosen = entered.map((index) => options[Number(index)]?.value ?? null);
  const text = entered[0]?.trim();
  if (kind === 'boolean') return entered.length > 0;
  if (kind === 'choices') return chosen.length || required ? chosen : undefined;
  if (!text) return;
  if (kind === 'choice') return chosen[0];
  if (kind === 'number' || kind === 'integer') return Number(text);
  return kind === 'json' ? (parseJson(text) ?? text) : text;
}

/** Each control is named by its field's index, and an option's value is its index. Empty fields are left out. */
export function answerOf(fields: QuestionField[], data: FormData): Json {
  const values = fields.map((field, index) => valueOf(field, data.getAll(`${index}`) as string[]));
  if (fields.length === 1 && fields[0]!.name === undefined) return values[0] ?? '';
  return Object.fromEntries(
    fields.flatMap(({ name }, index) => (values[index] === undefined ? [] : [[name, values[index]]])),
  );
}

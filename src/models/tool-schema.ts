import { isObject } from '../util/json.js';
import { mapSubschemas, modernKeywords } from '../util/schema-dialects.js';
import { grammarPattern } from './grammar-pattern.js';
import { objectsIn, type WireObject } from './wire-object.js';

const DROPPED = /^(\$|definitions$)/;
/** References can multiply a small schema without end. */
const MAX_INLINED = 500;
const LONGEST_CHOICE = 600;
const TYPES = ['string', 'number', 'boolean', 'object', 'array', 'null'];

/** The type that a schema with none must mean, by a keyword that only this type has. */
const TYPE_HINTS = {
  object: /^(properties|additionalProperties)$/,
  array: /^(items|prefixItems|m(in|ax)Items)$/,
  string: /^(pattern|format|m(in|ax)Length)$/,
  number: /^(exclusiveM|m)(in|ax)imum$/,
};

/**
 * A tool's schema in the form that every provider takes. It may say less than the original, never more: input is still
 * validated against the original.
 */
export function portableSchema(root: WireObject): WireObject {
  let inlined = 0;

  function convert(node: WireObject, open: unknown[]): WireObject {
    const { $ref, ...own } = node;
    if (typeof $ref === 'string') {
      const target = resolve(root, $ref);
      const endless = open.includes(target) || ++inlined > MAX_INLINED;
      return convert({ ...(endless ? { type: target.type } : target), ...own }, [...open, target]);
    }
    const kept = Object.fromEntries(Object.entries(own).filter(([keyword]) => !DROPPED.test(keyword)));
    return mend(mapSubschemas(modernKeywords(kept), (part) => convert(part, open)));
  }

  return finish(flatten(convert(root, [root])));
}

/**
 * What can be done only once parts have been merged. Moonshot refuses a required field that is not a property. Ollama
 * shows the model nothing of a choice, so each one is also put into words.
 */
function finish(given: WireObject): WireObject {
  const schema = mapSubschemas(given, finish);
  if (Array.isArray(schema.required)) {
    schema.required = schema.required.filter((name) => Object.hasOwn(schema.properties ?? {}, name));
  }
  if (!Array.isArray(given.anyOf)) return schema;
  const branches = objectsIn(given.anyOf).map((branch) => JSON.stringify(branch).replace(/^{"type":"(\w+)"}$/, '$1'));
  const choice = `One of: ${branches.join(' | ')}`.slice(0, LONGEST_CHOICE);
  return { ...schema, description: [schema.description, choice].filter(Boolean).join(' ') };
}

function resolve(root: WireObject, reference: string): WireObject {
  const [base, ...path] = reference.split('/');
  const target = path.reduce<unknown>(
    (node, key) => (node as WireObject | undefined)?.[key.replaceAll('~1', '/').replaceAll('~0', '~')],
    base === '#' ? root : undefined,
  );
  return isObject(target) ? target : {};
}

const typeOf = (value: unknown): string => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

const valuesOf = (type: unknown, values: unknown): unknown[] | undefined =>
  Array.isArray(values)
    ? values.filter((value) => typeOf(value) === (type === 'integer' ? 'number' : type))
    : undefined;

/** A choice between listed values of one type is an `enum`. Any other choice stays one. */
function choiceOf(branches: WireObject[], description: unknown): WireObject {
  const isList = branches.every(({ type, enum: values }) => Array.isArray(values) && type === branches[0]!.type);
  if (!isList || !branches.length) return { description, anyOf: branches };
  const meanings = branches.flatMap(({ enum: values, title, description = title }) =>
    description ? `${JSON.stringify(values).slice(1, -1)}: ${String(description)}` : [],
  );
  return {
    type: branches[0]!.type,
    enum: branches.flatMap((branch) => branch.enum),
    description: [description, meanings.join('; ')].filter(Boolean).join(' ') || undefined,
  };
}

/** Mends one level, whose parts are already portable. */
function mend({ const: only, oneOf, allOf, ...schema }: WireObject): WireObject {
  // Ollama drops `const`, `oneOf` and `allOf`.
  if (only !== undefined) schema.enum = [only];
  if (oneOf) schema.anyOf ??= oneOf;
  if (Array.isArray(allOf)) return mend(merge([...objectsIn(allOf), schema], true));
  // Moonshot and Gemini take one type for each schema.
  if (Array.isArray(schema.type) && !schema.anyOf) {
    const { type: types, enum: values, description, ...rest } = schema;
    const branches = types.map((type) =>
      type === 'null' ? { type } : mend({ ...rest, type, enum: valuesOf(type, values) }),
    );
    return branches.length === 1 ? { ...branches[0], description } : { description, anyOf: branches };
  }
  // Moonshot refuses `type` beside `anyOf`, and a schema that has neither.
  if (Array.isArray(schema.anyOf)) {
    const { anyOf, description, ...shared } = schema;
    if (!shared.type && !shared.properties) return { ...shared, ...choiceOf(objectsIn(anyOf), description) };
    return choiceOf(
      objectsIn(anyOf).map((branch) => mend(merge([shared, branch], true))),
      description,
    );
  }
  if (!schema.type && Array.isArray(schema.enum)) {
    const { enum: values, ...rest } = schema;
    const branches = [...new Set(values.map(typeOf))].map((type) => ({
      type,
      enum: valuesOf(type, values),
    }));
    if (branches.length > 1) return { ...rest, anyOf: branches.map(mend) };
    schema.type = branches[0]?.type;
  }
  schema.type ??= Object.entries(TYPE_HINTS).find(([, hint]) => Object.keys(schema).some((key) => hint.test(key)))?.[0];
  if (typeof schema.pattern === 'string') {
    const { pattern, description } = schema;
    schema.pattern = grammarPattern(pattern);
    if (!schema.pattern) schema.description = [description, `Must match /${pattern}/.`].filter(Boolean).join(' ');
  }
  if (isObject(schema.properties)) {
    const allowed = Object.entries(schema.properties).filter(([, part]) => part !== false);
    schema.properties = Object.fromEntries(allowed.map(([name, part]) => [name, withType(part)]));
  }
  const types = [schema.type].flat();
  if (types.includes('array')) {
    if (Array.isArray(schema.items)) schema.prefixItems = schema.items;
    if (!isObject(schema.items)) schema.items = {};
  }
  if (types.includes('object')) {
    // Servers that turn a schema into a grammar would read empty `properties` alone as "always empty".
    if (!schema.properties) schema.additionalProperties ??= true;
    schema.properties ??= {};
  } else if (schema.type) {
    delete schema.properties;
    delete schema.required;
  }
  return schema;
}

/** A property that takes any value says so as a choice of every type. */
function withType(property: unknown): WireObject {
  const schema = isObject(property) ? property : {};
  return schema.type || schema.anyOf ? schema : { ...schema, anyOf: TYPES.map((type) => mend({ type })) };
}

/** One object with the properties of all `parts`. It requires what any of them does, or only what each does. */
function merge(parts: WireObject[], allApply: boolean): WireObject {
  const choices = new Map<string, Map<string, unknown>>();
  for (const [name, schema] of parts.flatMap((part) => Object.entries(part.properties ?? {}))) {
    choices.set(name, (choices.get(name) ?? new Map<string, unknown>()).set(JSON.stringify(schema), schema));
  }
  const properties = [...choices].map(([name, found]) => {
    const anyOf = [...found.values()];
    return [name, anyOf.length > 1 ? choiceOf(objectsIn(anyOf), undefined) : anyOf[0]];
  });
  const lists = parts.map((part) => (Array.isArray(part.required) ? (part.required as string[]) : []));
  const required = [...new Set(lists.flat())].filter((name) => allApply || lists.every((list) => list.includes(name)));
  return {
    ...(Object.assign({}, ...parts) as WireObject),
    properties: properties.length ? Object.fromEntries(properties) : undefined,
    required: required.length ? required : undefined,
  };
}

/** The root must be a plain object: one tool with a choice there fails the whole request. */
function flatten({ anyOf, not, enum: values, ...own }: WireObject): WireObject {
  const schema = anyOf
    ? merge(
        [
          merge(
            objectsIn(anyOf)
              .filter(({ type }) => type !== 'null')
              .map(flatten),
            false,
          ),
          own,
        ],
        true,
      )
    : own;
  return { ...schema, type: 'object', properties: schema.properties ?? {} };
}

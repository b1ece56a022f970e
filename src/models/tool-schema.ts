import { isObject } from '../util/json.js';
import type { WireObject } from './wire-object.js';

const NAMED_SCHEMAS = /^(properties|patternProperties)$/;
const SCHEMAS = /^(items|prefixItems|additionalProperties|propertyNames|contains|(any|one|all)Of|not|if|then|else)$/;
const DROPPED = /^(\$|definitions$)/;
/** References can multiply a small schema without end. */
const MAX_INLINED = 500;

/**
 * A tool's schema in the form that every provider takes. It may say less than the original, never more: input is still
 * validated against the original.
 */
export function portableSchema(root: WireObject): WireObject {
  let inlined = 0;

  function convert(node: unknown, open: unknown[]): unknown {
    if (Array.isArray(node)) return node.map((item) => convert(item, open));
    if (!isObject(node)) return node;
    const { $ref, ...own } = node;
    if (typeof $ref === 'string') {
      const target = resolve(root, $ref);
      const endless = open.includes(target) || ++inlined > MAX_INLINED;
      return convert({ ...(endless ? { type: target.type } : target), ...own }, [...open, target]);
    }
    const schema: WireObject = {};
    for (const [keyword, value] of Object.entries(own)) {
      if (NAMED_SCHEMAS.test(keyword) && isObject(value)) {
        schema[keyword] = Object.fromEntries(Object.entries(value).map(([name, part]) => [name, convert(part, open)]));
      } else if (!DROPPED.test(keyword)) {
        schema[keyword] = SCHEMAS.test(keyword) ? convert(value, open) : value;
      }
    }
    return mend(schema);
  }

  return flatten(convert(root, [root]) as WireObject);
}

function resolve(root: WireObject, reference: string): WireObject {
  const [base, ...path] = reference.split('/');
  const target = path.reduce<unknown>(
    (node, key) => (node as WireObject | undefined)?.[key.replaceAll('~1', '/').replaceAll('~0', '~')],
    base === '#' ? root : undefined,
  );
  return isObject(target) ? target : {};
}

/** Mends one level, whose parts are already portable. */
function mend(schema: WireObject): WireObject {
  // Moonshot refuses `type` beside `anyOf`.
  if (Array.isArray(schema.anyOf) && (schema.type || schema.properties)) {
    const { anyOf, description, ...shared } = schema;
    return { description, anyOf: (anyOf as WireObject[]).map((branch) => mend(merge([shared, branch], true))) };
  }
  if (schema.properties) schema.type ??= 'object';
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

/** One object with the properties of all `parts`. It requires what any of them does, or only what each does. */
function merge(parts: WireObject[], allApply: boolean): WireObject {
  const choices = new Map<string, Map<string, unknown>>();
  for (const [name, schema] of parts.flatMap((part) => Object.entries(part.properties ?? {}))) {
    choices.set(name, (choices.get(name) ?? new Map<string, unknown>()).set(JSON.stringify(schema), schema));
  }
  const properties = [...choices].map(([name, found]) => {
    const anyOf = [...found.values()];
    return [name, anyOf.length > 1 ? { anyOf } : anyOf[0]];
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
function flatten({ anyOf, oneOf, allOf, not, enum: values, ...own }: WireObject): WireObject {
  const merged = (branches: unknown, allApply: boolean) =>
    Array.isArray(branches) ? [merge(branches.filter(isObject).map(flatten), allApply)] : [];
  const parts = [...merged(anyOf, false), ...merged(oneOf, false), ...merged(allOf, true)];
  const schema = parts.length ? merge([...parts, own], true) : own;
  return { ...schema, type: 'object', properties: schema.properties ?? {} };
}

// What people call an action's fields.
import type { Action } from '../port/types.js';
import { attempt } from '../targets/describe.js';
import { inputSchema } from '../targets/schema.js';
import type { Target } from '../targets/target.js';
import { isObject } from '../util/json.js';

/** A short Chinese description serves as a name. The alternative on a Chinese page would be the English key. */
export function shortChinese(description: unknown): string | undefined {
  const text = typeof description === 'string' ? description.trim().replace(/[。.]$/, '') : '';
  return text.length <= 12 && /\p{Script=Han}/u.test(text) ? text : undefined;
}

/** The port's `labels`, over the titles in the action's input schema. */
export function labelsOf(action?: Action, target?: Target): Record<string, string> | undefined {
  const labels = attempt(
    () => {
      const { properties } = action ? inputSchema(action) : {};
      const titles = Object.entries(isObject(properties) ? properties : {}).map(([name, schema]) => [
        name,
        isObject(schema) && (schema.title ?? shortChinese(schema.description)),
      ]);
      return [...titles, ...Object.entries(target?.port.labels ?? {})].filter(([, label]) => typeof label === 'string');
    },
    () => [],
  );
  return labels.length ? Object.fromEntries(labels) : undefined;
}

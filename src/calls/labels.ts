// What people call an action's fields and their values.
import type { Action } from '../port/types.js';
import { attempt, read } from '../targets/describe.js';
import { inputSchema } from '../targets/schema.js';
import type { Target } from '../targets/target.js';
import { choiceLabelsIn, type ChoiceLabels } from '../util/choice-labels.js';
import { isObject, type Json } from '../util/json.js';
import { isSecret } from '../util/secrets.js';

/** Each event of a call holds its labels. So of a longer list, only the values in its input or the state get one. */
const CHOICES_KEPT = 30;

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

/** The port's `choices`, over the titled values in the action's input schema. */
export function choicesOf(action?: Action, target?: Target, input?: Json): ChoiceLabels | undefined {
  let used: Set<string> | undefined;
  function isUsed(value: string): boolean {
    if (!used) {
      used = new Set();
      JSON.stringify(
        [input, target && read(target).state],
        (_, part) => (used!.add(typeof part === 'object' ? '' : `${part}`), part),
      );
    }
    return used.has(value);
  }
  const fields = attempt(
    () =>
      Object.entries({ ...choiceLabelsIn(action && inputSchema(action).properties), ...target?.port.choices })
        .filter(([name]) => !isSecret(name, target?.port.secrets))
        .map(([name, labels]) => {
          const all = Object.entries(labels).filter(([, label]) => label && typeof label === 'string');
          return [name, Object.fromEntries(all.filter(([value]) => all.length <= CHOICES_KEPT || isUsed(value)))];
        }),
    () => [],
  );
  return fields.length ? Object.fromEntries(fields) : undefined;
}

// What the Ports tab lists of a live page, and its hints.
import type { Session } from '../../session/session.js';
import { effectOf } from '../../port/effect.js';
import type { Action } from '../../port/types.js';
import { actionsOf, attempt, availability, briefOf, read, type ActionView } from '../../targets/describe.js';
import { DIGEST_TOKENS } from '../../targets/digest.js';
import { MODEL_LIMIT } from '../../util/fit.js';
import { isObject, type Json } from '../../util/json.js';
import type { Departure } from '../../targets/registry.js';
import { inputSchema } from '../../targets/schema.js';
import type { Revision } from '../../targets/target.js';
import { tokensOf } from '../../util/tokens.js';
import type { InspectorTranslate } from '../strings/strings.js';

export interface PortDetails {
  description?: string;
  state?: Json;
  revision?: Revision;
  actions: Record<string, Partial<ActionView> & { readOnly?: boolean; confirm?: boolean }>;
}

export interface PortRow {
  /** Unique in the list. A target keeps it when it leaves. */
  key: string;
  standing: 'live' | 'tool' | 'seen' | 'gone' | Departure['why'];
  name: string;
  id?: string;
  title?: string;
  objectKey?: string;
  departure?: Departure;
  /** Calls the host's functions, so it is asked only of the rows on show. */
  details(): PortDetails;
}

function traitsOf(action?: Action): object {
  const effect = effectOf(action);
  return { readOnly: effect === 'read', confirm: Boolean(action?.confirm ?? effect === 'destroy') };
}

export function livePorts({ page, tools }: Session): PortRow[] {
  const live = page.targets.list().map((target): PortRow => {
    const { description, ...brief } = briefOf(target);
    const details = (): PortDetails => {
      const views = Object.entries(actionsOf(target));
      const actions = views.map(([name, view]) => [name, { ...view, ...traitsOf(target.port.actions[name]) }]);
      return { description, ...read(target), actions: Object.fromEntries(actions) };
    };
    return { ...brief, key: target.id, standing: 'live', objectKey: target.key, details };
  });
  const plain = tools.map((tool): PortRow => {
    const { name, title, description } = tool;
    const details = (): PortDetails => {
      const input = attempt(
        () => inputSchema(tool),
        () => undefined,
      );
      return { actions: { [name]: { description, input, available: availability(tool), ...traitsOf(tool) } } };
    };
    return { key: `tool ${name}`, standing: 'tool', name, title, details };
  });
  const left = page.registry.departures.toReversed().map((departure): PortRow => {
    const { id, name, why, problem } = departure;
    return { key: id ?? `refused ${problem}`, standing: why, name, id, departure, details: () => ({ actions: {} }) };
  });
  return [...live, ...plain, ...left];
}

const isBlank = (description: unknown, name: string): boolean =>
  typeof description === 'string' && ['', name.toLowerCase()].includes(description.trim().toLowerCase());

/** What makes a port harder for a model to use. */
export function hintsFor(name: string, { description, state, actions }: PortDetails, t: InspectorTranslate): string[] {
  const hints: string[] = [];
  const size = JSON.stringify(state ?? null).length;
  if (isBlank(description, name)) hints.push(t('hintPort'));
  if (state === '[a promise]') hints.push(t('hintAsync'));
  else if (typeof state === 'string' && state.startsWith('[inspect() threw'))
    hints.push(t.ownWords(state.slice(1, -1)));
  else if (size > MODEL_LIMIT) hints.push(t('hintStateCut', size));
  else if (tokensOf(state ?? null) > DIGEST_TOKENS / 2) hints.push(t('hintStateLarge', tokensOf(state)));
  for (const [action, view] of Object.entries(actions)) {
    if (isBlank(view.description, action)) hints.push(t('hintAction', { action }));
    const { properties } = view.input ?? {};
    const bare = Object.entries(isObject(properties) ? properties : {})
      .filter(([, field]) => isObject(field) && !field.description && !field.enum && !('const' in field))
      .map(([field]) => field);
    if (bare.length) hints.push(t('hintFields', { action, fields: bare.join(', ') }));
  }
  return hints;
}

/** A value of the shape that `schema` asks for, to edit. */
export function sampleOf(schema: unknown, depth = 0): unknown {
  if (!isObject(schema) || depth > 6) return null;
  const first = (list: unknown): unknown => (Array.isArray(list) ? list[0] : list);
  const given = schema.default ?? schema.const ?? first(schema.enum ?? schema.examples);
  const choice = first(schema.anyOf ?? schema.oneOf);
  if (given !== undefined) return given;
  if (choice) return sampleOf(choice, depth + 1);
  const type = first(schema.type);
  if (type === 'string') return '';
  if (type === 'boolean') return false;
  if (type === 'array') return schema.items ? [sampleOf(schema.items, depth + 1)] : [];
  if (type === 'number' || type === 'integer') return Math.max(0, Number(schema.minimum ?? 0));
  const { required, properties } = schema;
  const fields = Object.entries(isObject(properties) ? properties : {});
  const wanted = fields.filter(([name]) => Array.isArray(required) && required.includes(name));
  return Object.fromEntries(wanted.map(([name, field]) => [name, sampleOf(field, depth + 1)]));
}

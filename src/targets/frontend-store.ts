// The one tool through which the model reaches every target: its definition, and its two read operations.
import { STORE_TOOL } from './check-port.js';
import { actionsOf, briefOf, read, type Brief } from './describe.js';
import type { JsonObject } from '../util/json.js';
import { schemaPart, statePart, type PartRequest } from './inspect-part.js';
import { shownTargetOf, type ShownTargets } from './shown.js';
import type { Target } from './target.js';

/**
 * Gemini refuses an object schema with no properties, and Kimi a property with no type. So `input` declares this one
 * field, which also serves a model that is only able to write declared fields.
 */
export const INPUT_AS_TEXT = '_json';

/** In the input of an action's own function: which of several targets of one name is meant. */
export const TARGET_FIELD = '_target';

export const FRONTEND_STORE = {
  name: STORE_TOOL,
  description: '"invoke" runs an action of a target on the page. "inspect" reads a target. "list" finds targets.',
  parameters: {
    type: 'object',
    properties: {
      op: { type: 'string', enum: ['list', 'inspect', 'invoke'] },
      target: { type: 'string', description: "The target's id." },
      action: { type: 'string', description: "The action's name." },
      input: {
        type: 'object',
        description: `The action's fields, or {"_rows": [fields, …]} to run it for many rows.`,
        properties: {
          [INPUT_AS_TEXT]: {
            type: 'string',
            description: 'The fields as JSON text, if you cannot pass them directly.',
          },
        },
        additionalProperties: true,
      },
      query: { type: 'string', description: 'list: words to find.' },
      path: { type: 'string', description: 'inspect: part of the state, such as $.rows.' },
      offset: { type: 'integer' },
      limit: { type: 'integer' },
    },
    required: ['op'],
  },
};

/** What goes to the model, and what that shows it. */
export interface Answer {
  data: JsonObject;
  shownTargets?: ShownTargets;
}

const PAGE_SIZE = 50;
const PAGE_CHARACTERS = 8000;

/** Without case, and with full-width letters and digits as plain ones. */
export const searchable = (text: string): string => text.normalize('NFKC').toLowerCase();

export function listTargets(targets: Target[], query = '', offset = 0): Answer {
  const words = searchable(query).split(/\s+/);
  const matches = targets.map(briefOf).filter((brief) => {
    const text = searchable(Object.values(brief).join(' '));
    return words.every((word) => text.includes(word));
  });
  let room = PAGE_CHARACTERS;
  const fits = (brief: Brief): boolean => (room -= JSON.stringify(brief).length) >= 0;
  const page = matches.slice(offset, offset + PAGE_SIZE).filter(fits);
  return {
    data: { targets: page, total: matches.length },
    shownTargets: Object.fromEntries(page.map((brief) => [brief.id, shownTargetOf(brief.name, { brief })])),
  };
}

/** What an `inspect` asks for. With none of these fields, it asks for the whole target. */
export interface InspectRequest extends PartRequest {
  action?: string;
}

export function inspectTarget(target: Target, { action, path, offset, limit }: InspectRequest = {}): Answer {
  const part = path || offset || limit ? { path, offset, limit } : undefined;
  const actions = actionsOf(target);
  // A part does not show the whole state, so it is nothing that a write may build on.
  if (action && Object.hasOwn(actions, action)) {
    const view = actions[action]!;
    return { data: { id: target.id, action, ...(part ? schemaPart(view.input, part) : view) } };
  }
  if (part && !action) return { data: { id: target.id, ...statePart(target, part) } };
  const parts = { brief: briefOf(target), reading: read(target), actions };
  return {
    data: { ...parts.brief, state: parts.reading.state, actions: parts.actions },
    shownTargets: { [target.id]: shownTargetOf(target.port.name, parts) },
  };
}

export function showState(target: Target): Answer {
  const reading = read(target);
  return {
    data: { state: reading.state },
    shownTargets: { [target.id]: shownTargetOf(target.port.name, { reading }) },
  };
}

export function showActions(target: Target): Answer {
  const actions = actionsOf(target);
  return { data: { actions }, shownTargets: { [target.id]: shownTargetOf(target.port.name, { actions }) } };
}

// The one tool through which the model reaches every target: its definition, and its two read operations.
import { STORE_TOOL } from './check-port.js';
import { actionsOf, briefOf, read, type Brief } from './describe.js';
import type { JsonObject } from '../util/json.js';
import { shownTargetOf, type ShownTargets } from './shown.js';
import type { Target } from './target.js';

/**
 * Gemini refuses an object schema with no properties, and Kimi a property with no type. So `input` declares this one
 * field, which also serves a model that is only able to write declared fields.
 */
export const INPUT_AS_TEXT = '_json';

export const FRONTEND_STORE = {
  name: STORE_TOOL,
  description:
    'Reads and changes the page. "invoke" runs an action of a target and returns a receipt and the new state. "inspect" returns the state and actions of a target. "list" finds targets.',
  parameters: {
    type: 'object',
    properties: {
      op: { type: 'string', enum: ['list', 'inspect', 'invoke'] },
      target: { type: 'string', description: "inspect, invoke: the target's id." },
      action: { type: 'string', description: "invoke: the action's name." },
      input: {
        type: 'object',
        description: "invoke: the fields that the action's input schema asks for.",
        properties: {
          [INPUT_AS_TEXT]: { type: 'string', description: 'Only if you cannot write those fields: them as JSON text.' },
        },
        additionalProperties: true,
      },
      query: { type: 'string', description: 'list: words to look for.' },
      offset: { type: 'integer', description: 'list: how many matches to skip.' },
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

export function inspectTarget(target: Target): Answer {
  const parts = { brief: briefOf(target), reading: read(target), actions: actionsOf(target) };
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

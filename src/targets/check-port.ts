import { EFFECTS } from '../port/effect.js';
import type { Action, Port, PortRegistration, Tool } from '../port/types.js';
import { isObject, messageOf } from '../util/json.js';
import { inputSchema } from './schema.js';

export const STORE_TOOL = 'frontend_store';

const ELEMENT_NODE = 1;

/** Field names and the `typeof` answers that each allows. */
type Shape = Record<string, string[]>;

const PORT: Shape = {
  name: ['string'],
  description: ['string'],
  title: ['string', 'function', 'undefined'],
  key: ['function', 'undefined'],
  revision: ['function', 'undefined'],
  loading: ['function', 'undefined'],
  loadError: ['function', 'undefined'],
  labels: ['object', 'undefined'],
  choices: ['object', 'undefined'],
  secrets: ['array', 'undefined'],
  inspect: ['function'],
  actions: ['object'],
};

const SAMPLED = ['key', 'revision', 'inspect', 'loading', 'loadError'] as const;

const ACTION: Shape = {
  description: ['string'],
  title: ['string', 'undefined'],
  doneLabel: ['string', 'undefined'],
  input: ['object', 'function', 'undefined'],
  jsonSchema: ['object', 'undefined'],
  available: ['function', 'undefined'],
  confirm: ['boolean', 'string', 'function', 'undefined'],
  summary: ['function', 'undefined'],
  preview: ['function', 'undefined'],
  readOnly: ['boolean', 'undefined'],
  timeout: ['number', 'undefined'],
  run: ['function'],
};

const kindOf = (value: unknown): string => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

function shapeProblem(value: unknown, shape: Shape): string | undefined {
  if (!isObject(value)) return `must be an object, not ${kindOf(value)}`;
  for (const [field, kinds] of Object.entries(shape)) {
    const kind = kindOf(value[field]);
    if (kind === 'undefined' && !kinds.includes(kind)) return `has no "${field}" ${kinds[0]}`;
    if (!kinds.includes(kind)) return `has a "${field}" of type ${kind}, not ${kinds[0]}`;
  }
}

function actionProblem(value: unknown): string | undefined {
  const problem = shapeProblem(value, ACTION);
  if (problem) return problem;
  const action = value as Action;
  if (!((action.timeout ?? 1) > 0)) return 'has a "timeout" that is not a positive number';
  if (!EFFECTS.includes(action.effect ?? 'write')) return `has an "effect" that is not one of ${EFFECTS.join(', ')}`;
  try {
    inputSchema(action);
  } catch (error) {
    return `has an "input" with no JSON Schema (${messageOf(error)}). Give it as "jsonSchema"`;
  }
}

const nameOf = (value: unknown): string => (isObject(value) && typeof value.name === 'string' ? value.name : '');

const labelOf = (port: unknown): string => (nameOf(port) ? `Port "${nameOf(port)}"` : 'A port');

/** What is wrong with an announcement, in words for its developer, or nothing. */
export function registrationProblem({ version, port, element, signal }: Partial<PortRegistration>): string | undefined {
  const label = labelOf(port);
  if (version !== 1) return `${label} has "version" ${String(version)}; this panel speaks version 1.`;
  if (element && element.nodeType !== ELEMENT_NODE) return `${label} has an "element" that is not an element.`;
  if (signal && typeof signal.addEventListener !== 'function')
    return `${label} has a "signal" that is not an AbortSignal.`;
  return portProblem(port);
}

export function portProblem(port: unknown): string | undefined {
  const label = labelOf(port);
  const problem = shapeProblem(port, PORT) ?? (nameOf(port).trim() ? undefined : 'has an empty "name"');
  if (problem) return `${label} ${problem}.`;
  // Every promise reads the same, so no new key and no conflict would ever be noticed.
  const late = SAMPLED.find((field) => (port as Port)[field]?.constructor.name === 'AsyncFunction');
  if (late) return `${label} has an async "${late}". It must answer at once.`;
  for (const [name, action] of Object.entries((port as { actions: object }).actions)) {
    const problem = actionProblem(action);
    if (problem) return `${label}: action "${name}" ${problem}.`;
  }
}

/** The tools that can be offered to a model. Each of the others goes to `report` with what is wrong with it. */
export function usableTools(tools: readonly Tool[], report: (problem: string) => void): Tool[] {
  const taken = new Set([STORE_TOOL]);
  return tools.filter((tool) => {
    const name = nameOf(tool);
    const problem = !name.trim()
      ? 'needs a "name"'
      : taken.has(name)
        ? 'has a "name" that is already taken'
        : actionProblem(tool);
    if (problem) report(`Tool "${name}" ${problem}.`);
    else taken.add(name);
    return !problem;
  });
}

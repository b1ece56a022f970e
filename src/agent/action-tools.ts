// Offers each action as a function of its own. A call to one is logged as the `frontend_store` call that it stands
// for, so it passes the same guards, and everything that reads the log knows one kind of call.
import { STORE_TOOL } from '../targets/check-port.js';
import { actionsOf } from '../targets/describe.js';
import { TARGET_FIELD } from '../targets/frontend-store.js';
import type { ActionTool } from '../targets/shown.js';
import type { Target } from '../targets/target.js';
import type { ToolDefinition } from '../models/model.js';
import { parseJson, stamp, type JsonObject } from '../util/json.js';
import { tokensOf } from '../util/tokens.js';
import type { ModelCall } from './events.js';

/** Providers take at most 128 tools in one request. */
const MAX_TOOLS = 128;

export interface ActionToolOptions {
  /** The targets that the digest lists, the most relevant first. */
  listed: readonly Target[];
  /** Every target on the page. */
  all: readonly Target[];
  /** The functions of the request before. */
  previous: readonly ActionTool[];
  /** The names of the request's other tools. */
  taken: readonly string[];
  tokens: number;
}

const isSame = (a: ActionTool, b: ActionTool): boolean =>
  a.name === b.name &&
  stamp([a.port, a.action, a.description, a.input]) === stamp([b.port, b.action, b.description, b.input]);

/**
 * The functions for the next request. Any change to them makes the provider read the whole prompt again, so the
 * previous list is kept for as long as it has all that is needed, even if some of its targets have left.
 */
export function chooseActionTools(options: ActionToolOptions): readonly ActionTool[] {
  const { previous, taken, tokens } = options;
  const needed = neededTools(options);
  const isOffered = (tool: ActionTool): boolean =>
    previous.some((old) => isSame(old, tool) && (old.needsId || !tool.needsId));
  const isUsable = costOf(previous) <= tokens && !previous.some(({ name }) => taken.includes(name));
  if (isUsable && needed.every(isOffered)) return previous;
  const place = (tool: ActionTool): number => previous.findIndex((old) => isSame(old, tool)) >>> 0;
  return needed.sort((a, b) => place(a) - place(b));
}

const costOf = (tools: readonly ActionTool[]): number =>
  tools.reduce((sum, tool) => sum + tokensOf(definitionOf(tool)), 0);

/** One function for each action of each port name. An action that gets none stays in the digest. */
function neededTools({ listed, all, taken, tokens }: ActionToolOptions): ActionTool[] {
  const tools: ActionTool[] = [];
  const names = new Set(taken);
  const ports = new Set<string>();
  for (const target of listed) {
    const port = target.port.name;
    if (ports.has(port)) continue;
    ports.add(port);
    const namesakes = all.filter((other) => other.port.name === port);
    // The oldest gives the schemas, since which one is the most relevant changes from message to message.
    for (const [action, { description, input }] of Object.entries(actionsOf(namesakes[0]!))) {
      const tool = { name: `${port}_${action}`, port, action, description, input, needsId: namesakes.length > 1 };
      const cost = costOf([tool]);
      if ((input.type ?? 'object') !== 'object' || names.has(tool.name)) continue;
      if (cost > tokens || names.size >= MAX_TOOLS) continue;
      tokens -= cost;
      names.add(tool.name);
      tools.push(tool);
    }
  }
  return tools;
}

export function definitionOf({ name, port, description, input, needsId }: ActionTool): ToolDefinition {
  if (!needsId) return { name, description, parameters: input };
  const id = { type: 'string', description: `The id of the "${port}" target.` };
  const properties = { [TARGET_FIELD]: id, ...(input.properties as JsonObject) };
  const required = [TARGET_FIELD, ...(Array.isArray(input.required) ? input.required : [])];
  return { name, description, parameters: { ...input, properties, required } };
}

/**
 * The `frontend_store` call that a call to one of `tools` stands for. Any other call is returned as it is. `shown` has
 * the targets that the model was shown, by id: a function never means a target that has taken the place of one of them.
 */
export function toStoreCall(
  call: ModelCall,
  tools: readonly ActionTool[],
  shown: ReadonlyMap<string, { name: string }>,
): ModelCall {
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) return call;
  const storeCall = { ...call, name: STORE_TOOL, actionTool: tool.name };
  const text = call.arguments.trim() || (call.cut ? '' : '{}');
  const input = parseJson(text);
  // Arguments that are not JSON stay as they are, and are refused like any others.
  if (input === undefined) return storeCall;
  const target = targetOf(tool, (input as JsonObject | null)?.[TARGET_FIELD], shown);
  // The input goes in as it was written, since parsing can change a large number.
  const head = JSON.stringify({ op: 'invoke', target, action: tool.action }).slice(0, -1);
  return { ...storeCall, arguments: `${head},"input":${text}}` };
}

/** Undefined if the call does not say which target it means. */
function targetOf(
  { port }: ActionTool,
  given: unknown,
  shown: ReadonlyMap<string, { name: string }>,
): string | undefined {
  if (typeof given === 'string' && given !== port) return (shown.get(given)?.name ?? port) === port ? given : undefined;
  const [only = port, other] = [...shown.keys()].filter((id) => shown.get(id)!.name === port);
  return other ? undefined : only;
}

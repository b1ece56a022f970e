import type { BaseCheckpointSaver } from '@langchain/langgraph';
import { chatModel } from '../../models/chat.js';
import { isDistinctive } from '../../models/endpoint.js';
import type { Model, ModelSettings } from '../../models/model.js';
import { responsesModel } from '../../models/responses.js';
import type { Reducers } from '../../port/reducers.js';
import type { Call, InputOf, Tool } from '../../port/types.js';
import { usableTools } from '../../targets/check-port.js';
import type { GuardOptions } from '../guards.js';
import { upstreamAccess, type UpstreamOptions } from '../upstream.js';
import type { ThreadLock } from './locks.js';
import { hidingSecrets } from './public-faults.js';

/** Whose thread it is. */
export interface Owner {
  /** Whom `authorize` named. A number has become a string. */
  user: string;
  threadId: string;
}

/** What a server tool's `run` gets beside its input. `signal` aborts on timeout. */
export type ServerCall = Pick<Call, 'id' | 'signal' | 'pending'> & Owner;

export type ServerTool<Input = InputOf<unknown>, Schema = Tool['input']> = Omit<Tool<Input, Schema>, 'run'> & {
  run: (input: Input, call: ServerCall) => unknown;
};

/**
 * Returns `tool` as it is, with its input type inferred from its schema.
 * @example
 * const input = z.object({ order: z.string() });
 * const refund = defineServerTool({ name: 'refund', description, input, run: ({ order }, call) => pay(call.user, order) });
 */
export const defineServerTool = <Schema>(tool: ServerTool<InputOf<Schema>, Schema>): ServerTool => tool as ServerTool;

export interface AgentOptions extends UpstreamOptions, GuardOptions, Omit<ModelSettings, 'endpoint' | 'headers'> {
  /** The provider's wire format. Default: `chat`. */
  api?: 'chat' | 'responses';
  /** The host's part of the system prompt. `page` is what the browser offers as its own, and is the default. */
  instructions?: string | ((run: Owner & { page: string }) => string | Promise<string>);
  tools?: readonly ServerTool[];
  /** Asks the user before every write of a server tool, whatever the browser says. */
  confirmWrites?: boolean;
  /** Asks once before a server tool takes a message's writes past this number. The browser can only lower it. */
  confirmOver?: number;
  /** By port name. The actions that have one are simulated, and go to the page as a batch. */
  reducers?: Record<string, Reducers>;
  /** Any LangGraph checkpointer. */
  checkpointer: BaseCheckpointSaver;
  /**
   * Keeps two runs off one thread. SQLite, PostgreSQL and `MemorySaver` need none. For any other checkpointer give a
   * lock that all replicas share, or `'process'` if there is only one process.
   */
  lock?: ThreadLock | 'process';
  /** Deletes a thread this many days after its last run. Default: never. */
  maxThreadAgeDays?: number;
  /** Milliseconds that a run waits for its thread before it is refused. Default: 35,000. */
  busyTimeout?: number;
  /** Model requests for one user message. A panel may ask for fewer. Default: 10. */
  maxSteps?: number;
  contextTokens?: number;
  maxMessages?: number;
  /** Offers each action as a function of its own. Default: as the panel's `action-tools` says. */
  actionTools?: boolean;
}

export function checkDays(name: string, days: unknown): void {
  if (days !== undefined && !(typeof days === 'number' && days > 0)) {
    throw new TypeError(`"${name}" must be a number of days, above 0.`);
  }
}

/** Throws for a bad option. */
export function checkOptions(options: AgentOptions): void {
  if (typeof options.checkpointer?.list !== 'function') {
    throw new TypeError('"checkpointer" must be a LangGraph checkpointer, such as SqliteSaver or MemorySaver.');
  }
  if (options.api && !/^(chat|responses)$/.test(options.api)) throw new TypeError('"api" must be chat or responses.');
  for (const name of ['maxSteps', 'contextTokens', 'maxMessages', 'busyTimeout'] as const) {
    if (!((options[name] ?? 1) >= 1)) throw new TypeError(`"${name}" must be a number, 1 or more.`);
  }
  if (typeof (options.confirmWrites ?? false) !== 'boolean')
    throw new TypeError('"confirmWrites" must be true or false.');
  if (!((options.confirmOver ?? 0) >= 0)) throw new TypeError('"confirmOver" must be a number, 0 or more.');
  if (options.lock && options.lock !== 'process' && typeof options.lock !== 'function') {
    throw new TypeError(`"lock" must be a function or 'process'.`);
  }
  checkDays('maxThreadAgeDays', options.maxThreadAgeDays);
  usableTools((options.tools ?? []) as unknown as Tool[], (problem) => {
    throw new TypeError(problem);
  });
  for (const [port, reducers] of Object.entries(options.reducers ?? {})) {
    if (typeof reducers !== 'object' || Object.values(reducers).some((reducer) => typeof reducer !== 'function')) {
      throw new TypeError(`"reducers.${port}" must be an object of functions, one for each action of that port.`);
    }
  }
}

export function modelOf(options: AgentOptions): Model {
  const { api, upstream, fetch: send = fetch } = options;
  const { headers, secrets } = upstreamAccess(options);
  const model = (api === 'responses' ? responsesModel : chatModel)({
    ...options,
    endpoint: upstream,
    headers,
    // A redirect would take the key to another address.
    fetch: (url, init) => send(url, { ...init, redirect: 'manual' }),
  });
  return hidingSecrets(model, secrets.filter(isDistinctive));
}

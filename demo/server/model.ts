import type { ProxyOptions } from 'agent-panel/server';
import { createStandIn } from '../stand-in/index.js';

export interface DemoModel {
  /** Null for the stand-in, which is no model. */
  name: string | null;
  /** Whether the panel also offers each action as a function of its own. */
  actionTools: boolean;
  provider: Pick<ProxyOptions, 'upstream' | 'apiKey' | 'model' | 'fetch'>;
}

/** The provider that the environment names, or else the stand-in. Throws for half a setting. */
export function modelFrom(env: NodeJS.ProcessEnv): DemoModel {
  const [apiKey, upstream, model] = [env.OPENAI_API_KEY, env.OPENAI_BASE_URL, env.OPENAI_MODEL].map(
    (value) => value?.trim() || undefined,
  );
  if (!apiKey && !upstream) {
    if (model) throw new Error('OPENAI_MODEL is set, but neither OPENAI_API_KEY nor OPENAI_BASE_URL is. Set one.');
    // The address is never dialled: the stand-in takes the place of the network.
    return {
      name: null,
      actionTools: false,
      provider: { upstream: 'http://stand-in.invalid/v1', model: 'stand-in', fetch: createStandIn() },
    };
  }
  if (!model) {
    throw new Error(
      'Set OPENAI_MODEL to the name of a model, or unset OPENAI_API_KEY and OPENAI_BASE_URL to use the stand-in.',
    );
  }
  const actionTools = env.ACTION_TOOLS?.trim() || '0';
  if (!/^[01]$/.test(actionTools)) throw new Error(`ACTION_TOOLS is "${actionTools}". Set it to 1 or 0.`);
  return {
    name: model,
    actionTools: actionTools === '1',
    provider: { upstream: upstream ?? 'https://api.openai.com/v1', apiKey, model },
  };
}

// What answers a side's requests. `player(steps)` starts a thread, and returns `answer(body, number)`, which resolves
// to an assistant message and to the tokens that a server reported.
import { request } from 'playwright-core';
import { messageOf } from './script.js';
import { promptOf } from './tokens.js';

/** A model may take this many requests more than its side's shortest path. */
const SPARE_REQUESTS = 3;

export const scriptedPlayer = (steps) => async (body, number) => {
  if (number > steps.length) throw new Error('The script has ended.');
  return { message: messageOf(steps[number - 1](promptOf(body)), number) };
};

/** The endpoint is at fault, so the run says nothing about the side. */
export class EndpointError extends Error {}

/** The model that the environment names, as for `npm run eval`. */
export async function livePlayer({ upstream, apiKey, model }) {
  // Unlike `fetch`, this client can wait for as long as a model on a CPU takes.
  const client = await request.newContext({
    timeout: 0,
    extraHTTPHeaders: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
  });
  const player = (steps) => async (body, number) => {
    if (number > steps.length + SPARE_REQUESTS) throw new Error('The model has run out of requests.');
    const data = { ...body, model, stream: false, stream_options: undefined };
    const response = await client.post(`${upstream}/chat/completions`, { data }).catch(({ message }) => {
      throw new EndpointError(message.split('\n')[0]);
    });
    if (!response.ok()) {
      const text = await response.text();
      // This is how llama.cpp answers when the model writes a call that is not valid.
      if (/Failed to parse/i.test(text)) throw new Error('The model wrote a call that cannot be read.');
      throw new EndpointError(`HTTP ${response.status()}: ${text}`);
    }
    const { choices, usage } = await response.json();
    const tokens = { total: usage.prompt_tokens, cached: usage.prompt_tokens_details?.cached_tokens ?? 0 };
    return { message: choices[0].message, tokens };
  };
  return Object.assign(player, { close: () => client.dispose() });
}

import { chatModel } from '../../src/models/chat.ts';

export const HELLO = { system: 'Be brief.', messages: [{ role: 'user', text: 'Hi' }], tools: [] };

/** Server-sent events. A string is sent as it is. */
export const sse = (...events) =>
  events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join('');

export const delta = (fields, finish = null) => ({ choices: [{ index: 0, delta: fields, finish_reason: finish }] });

/** A whole Chat Completions stream with these deltas. */
export const chatStream = (...deltas) => sse(...deltas.map((fields) => delta(fields)), delta({}, 'stop'), '[DONE]');

/** A response whose body arrives in these pieces. An `Error` breaks the connection; a promise holds it open. */
export function streamed(pieces, init = { headers: { 'content-type': 'text/event-stream' } }) {
  const rest = [pieces].flat()[Symbol.iterator]();
  const body = new ReadableStream(
    {
      async pull(controller) {
        const piece = await rest.next().value;
        if (piece === undefined) controller.close();
        else if (piece instanceof Error) controller.error(piece);
        else controller.enqueue(typeof piece === 'string' ? new TextEncoder().encode(piece) : piece);
      },
    },
    { highWaterMark: 0 },
  );
  return new Response(body, init);
}

/** Cuts bytes into pieces of 1 to `longest` bytes, the same way for the same seed. */
export function cut(bytes, seed, longest) {
  const pieces = [];
  for (let start = 0; start < bytes.length;) {
    seed = (seed * 48271) % 2147483647;
    pieces.push(bytes.subarray(start, (start += 1 + (seed % longest))));
  }
  return pieces;
}

/**
 * Starts one model request against `answers`, one for each attempt: a stream's text, a `Response`, an error for `fetch`
 * to throw, or a function. `done` resolves to what was seen, with `reply`, `fault` or another `error`.
 */
export function start(answers, { adapter = chatModel, request = HELLO, onRetry, onDelta, ...settings } = {}) {
  const queue = [answers].flat();
  const stop = new AbortController();
  const seen = { fetched: [], requests: [], retries: [], shown: { text: '', reasoning: '' } };
  const fetch = async (url, init) => {
    seen.fetched.push({ url, ...init, body: JSON.parse(init.body) });
    const answer = queue.length > 1 ? queue.shift() : queue[0];
    if (answer instanceof Error) throw answer;
    return typeof answer === 'function' ? answer(init) : typeof answer === 'string' ? streamed(answer) : answer;
  };
  const done = adapter({ endpoint: 'https://models.test/v1', model: 'small', fetch, ...settings })(request, {
    signal: stop.signal,
    onRequest: (sent) => seen.requests.push(sent),
    onDelta(kind, text) {
      seen.shown[kind] += text;
      onDelta?.(stop);
    },
    onRetry(retry) {
      seen.retries.push(retry);
      onRetry?.(stop);
    },
  }).then(
    (reply) => ({ ...seen, reply }),
    (error) => ({ ...seen, fault: error.fault, error }),
  );
  return { seen, stop, done };
}

export const ask = (answers, options) => start(answers, options).done;

/** The request that follows `reply`, with a result for each of its calls. */
export function after(reply, request = HELLO) {
  const { text, calls, providerState } = JSON.parse(JSON.stringify(reply));
  const next = calls.length
    ? calls.map((call) => ({ role: 'tool', callId: call.id, text: '{"ok":true}' }))
    : [{ role: 'user', text: 'Go on' }];
  return {
    ...request,
    messages: [
      ...request.messages,
      { role: 'assistant', text: text || (calls.length ? '' : '…'), calls, providerState },
      ...next,
    ],
    tools: [{ name: 'look', description: 'Look.', parameters: { type: 'object' } }],
  };
}

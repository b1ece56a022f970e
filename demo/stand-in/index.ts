// A stand-in for a model, so that the demo runs anywhere. It is a set of rules, not a language model.
import { setTimeout } from 'node:timers/promises';
import { answer, type Reply } from './answer.js';
import { requestSchema } from './request.js';

const refusal = (status: number, message: string): Response =>
  Response.json({ error: { message, type: 'invalid_request_error' } }, { status });

const pieces = (text: string, size: number): string[] => text.match(new RegExp(`.{1,${size}}`, 'gsu')) ?? [];

function* deltasOf({ text, calls }: Reply): Generator<object> {
  yield { role: 'assistant', content: '' };
  for (const content of pieces(text, 8)) yield { content };
  for (const [index, call] of calls.entries()) {
    const id = `call_${crypto.randomUUID().slice(0, 8)}`;
    yield { tool_calls: [{ index, id, type: 'function', function: { name: call.name, arguments: '' } }] };
    for (const part of pieces(JSON.stringify(call.arguments), 24)) {
      yield { tool_calls: [{ index, function: { arguments: part } }] };
    }
  }
}

/** Chat Completions chunks. They report no usage, since there are no tokens to count. */
function eventsOf(reply: Reply): string[] {
  const head = {
    id: `chatcmpl-${crypto.randomUUID()}`,
    object: 'chat.completion.chunk',
    created: Math.floor(Date.now() / 1000),
    model: 'stand-in',
  };
  const chunk = (delta: object, finish: string | null = null): string =>
    JSON.stringify({ ...head, choices: [{ index: 0, delta, finish_reason: finish }] });
  const finish = chunk({}, reply.calls.length > 0 ? 'tool_calls' : 'stop');
  return [...[...deltasOf(reply)].map((delta) => chunk(delta)), finish, '[DONE]'].map((data) => `data: ${data}\n\n`);
}

/** A `fetch` that answers streamed Chat Completions requests. `pace` is the milliseconds between chunks. */
export function createStandIn({ pace = 15 } = {}): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    if (!new URL(request.url).pathname.endsWith('/chat/completions')) {
      return refusal(404, 'The stand-in speaks only Chat Completions.');
    }
    const { data, error } = requestSchema.safeParse(await request.json().catch(() => undefined));
    if (error) return refusal(400, error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join(' '));

    const events = eventsOf(answer(data));
    const stream = new ReadableStream<string>({
      async pull(controller) {
        if (pace > 0) await setTimeout(pace);
        controller.enqueue(events.shift()!);
        if (events.length === 0) controller.close();
      },
    });
    return new Response(stream.pipeThrough(new TextEncoderStream()), {
      headers: { 'content-type': 'text/event-stream' },
    });
  };
}

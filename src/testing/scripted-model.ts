/** A call for the scripted model to make: a plain tool, an action of a target, or anything in raw form. */
export type ScriptedCall =
  | { tool: string; input?: unknown }
  | { /** An id, or the name of a port that the request shows. */ target: string; action: string; input?: unknown }
  | { name: string; arguments: string };

export interface ScriptedReply {
  /** An array gives the deltas one by one; an async iterable sends each when it yields. */
  text?: string | Iterable<string> | AsyncIterable<string>;
  reasoning?: string;
  calls?: ScriptedCall[];
  /** Default: `tool_calls` with calls, otherwise `stop`. */
  finishReason?: string;
  usage?: { input: number; output: number };
}

/** A Chat Completions request body. */
export interface ScriptedRequest {
  messages: { role: string; content?: unknown; [field: string]: unknown }[];
  [field: string]: unknown;
}

type Answer = string | ScriptedReply | Response;

/** One answer. A function gets the request, and may wait, throw as a network does, or return an HTTP error. */
export type ScriptedTurn = Answer | ((request: ScriptedRequest) => Answer | Promise<Answer>);

export interface ScriptedModel {
  /** For a panel's `fetch` property. */
  fetch: typeof fetch;
  /** Every request so far. */
  requests: ScriptedRequest[];
  /** Adds turns to the script. */
  push(...turns: ScriptedTurn[]): void;
}

/** The id that the request last showed for a port of this name. Anything else is taken for an id. */
function targetId(request: ScriptedRequest, name: string): string {
  const text = JSON.stringify(request.messages).replaceAll('\\"', '"');
  const shown = [...text.matchAll(/"id":"([^"]+)","name":"([^"]+)"/g)];
  return shown.findLast((match) => match[2] === name && match[1]!.startsWith(`${name}-`))?.[1] ?? name;
}

function functionOf(call: ScriptedCall, request: ScriptedRequest): { name: string; arguments: string } {
  if ('arguments' in call) return call;
  if ('tool' in call) return { name: call.tool, arguments: JSON.stringify(call.input ?? {}) };
  const args = { op: 'invoke', target: targetId(request, call.target), action: call.action, input: call.input };
  return { name: 'frontend_store', arguments: JSON.stringify(args) };
}

async function* chunksOf(reply: ScriptedReply, request: ScriptedRequest, turn: number): AsyncGenerator<object> {
  const { text = [], reasoning, calls = [], usage } = reply;
  const chunk = (delta: object, finish_reason: string | null = null): object => ({
    choices: [{ index: 0, delta, finish_reason }],
  });
  if (reasoning) yield chunk({ reasoning_content: reasoning });
  for await (const content of typeof text === 'string' ? [text] : text) yield chunk({ content });
  for (const [index, call] of calls.entries()) {
    const id = `c${String(turn * 100 + index).padStart(8, '0')}`;
    yield chunk({ tool_calls: [{ index, id, type: 'function', function: functionOf(call, request) }] });
  }
  yield chunk({}, reply.finishReason ?? (calls.length ? 'tool_calls' : 'stop'));
  if (usage) yield { choices: [], usage: { prompt_tokens: usage.input, completion_tokens: usage.output } };
}

function streamOf(chunks: AsyncGenerator<object>): Response {
  const events = new ReadableStream<string>({
    async pull(controller) {
      const { done, value } = await chunks.next();
      controller.enqueue(`data: ${done ? '[DONE]' : JSON.stringify(value)}\n\n`);
      if (done) controller.close();
    },
  });
  return new Response(events.pipeThrough(new TextEncoderStream()), {
    headers: { 'content-type': 'text/event-stream' },
  });
}

/**
 * A stand-in for a provider that streams the given turns in order, one for each request, over Chat Completions.
 * @example
 * panel.fetch = scriptedModel([{ calls: [{ target: 'cart', action: 'clear' }] }, 'It is empty.']).fetch;
 */
export function scriptedModel(turns: ScriptedTurn[] = []): ScriptedModel {
  const script = [...turns];
  const requests: ScriptedRequest[] = [];
  return {
    requests,
    push: (...more) => void script.push(...more),
    async fetch(input, init) {
      const request: ScriptedRequest = await (init?.body ? new Response(init.body) : (input as Request)).json();
      const number = requests.push(request);
      const turn = script.shift();
      if (turn === undefined) {
        return Response.json({ error: { message: `The script has no turn for request ${number}.` } }, { status: 400 });
      }
      const answer = typeof turn === 'function' ? await turn(request) : turn;
      if (answer instanceof Response) return answer;
      return streamOf(chunksOf(typeof answer === 'string' ? { text: answer } : answer, request, number));
    },
  };
}

// What the model sits behind: a strict Chat Completions provider, an AG-UI server, or nothing.
import { FaultError } from '../../../src/models/model.ts';
import { violations } from '../../support/strict-provider.js';
import { sleep } from './clock.js';

const encoder = new TextEncoder();
const headers = new Map([['content-type', 'text/event-stream']]);
const never = () => new Promise(() => {});
const bytesOf = (events) => encoder.encode(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));

/** As much of a `Response` as the transport reads: real streams would take most of the time. */
function respond(events, { status = 200, delay = 10, hangs = false } = {}) {
  const parts = [bytesOf(events)];
  const read = async () => {
    if (parts.length) await sleep(delay);
    else if (hangs) await never();
    return { value: parts.shift() };
  };
  return { status, ok: status === 200, headers, body: { getReader: () => ({ read, cancel: async () => {} }) } };
}

const refusal = (status, message, code) => respond([{ error: { message, code } }], { status });

const REFUSALS = {
  network: () => Promise.reject(new TypeError('Failed to fetch')),
  server: () => refusal(503, 'Overloaded.'),
  refusal: () => refusal(400, 'Refused.'),
  overflow: () => refusal(400, 'Over the maximum context length.', 'context_length_exceeded'),
};

const chunk = (delta, finish_reason) => ({ choices: [{ delta, finish_reason }] });

let checkedTools;

/** Tools that are the same as in the last request need no second check. */
function withCheckedTools(request) {
  const last = checkedTools;
  checkedTools = JSON.stringify(request.tools);
  return last && last === checkedTools
    ? { ...request, tools: [{ type: 'function', function: { name: 'any' } }] }
    : request;
}

export const chatProvider =
  (model, referee, { summaries }) =>
  async (_, { body }) => {
    const request = JSON.parse(body);
    for (const violation of violations(withCheckedTools(request)))
      referee.fail(`A strict provider refuses the request: ${violation}`);
    if (!request.tools) return summaries ? respond([chunk({ content: 'A summary.' }, 'stop')]) : refusal(400, 'No.');

    const { fault, delay, text, calls } = model.answer(request.messages);
    if (fault in REFUSALS) return REFUSALS[fault]();
    const tool_calls = calls.map(({ id, ...call }, index) => ({ index, id, function: call }));
    const said = chunk({ content: text, tool_calls });
    if (fault === 'cut-stream' || fault === 'silence') return respond([said], { delay, hangs: fault === 'silence' });
    return respond([said, chunk({}, fault === 'length' ? 'length' : 'stop')], { delay });
  };

/** A server that is not ours: it gets a digest as context, and leaves every call to the page. */
export const agUiServer =
  (model, referee) =>
  async (_, { body }) => {
    const { threadId, runId, messages, context } = JSON.parse(body);
    const answered = messages.flatMap(({ toolCallId }) => toolCallId ?? []).join();
    const called = messages.flatMap(({ toolCalls = [] }) => toolCalls.map(({ id }) => id)).join();
    if (answered !== called) referee.fail(`A server gets the calls ${called} and the results ${answered}`);

    const { fault, delay, text, calls } = model.answer(messages, context.at(-1).value);
    if (fault in REFUSALS) return REFUSALS[fault]();
    await (fault === 'silence' ? never() : sleep(delay));
    const events = [
      { type: 'RUN_STARTED', threadId, runId },
      ...(text ? [{ type: 'TEXT_MESSAGE_CHUNK', messageId: runId, role: 'assistant', delta: text }] : []),
      ...calls.map(({ id: toolCallId, name: toolCallName, arguments: delta }) => ({
        type: 'TOOL_CALL_CHUNK',
        parentMessageId: runId,
        ...{ toolCallId, toolCallName, delta },
      })),
      ...(fault === 'cut-stream' ? [] : [{ type: 'RUN_FINISHED', threadId, runId }]),
    ];
    return { status: 200, ok: true, headers, body: { pipeThrough: () => bytesOf(events) } };
  };

/** The model with no adapter and no wire, which makes a case much cheaper. */
export const directModel =
  (model, isOpen) =>
  async ({ messages, tools }, { onRequest }) => {
    if (!isOpen()) await never();
    onRequest({ url: 'http://model.test', body: {} });
    if (!tools.length) return { text: 'A summary.', reasoning: '', calls: [], finish: 'complete' };
    const sent = messages.map(({ role, callId, text }) => ({ role, toolCallId: callId, content: text }));
    const { fault, delay, text, calls } = model.answer(sent);
    await sleep(delay);
    if (/none|length/.test(fault)) return { text, reasoning: '', calls, finish: fault === 'none' ? 'complete' : fault };
    throw new FaultError({ kind: fault === 'overflow' ? 'context_overflow' : 'server', message: 'It failed.' });
  };

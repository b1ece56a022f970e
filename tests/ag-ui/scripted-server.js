// A scripted AG-UI server, and the events to script it with.
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { createSession } from '../../src/session/index.ts';
import { checkEvents } from '../../src/storage/event-schema.ts';

export const START = { type: 'RUN_STARTED' };

/**
 * Answers each run with the next list of events, or what a function makes of the input. It adds the run's start, unless
 * the list is given as `{verbatim}`. In a list, a number waits that long, and a function is awaited.
 */
export function scriptedServer(...runs) {
  async function* lines({ threadId, runId }, events) {
    for (const event of events.verbatim ?? [START, ...events.flat()]) {
      if (typeof event === 'number') await sleep(event);
      else if (typeof event === 'function') await event();
      else
        yield `data: ${JSON.stringify(/^RUN_(STAR|FIN)/.test(event.type) ? { threadId, runId, ...event } : event)}\n\n`;
    }
  }
  const inputs = [];
  return {
    inputs,
    async fetch(_, { body }) {
      const input = JSON.parse(body);
      inputs.push(input);
      const run = runs.shift();
      const events = typeof run === 'function' ? run(input) : run;
      if (events instanceof Response) return events;
      return new Response(ReadableStream.from(lines(input, events)).pipeThrough(new TextEncoderStream()));
    },
  };
}

/** A session on such a server, whose page offers the tool `save`. */
export function scriptedSession(...runs) {
  const { fetch, inputs } = scriptedServer(...runs);
  const saved = [];
  const save = {
    name: 'save',
    description: 'Saves.',
    input: { type: 'object' },
    run: (input) => void saved.push(input),
  };
  const settings = { api: 'ag-ui', endpoint: 'http://localhost/agent', fetch, tools: [save], ports: [] };
  const session = createSession(settings);
  onTestFinished(() => checkEvents(JSON.parse(JSON.stringify(session.events))));
  const cards = () => session.state.messages.flatMap(({ parts }) => parts).filter(({ type }) => type === 'call');
  return {
    session,
    settings,
    inputs,
    saved,
    cards,
    statuses: () => cards().map(({ receipt, status }) => receipt?.code ?? status),
    /** Calls `listener` with each question, and answers with what it returns, unless that is nothing. */
    onQuestion: (listener) =>
      session.onEvent(({ type, call }) => {
        const answer = type === 'approval-request' ? listener(session.state.question) : undefined;
        if (answer !== undefined) session.answer(call, answer);
      }),
  };
}

let count = 0;
export const text = (delta, messageId = `m${++count}`) => [
  { type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' },
  { type: 'TEXT_MESSAGE_CONTENT', messageId, delta },
  { type: 'TEXT_MESSAGE_END', messageId },
];
export const call = (toolCallId, toolCallName, args = {}, parentMessageId) => [
  { type: 'TOOL_CALL_START', toolCallId, toolCallName, parentMessageId },
  { type: 'TOOL_CALL_ARGS', toolCallId, delta: JSON.stringify(args) },
  { type: 'TOOL_CALL_END', toolCallId },
];
export const result = (toolCallId, content) => ({
  type: 'TOOL_CALL_RESULT',
  messageId: `r${++count}`,
  toolCallId,
  content,
});
export const END = { type: 'RUN_FINISHED' };
export const ERROR = { type: 'RUN_ERROR', message: 'Out of tokens.' };
export const interrupt = (...interrupts) => ({
  ...END,
  outcome: { type: 'interrupt', interrupts: interrupts.map((one) => ({ reason: 'tool_call', ...one })) },
});
export const OK = () => [text('OK.'), END];

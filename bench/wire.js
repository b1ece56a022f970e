// Wire formats: each turns a scripted turn into a list of SSE events.
const sse = (data) => `data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`;

const chunk = (delta, finish_reason = null) =>
  sse({
    id: 'chatcmpl-bench',
    object: 'chat.completion.chunk',
    created: 0,
    model: 'x',
    choices: [{ index: 0, delta, finish_reason }],
  });

export const openai = {
  text: (deltas) => [
    chunk({ role: 'assistant', content: '' }),
    ...deltas.map((content) => chunk({ content })),
    chunk({}, 'stop') + sse('[DONE]'),
  ],
  tool: ({ name, args }) => [
    chunk({
      role: 'assistant',
      tool_calls: [{ index: 0, id: 'call_1', type: 'function', function: { name, arguments: '' } }],
    }),
    chunk({ tool_calls: [{ index: 0, function: { arguments: JSON.stringify(args) } }] }),
    chunk({}, 'tool_calls') + sse('[DONE]'),
  ],
};

const event = (type, rest) => sse({ type, executionId: 'exec_1', ...rest });
const begin = event('execution_start', { kind: 'agent' }) + event('turn_start', { id: 'turn_1', iteration: 1 });

const persona = {
  text: (deltas) => [
    begin + event('text_start', { id: 'text_1' }),
    ...deltas.map((delta) => event('text_delta', { id: 'text_1', delta })),
    event('text_complete', { id: 'text_1' }) +
      event('turn_complete', { id: 'turn_1' }) +
      event('execution_complete', { kind: 'agent', success: true }),
  ],
};

export const routes = { '/v1/chat/completions': openai, '/persona': persona };

import { HttpAgent } from '@ag-ui/client';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { nodeListener } from '../../../src/server/index.ts';
import { toolResults } from '../../support/agent.js';
import { countedTool, testServer } from '../../support/server-loop.js';

const tools = [{ name: 'locate', description: 'Where the user is.', parameters: { type: 'object', properties: {} } }];

async function httpAgent(options) {
  const server = testServer(options);
  const relay = async (request) =>
    server.fetch(request.url, { method: 'POST', headers: request.headers, body: await request.text() });
  const http = createServer(nodeListener(relay));
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void http.close().closeAllConnections());
  const agent = new HttpAgent({ url: `http://127.0.0.1:${http.address().port}/agent` });
  agent.addMessage({ id: 'm1', role: 'user', content: 'Send a taxi.' });
  return { agent, server };
}

it('AG-UI’s own HttpAgent completes a frontend call and an interrupt', async () => {
  const order = countedTool('order', { confirm: () => 'Order a taxi?' });
  const { agent, server } = await httpAgent({
    tools: [order],
    turns: [
      { reasoning: 'Where to?', text: 'One moment.', calls: [{ tool: 'locate' }], usage: { input: 900, output: 5 } },
      { calls: [{ tool: 'order' }] },
      'It is on its way.',
    ],
  });

  await agent.runAgent({ tools, context: [{ description: 'Language', value: 'English' }] });
  const [{ id: toolCallId, function: called }] = agent.messages.at(-1).toolCalls;
  expect(called.name).toBe('locate');
  expect(server.events.at(-1).outcome).toEqual({ type: 'success', pendingToolCallIds: [toolCallId] });
  expect(server.model.requests[0].messages[0].content).toMatch(/Language:\nEnglish$/);

  agent.addMessage({ id: 'm2', role: 'tool', toolCallId, content: '{"city":"Suzhou"}' });
  await agent.runAgent({ tools });
  const [{ id: interruptId, message }] = agent.pendingInterrupts;
  expect([message, order.runs]).toEqual(['Order a taxi?', []]);

  await agent.runAgent({ tools, resume: [{ interruptId, status: 'resolved', payload: { approved: true } }] });
  expect(order.runs).toHaveLength(1);
  expect(toolResults(server.model.requests[2]).map(({ receipt }) => receipt.result)).toEqual([
    { city: 'Suzhou' },
    'order 1',
  ]);
  expect(agent.messages.map(({ role }) => role).join()).toBe(
    'user,reasoning,assistant,assistant,tool,assistant,tool,assistant',
  );
  expect(agent.messages.at(-1).content).toBe('It is on its way.');
});

it.each([undefined, true, { approved: 'yes' }])('an interrupt answered with %j is declined', async (payload) => {
  const order = countedTool('order', { confirm: true });
  const { agent } = await httpAgent({ tools: [order], turns: [{ calls: [{ tool: 'order' }] }, 'No taxi.'] });
  await agent.runAgent();
  await agent.runAgent({ resume: [{ interruptId: agent.pendingInterrupts[0].id, status: 'resolved', payload }] });
  expect([order.runs, agent.messages.at(-1).content]).toEqual([[], 'No taxi.']);
});

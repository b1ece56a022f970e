import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { EventEncoder } from '@ag-ui/encoder';
import { MastraAgent } from '@ag-ui/mastra';
import { Agent } from '@mastra/core/agent';
import { Mastra } from '@mastra/core/mastra';
import { InMemoryStore } from '@mastra/core/storage';
import { createTool } from '@mastra/core/tools';
import { z } from 'zod';

const { TEST_URL } = process.env;

/** Tells the test that a tool took effect. */
async function ran(text) {
  await fetch(`${TEST_URL}/ran`, { method: 'POST', body: JSON.stringify(text) });
  return text;
}

const payment = { id: 'pay', description: 'Pays, if the user agrees.', inputSchema: z.object({ amount: z.number() }) };
const agentWith = (id, pay) =>
  new Agent({
    id,
    name: id,
    model: { id: 'test/script', url: `${TEST_URL}/v1`, apiKey: 'none' },
    instructions: ({ requestContext }) =>
      requestContext
        .get('ag-ui')
        ?.context.map(({ value }) => value)
        .join('\n\n') ?? 'Help.',
    tools: {
      look_up: createTool({
        id: 'look_up',
        description: 'Looks a word up.',
        inputSchema: z.object({ word: z.string() }),
        execute: ({ word }) => ran(`found ${word}`),
      }),
      crash: createTool({
        id: 'crash',
        description: 'Always fails.',
        inputSchema: z.object({}),
        execute: () => Promise.reject(new Error('The ledger is closed.')),
      }),
      pay: createTool({ ...payment, ...pay }),
    },
  });

const mastra = new Mastra({
  storage: new InMemoryStore(),
  logger: false,
  agents: {
    agent: agentWith('agent', { requireApproval: true, execute: ({ amount }) => ran(`paid ${amount}`) }),
    // This tool goes ahead on any answer at all.
    suspend: agentWith('suspend', {
      suspendSchema: z.object({ message: z.string() }),
      resumeSchema: z.object({ confirmed: z.boolean() }),
      execute: ({ amount }, { agent }) =>
        agent.resumeData ? ran(`paid ${amount}`) : agent.suspend({ message: 'Pay this?' }),
    }),
  },
});

const encoder = new EventEncoder();
const server = createServer(async (request, response) => {
  const input = await json(request);
  const send = (event) => response.write(encoder.encode(event));
  response.writeHead(200, { 'content-type': encoder.getContentType() });
  new MastraAgent({ agent: mastra.getAgent(request.url.slice(1)), resourceId: 'user' })
    .run(input)
    .subscribe({ next: send, error: () => response.end(), complete: () => response.end() });
});
server.listen(0, '127.0.0.1', () => console.log(`port ${server.address().port}`));

import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { toolResults } from '../../support/agent.js';
import { countedTool, remoteAgent, serverLog, testServer } from '../../support/server-loop.js';

const PRIVATE = 'password authentication failed for user "shop"';
const fail = (fields) => {
  throw Object.assign(new Error(PRIVATE), fields);
};

async function callTool(fields) {
  const server = testServer({ tools: [countedTool('pay', fields)], turns: [{ calls: [{ tool: 'pay' }] }, 'No.'] });
  await remoteAgent(server).send();
  const [{ receipts }] = await server.handler.audit({ threadId: server.events[0].threadId });
  return { server, receipt: receipts.at(-1), seen: JSON.stringify([server.events, server.model.requests, receipts]) };
}

describe('a server tool’s error', () => {
  it.each([
    ['run', { run: () => fail() }, 'failed'],
    ['run, unsure', { run: async () => fail({ outcome: 'unknown' }) }, 'unknown'],
    ['a query builder', { run: () => ({ then: (_, reject) => reject(new Error(PRIVATE)) }) }, 'failed'],
    ['pending work', { run: (_, call) => void call.pending('Saving', Promise.reject(new Error(PRIVATE))) }, 'failed'],
    ['a lost request', { run: () => fail({ name: 'TimeoutError' }) }, 'unknown'],
    ['a preview', { confirm: true, preview: () => fail() }, 'refused'],
    ['available', { available: () => fail() }, 'refused'],
    ['the validator', { input: z.object({}).refine(() => fail()) }, 'refused'],
  ])('from %s goes to the log, and to neither the browser nor the model', async (_, fields, status) => {
    const log = serverLog();
    const { receipt, seen } = await callTool(fields);
    expect(receipt.status).toBe(status);
    expect(seen).not.toContain('authentication');
    expect(log[0]).toContain(PRIVATE);
  });

  it('keeps the body of an error response that the tool returns from both', async () => {
    serverLog();
    const { receipt, seen } = await callTool({ run: () => Response.json({ message: PRIVATE }, { status: 500 }) });
    expect(receipt.status).toBe('failed');
    expect(seen).not.toContain('authentication');
  });

  it('that is marked as meant for the user reaches both', async () => {
    const run = () => Promise.reject(Object.assign(new Error('That order is closed.'), { expose: true }));
    const { server } = await callTool({ run });
    expect(JSON.stringify(server.events)).toContain('That order is closed.');
    expect(toolResults(server.model.requests[1])[0].receipt.message).toContain('That order is closed.');
  });
});

describe('a provider', () => {
  const apiKey = 'sk-test/0123456789';

  it('that echoes the key in its reply, in pieces, shows it to nobody', async () => {
    const echo = { reasoning: `I see ${apiKey}`, text: ['Yours is sk-te', 'st/01234', '56789, not sk'] };
    const server = testServer({
      apiKey,
      turns: [{ ...echo, calls: [{ tool: 'note', input: { key: apiKey } }] }, 'Done.'],
    });
    const client = remoteAgent(server, { tools: [countedTool('note')] });
    await client.send();
    expect(client.events('reply')[0]).toMatchObject({
      reasoning: 'I see [redacted]',
      text: 'Yours is [redacted], not sk',
    });
    expect(JSON.stringify([server.events, client.thread.events])).not.toContain('01234');
  });

  it.each([
    ['part of the key', () => Response.json({ error: { message: 'Wrong key: sk-test***6789' } }, { status: 401 })],
    ['the prompt', () => Response.json({ detail: 'Bad input: Classified' }, { status: 422 })],
  ])('that quotes %s in an error is heard only in the log', async (_, turn) => {
    const log = serverLog();
    const server = testServer({ apiKey, instructions: 'Classified', turns: [turn] });
    expect((await remoteAgent(server).send()).status).toBe('failed');
    expect(JSON.stringify(server.events)).not.toMatch(/sk-test|Classified/);
    expect(log[0]).toMatch(/sk-test|Classified/);
  });
});

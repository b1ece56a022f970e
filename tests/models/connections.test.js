import { once } from 'node:events';
import { createServer } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { ask, chatStream } from './wire.js';

/** A provider that sends a whole reply, and leaves it to the test to end each response. */
async function provider() {
  const responses = [];
  const server = createServer((request, response) => {
    responses.push({ response, socket: request.socket });
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(chatStream({ content: 'Hi' }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (server.closeAllConnections(), void server.close()));
  const endpoint = `http://127.0.0.1:${server.address().port}/v1`;
  return { responses, reply: async () => (await ask([], { endpoint, fetch })).reply.text };
}

test.each(['', 'data: [DONE]\n\n'])('requests share connections that end after the reply, with %j', async (rest) => {
  const { responses, reply } = await provider();
  for (let request = 0; request < 10; request++) {
    expect(await reply()).toBe('Hi');
    responses.at(-1).response.end(rest);
    await nextTurn();
  }
  expect(new Set(responses.map(({ socket }) => socket)).size).toBeLessThan(4);
});

test('a response that stays open after its reply is closed', async () => {
  const { responses, reply } = await provider();
  expect(await reply()).toBe('Hi');
  await once(responses[0].response, 'close');
  expect(responses[0].response.writableEnded).toBe(false);
});

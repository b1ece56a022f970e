// The server loop for tests in Node, and a page that talks to an AG-UI server.
import { EventSchema, RunAgentInputSchema } from '@ag-ui/core/schemas';
import { MemorySaver } from '@langchain/langgraph';
import { format } from 'node:util';
import { expect, onTestFinished, vi } from 'vitest';
import { agUiLoop } from '../../src/ag-ui/loop.ts';
import { recover } from '../../src/agent/recover.ts';
import { Thread } from '../../src/agent/thread.ts';
import { createAgent } from '../../src/server/langgraph/index.ts';
import { scriptedModel } from '../../src/testing/index.ts';
import { testAgent } from './agent.js';
import { violations } from './strict-provider.js';

export const AGENT_URL = 'http://localhost/agent';

/** What `@hono/node-server` tells a handler about a caller on this machine. */
export const LOCAL_SOCKET = { incoming: { socket: { remoteAddress: '127.0.0.1' }, httpVersion: '1.1' } };

/** `createAgent` for a test in memory: unless `options` say otherwise, its one user is on this machine. */
export function localAgent(options) {
  const agent = createAgent({ authorize: 'local', ...options });
  return Object.assign((request) => agent(request, LOCAL_SOCKET), agent);
}

/** Until the test ends, what the server logs goes to the returned array, one line for each entry. */
export function serverLog() {
  const lines = [];
  const spy = vi.spyOn(console, 'error').mockImplementation((...parts) => lines.push(format(...parts)));
  onTestFinished(() => spy.mockRestore());
  return lines;
}

/** The body of a run that brings one message. */
export const saying = (content, id = content) => ({ messages: [{ id, role: 'user', content }] });

const eventsIn = (text) => [...text.matchAll(/^data: (.*)$/gm)].map((match) => JSON.parse(match[1]));

/**
 * Our server around a scripted model. `restart` replaces it with one that shares only the checkpointer. When the test
 * ends, every event must pass AG-UI's schemas, and every model request be one that a strict provider takes.
 */
export function testServer({ turns, checkpointer = new MemorySaver(), ...options } = {}) {
  const model = scriptedModel(turns);
  const create = () => localAgent({ upstream: 'http://model.test/v1', fetch: model.fetch, checkpointer, ...options });
  const server = {
    model,
    checkpointer,
    handler: create(),
    /** Every event sent so far. */
    events: [],
    restart: () => void (server.handler = create()),
    async fetch(url, init) {
      const response = await server.handler(new Request(url, init));
      if (!response.ok) return response;
      const watch = new TransformStream({
        transform(chunk, controller) {
          server.events.push(...eventsIn(new TextDecoder().decode(chunk)));
          controller.enqueue(chunk);
        },
      });
      return new Response(response.body.pipeThrough(watch), response);
    },
    /** Posts a run as any client might. */
    post: (input, headers) =>
      server.fetch(AGENT_URL, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...headers },
        body: JSON.stringify({ threadId: 'thread', runId: 'run', ...input }),
      }),
    run: async (...request) => eventsIn(await (await server.post(...request)).text()),
  };
  onTestFinished(() => {
    for (const event of server.events) EventSchema.parse(event);
    expect(model.requests.flatMap(violations)).toEqual([]);
  });
  return server;
}

/** `testAgent`, with its loop behind `server.fetch`. Every request must pass AG-UI's schema. */
export function remoteAgent(server, { endpoint = AGENT_URL, headers, extraBody, ...options } = {}) {
  const inputs = [];
  const fetch = (url, init) => {
    inputs.push(JSON.parse(init.body));
    return server.fetch(url, init);
  };
  const loop = async () => agUiLoop(() => ({ endpoint, fetch, headers, extraBody }));
  const client = testAgent({ ...options, api: 'ag-ui', loop });
  onTestFinished(() => inputs.forEach((input) => RunAgentInputSchema.parse(input)));
  return {
    ...client,
    inputs,
    /** Each call's latest code, or its status where it has none. */
    ends: () =>
      [...client.thread.calls.values()]
        .map(({ end, lateEnd }) => (lateEnd ?? end)?.receipt)
        .map((receipt) => receipt?.code ?? receipt?.status),
    /** Answers every approval from now on. */
    answerAll: (approved) =>
      client.thread.subscribe(({ type, call }) => type === 'approval-request' && client.agent.answer(call, approved)),
    /** A new page with the log as it is now. */
    reload() {
      const thread = new Thread({ id: client.thread.id, events: JSON.parse(JSON.stringify(client.thread.events)) });
      recover(thread);
      return remoteAgent(server, { endpoint, headers, ...options, thread });
    },
  };
}

/** A server tool that notes its runs. */
export function countedTool(name, fields) {
  const runs = [];
  const run = (input, call) => (runs.push({ input, call }), fields?.run?.(input, call) ?? `${name} ${runs.length}`);
  return { name, description: `The ${name} tool.`, ...fields, run, runs };
}

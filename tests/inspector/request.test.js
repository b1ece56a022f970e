import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { curlCommand } from '../../src/inspector/details/curl.ts';
import { wireMessagesOf } from '../../src/inspector/details/wire-messages.ts';

describe.each([
  ['first', '<page_data>{"gone":["a"]}</page_data>\n\nHi'],
  ['last, as in older traces', 'Hi\n\n<page_data>{"gone":["a"]}</page_data>'],
])("a request's messages, with the digest %s", (_, asked) => {
  const call = { name: 'save', arguments: '{"n":1}' };
  const output = '{"receipt":{"status":"done"},"page":{"omitted":1}}';
  const user = { role: 'user', content: asked };
  const tool = { role: 'tool', content: output };

  it.each([
    [
      'Chat Completions',
      {
        messages: [
          { role: 'system', content: 'Rules' },
          user,
          { role: 'assistant', tool_calls: [{ function: call }] },
          tool,
        ],
      },
    ],
    [
      'Responses',
      {
        instructions: 'Rules',
        input: [
          { role: 'user', content: [{ type: 'input_text', text: asked }] },
          { type: 'function_call', ...call },
          { type: 'function_call_output', output },
        ],
      },
    ],
    [
      'AG-UI',
      { context: [{ value: 'Rules' }], messages: [user, { role: 'assistant', toolCalls: [{ function: call }] }, tool] },
    ],
  ])('are read from a body of %s', (_, body) => {
    expect(wireMessagesOf(body)).toMatchObject([
      { text: 'Rules' },
      { role: 'user', text: 'Hi', page: { gone: ['a'] } },
      { role: 'assistant', calls: [{ name: 'save', input: { n: 1 } }] },
      { role: 'tool', result: { receipt: { status: 'done' } }, page: { omitted: 1 } },
    ]);
  });

  it('are marked new or changed, even where the words were said before', () => {
    const system = (content) => ({ role: 'system', content });
    const hi = { role: 'user', content: 'Hi' };
    const marked = wireMessagesOf({ messages: [system('B'), hi, tool, hi] }, { messages: [system('A'), user, tool] });
    expect(marked.map(({ change }) => change)).toEqual(['changed', 'changed', undefined, 'new']);
  });

  it('may be anything that extraBody put there', () => {
    expect(wireMessagesOf({ messages: [null, 7, 'Hi', { content: [null], tool_calls: [null] }] })).toHaveLength(4);
  });
});

describe('the curl command', () => {
  it('sends the exact body through a shell, whatever is in it', async () => {
    const received = [];
    const server = createServer(async (request, response) => {
      received.push({ url: request.url, headers: request.headers, body: JSON.parse(await text(request)) });
      response.end();
    }).listen(0, '127.0.0.1');
    onTestFinished(() => server.close());
    await once(server, 'listening');

    const path = "/v1/it's/[1-2]/$HOME?api-version=1&b";
    const body = { text: `'; echo $(id) \`id\` "\\n %s !! \n\x1b\x7f 周线`, long: 'x'.repeat(200_000) };
    const command = curlCommand(`http://127.0.0.1:${server.address().port}${path}`, body);
    const shell = promisify(execFile)('sh', { env: { PATH: process.env.PATH } });
    shell.child.stdin.end(command);
    await shell;

    expect(received).toMatchObject([{ url: path, body, headers: { 'content-type': 'application/json' } }]);
    expect(command.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  });
});

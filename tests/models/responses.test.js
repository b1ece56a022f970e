import { describe, expect, it } from 'vitest';
import { responsesModel } from '../../src/models/responses.ts';
import { violations } from '../support/strict-provider.js';
import { after, ask as askModel, HELLO, sse } from './wire.js';

const ask = (answers, options) => askModel(answers, { adapter: responsesModel, ...options });
const event = (type, fields) => ({ type: `response.${type}`, ...fields });
const completed = (output = []) =>
  event('completed', { response: { status: 'completed', output, usage: { input_tokens: 5, output_tokens: 2 } } });
const stream = (...items) =>
  sse(...items.map((item, index) => event('output_item.done', { output_index: index, item })), completed());
const bodyFor = async (request, options) => (await ask(stream(), { request, ...options })).fetched[0].body;
const refusal = (message) => Response.json({ error: { message } }, { status: 400 });

const THOUGHT = {
  type: 'reasoning',
  id: 'rs_1',
  summary: [{ type: 'summary_text', text: 'Hm.' }],
  encrypted_content: 'sealed',
};
const MESSAGE = {
  type: 'message',
  id: 'msg_1',
  role: 'assistant',
  phase: 'commentary',
  content: [{ type: 'output_text', text: 'Looking.' }],
};
const CALL = { type: 'function_call', id: 'fc_1', call_id: 'call_1', name: 'look', arguments: '{"at":1}' };
const PLAIN_CALL = { type: 'function_call', call_id: 'call_1', name: 'look', arguments: '{"at":1}' };

describe('a request', () => {
  it('is stateless, with images, loose tools and the cap', async () => {
    const image = 'data:image/png;base64,AAAA';
    const tools = [{ name: 'look', description: 'Look.', parameters: { $schema: 'x', type: 'object' } }];
    const request = { ...HELLO, tools, messages: [{ role: 'user', text: 'This?', images: [image] }] };
    const { fetched } = await ask(stream(), {
      request,
      maxOutputTokens: 50,
      endpoint: 'https://models.test/v1/chat/completions',
    });
    expect(fetched[0].url).toBe('https://models.test/v1/responses');
    expect(fetched[0].body).toMatchObject({
      instructions: 'Be brief.',
      input: [
        {
          role: 'user',
          content: [
            { type: 'input_text', text: 'This?' },
            { type: 'input_image', image_url: image },
          ],
        },
      ],
      tools: [{ type: 'function', name: 'look', strict: false }],
      store: false,
      include: ['reasoning.encrypted_content'],
      max_output_tokens: 50,
    });
    expect(violations(fetched[0].body)).toEqual([]);
  });

  it('returns items in order, to the same model only', async () => {
    const { reply } = await ask(stream(THOUGHT, MESSAGE, CALL));
    expect(reply).toMatchObject({ text: 'Looking.', reasoning: 'Hm.', usage: { input: 5, output: 2 } });
    expect((await bodyFor(after(reply))).input.slice(1, 4)).toEqual([THOUGHT, MESSAGE, CALL]);
    const other = await bodyFor(after(reply), { model: 'large' });
    expect(JSON.stringify(other)).not.toMatch(/sealed|fc_1|msg_1/);
    expect(violations(other)).toEqual([]);
  });

  it('leaves out reasoning that the server could not take back', async () => {
    const bare = await ask(stream({ ...THOUGHT, encrypted_content: null }, { ...CALL, arguments: '{"at":' }));
    expect((await bodyFor(after(bare.reply))).input[1]).toEqual({ ...PLAIN_CALL, arguments: '{}' });
    const alone = await ask(stream(THOUGHT));
    expect((await bodyFor(after(alone.reply))).input[1]).toEqual({ type: 'message', role: 'assistant', content: '…' });
  });

  it('goes again without reasoning that the server cannot decrypt', async () => {
    const { reply } = await ask(stream(THOUGHT, CALL));
    const answers = [refusal('The encrypted content for item rs_1 could not be verified.'), stream()];
    expect((await ask(answers, { request: after(reply) })).fetched.map(({ body }) => body.input[1])).toEqual([
      THOUGHT,
      PLAIN_CALL,
    ]);
  });

  it('stops asking for reasoning from a model that has none', async () => {
    const { fetched } = await ask([refusal('Encrypted content is not supported with this model.'), stream()], {
      model: 'plain',
    });
    expect(fetched.map(({ body }) => 'include' in body)).toEqual([true, false]);
  });
});

describe('a reply', () => {
  it('shows each word once, and each message as a paragraph', async () => {
    const { reply, shown } = await ask(
      sse(
        event('output_text.delta', { output_index: 0, item_id: 'a', delta: 'Look' }),
        event('output_text.delta', { output_index: 0, item_id: 'b', delta: 'ing.' }),
        event('output_item.done', { output_index: 0, item: MESSAGE }),
        event('refusal.delta', { output_index: 1, delta: 'No.' }),
        completed([MESSAGE]),
      ),
    );
    expect([reply.text, shown.text]).toEqual(['Looking.\n\nNo.', 'Looking.\n\nNo.']);
  });

  const announced = [
    event('output_item.added', { output_index: 0, item: { ...MESSAGE, content: [] } }),
    event('output_item.added', { output_index: 1, item: { ...CALL, arguments: '' } }),
  ];
  it.each([[[]], [announced]])('may come whole in the last event', async (before) => {
    const { reply } = await ask(sse(...before, completed([MESSAGE, CALL])));
    expect(reply).toMatchObject({ text: 'Looking.', calls: [{ id: 'call_1', name: 'look', arguments: '{"at":1}' }] });
  });

  it.each([
    ['max_output_tokens', 'length'],
    ['content_filter', 'filtered'],
  ])('says that %s cut it, and repairs nothing', async (reason, finish) => {
    const { reply } = await ask(
      sse(
        event('output_item.added', { output_index: 0, item: { ...CALL, arguments: '' } }),
        event('function_call_arguments.delta', { output_index: 0, delta: '{"at":13' }),
        event('incomplete', { response: { status: 'incomplete', incomplete_details: { reason } } }),
      ),
    );
    expect(reply).toMatchObject({ finish, calls: [{ arguments: '{"at":13' }] });
  });

  it.each([
    ['cut_short', sse(event('output_item.done', { output_index: 0, item: CALL }))],
    ['server', sse(event('failed', { response: { error: { code: 'server_error', message: 'Oops.' } } }))],
    ['context_overflow', sse({ type: 'error', code: 'context_length_exceeded', message: 'Too much.' })],
    ['reply_too_large', stream(...Array(65).fill(CALL))],
    ['reply_too_large', stream({ ...CALL, arguments: 'x'.repeat(2 ** 21) })],
  ])('fails as %s', async (kind, answer) => expect((await ask(answer)).fault.kind).toBe(kind));
});

import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { FRONTEND_STORE } from '../../src/targets/frontend-store.ts';
import { violations } from '../support/strict-provider.js';
import { after, ask, chatStream, HELLO } from './wire.js';

const bodyFor = async (request, options) => (await ask(chatStream(), { request, ...options })).fetched[0].body;
const refusal = (message) => Response.json({ error: { message } }, { status: 400 });
const call = (fields) => ({ index: 0, id: 'functions.look:0', function: { name: 'look', arguments: '{}' }, ...fields });
const withTools = (...tools) => ({
  ...HELLO,
  tools: tools.map((tool) => ({ name: 'look', description: 'Look.', parameters: {}, ...tool })),
});

describe('the body', () => {
  it('holds only what every provider takes, until more is set', async () => {
    const messages = [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Hi' },
    ];
    expect(await bodyFor(HELLO, { model: undefined })).toEqual({
      messages,
      stream: true,
      stream_options: { include_usage: true },
    });
    const settings = { temperature: 0, maxOutputTokens: 9, extraBody: { stream_options: undefined, top_k: 1 } };
    expect(await bodyFor(HELLO, settings)).toEqual({
      model: 'small',
      messages,
      stream: true,
      temperature: 0,
      max_tokens: 9,
      top_k: 1,
    });
  });

  it('has images as parts, with no empty text', async () => {
    const url = 'data:image/png;base64,AAAA';
    const { messages } = await bodyFor({ ...HELLO, messages: [{ role: 'user', text: '', images: [url] }] });
    expect(messages[1].content).toEqual([{ type: 'image_url', image_url: { url } }]);
  });

  it('is valid after a reply that was not', async () => {
    const calls = [
      { id: 'a', name: 'no such.tool', arguments: '{"n":13' },
      { id: 'a', name: '', arguments: 'null' },
    ];
    const body = await bodyFor(after({ text: 'Cut \ud83d', calls }));
    expect(violations(body)).toEqual([]);
    expect(body.messages[2].tool_calls.map((sent) => sent.function.arguments)).toEqual(['{}', '{}']);
  });

  it('learns the name of the token cap from one refusal', async () => {
    const settings = { model: 'reasoner', maxOutputTokens: 9 };
    const no = refusal("'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.");
    const { fetched } = await ask([no, chatStream()], settings);
    const bodies = [...fetched.map(({ body }) => body), await bodyFor(HELLO, settings)];
    expect(bodies.map((body) => [body.max_tokens, body.max_completion_tokens])).toEqual([
      [9, undefined],
      [undefined, 9],
      [undefined, 9],
    ]);
  });
});

describe('reasoning', () => {
  const signed = { google: { thought_signature: 'sealed' } };
  const text = (fields) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] });
  const encrypted = { type: 'reasoning.encrypted', index: 0, data: 'sealed' };

  it.each([
    [[{ reasoning_content: 'H' }, { reasoning_content: 'm' }], { reasoning_content: 'Hm' }],
    [[{ reasoning_content: '' }], { reasoning_content: '' }],
    [[{ reasoning: 'Hm' }], { reasoning: 'Hm' }],
    [[{ extra_content: signed }], { extra_content: signed }],
    [[{ content: '<think>Hm</think>' }], {}],
    [
      [
        text({ text: 'H', signature: '' }),
        text({ text: 'm' }),
        text({ signature: 's' }),
        { reasoning_details: [encrypted] },
      ],
      { reasoning_details: [...text({ text: 'Hm', signature: 's' }).reasoning_details, encrypted] },
    ],
  ])('goes back as it came, to the same endpoint and model only: %j', async (deltas, expected) => {
    const { reply } = await ask(chatStream(...deltas, { tool_calls: [call({ extra_content: signed })] }));
    const sent = { type: 'function', function: { name: 'look', arguments: '{}' } };
    expect((await bodyFor(after(reply), { endpoint: 'https://models.test/v1/' })).messages[2]).toEqual({
      role: 'assistant',
      content: '',
      tool_calls: [{ ...sent, id: 'functions.look:0', extra_content: signed }],
      ...expected,
    });
    for (const elsewhere of [{ endpoint: 'https://other.test/v1' }, { model: 'large' }]) {
      const body = await bodyFor(after(reply), elsewhere);
      expect(body.messages[2]).toEqual({ role: 'assistant', content: '', tool_calls: [{ ...sent, id: 'call00000' }] });
      expect(violations(body)).toEqual([]);
    }
  });

  it.each([
    ['The `reasoning_content` in the thinking mode must be passed back to the API.', { reasoning_content: '' }],
    ['thinking is enabled but reasoning_content is missing in assistant tool call message', { reasoning_content: ' ' }],
    [
      'Function call is missing a thought_signature.',
      { tool_calls: [{ extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } }] },
    ],
  ])('is stood in for when another model made the calls: %s', async (message, expected) => {
    const request = after({ text: '', calls: [{ id: 'a', name: 'look', arguments: '{}' }] });
    const { fetched } = await ask([refusal(message), chatStream()], { request, model: message });
    expect(fetched[1].body.messages[2]).toMatchObject(expected);
  });
});

it('fills in the reasoning of a call that came with none, for a provider that counts it as missing', async () => {
  const model = 'thinker';
  const { reply } = await ask(chatStream({ reasoning_content: '', tool_calls: [call()] }), { model });
  const no = refusal('thinking is enabled but reasoning_content is missing in assistant tool call message');
  const { fetched } = await ask([no, chatStream()], { request: after(reply), model });
  expect(fetched.map(({ body }) => body.messages[2].reasoning_content)).toEqual(['', ' ']);
});

describe('tools', () => {
  const sent = async (parameters) => {
    const before = structuredClone(parameters);
    const body = await bodyFor(withTools({ parameters }));
    expect(violations(body)).toEqual([]);
    expect(parameters).toEqual(before);
    return body.tools[0].function.parameters;
  };
  const object = (properties, required) => ({ type: 'object', properties, ...(required && { required }) });
  const string = { type: 'string' };

  it('include frontend_store just as it is defined', async () => {
    expect(await sent(FRONTEND_STORE.parameters)).toEqual(FRONTEND_STORE.parameters);
  });

  it('keep a schema that is already portable', async () => {
    const schema = object(
      { $ref: string, not: { ...string, default: { $schema: 1 } }, tags: { type: 'array', items: string } },
      ['tags'],
    );
    expect(await sent(schema)).toEqual(schema);
  });

  it.each([
    ['no parameters', {}, object({})],
    [
      'references',
      { $schema: 'x', $defs: { 'a/b': string }, ...object({ a: { $ref: '#/$defs/a~1b', title: 'A' } }) },
      object({ a: { ...string, title: 'A' } }),
    ],
    ['an enum with no type', object({ a: { enum: ['1d', '1w'] } }), object({ a: { ...string, enum: ['1d', '1w'] } })],
    ['a limit with no type', object({ a: { minimum: 1 } }), object({ a: { type: 'number', minimum: 1 } })],
    [
      'a choice of constants',
      object({ a: { oneOf: [{ const: 'r', title: 'Red' }, { const: 'g' }] } }),
      object({ a: { ...string, enum: ['r', 'g'], description: '"r": Red' } }),
    ],
    [
      'a choice of types',
      object({ a: { oneOf: [string, { type: 'number' }] } }),
      object({ a: { anyOf: [string, { type: 'number' }], description: 'One of: string | number' } }),
    ],
    [
      'a list of types',
      object({ a: { type: ['string', 'number'] } }),
      object({ a: { anyOf: [string, { type: 'number' }], description: 'One of: string | number' } }),
    ],
    [
      'parts below the root',
      object({ a: { allOf: [string, { maxLength: 2 }] } }),
      object({ a: { ...string, maxLength: 2 } }),
    ],
    [
      'a limit of OpenAPI 3.0',
      object({ a: { type: 'number', maximum: 5, exclusiveMaximum: true } }),
      object({ a: { type: 'number', exclusiveMaximum: 5 } }),
    ],
    [
      'escapes in a pattern',
      object({ a: { ...string, pattern: '^\\d{3}\\-[\\w.]+$' } }),
      object({ a: { ...string, pattern: '^[0-9]{3}[-][A-Za-z0-9_.]+$' } }),
    ],
    [
      'a pattern that no grammar takes',
      object({ a: { ...string, pattern: '\\S' } }),
      object({ a: { ...string, description: 'Must match /\\S/.' } }),
    ],
    [
      'a list of types',
      object({ a: { type: ['string', 'null'], enum: ['x', null] } }),
      object({
        a: { anyOf: [{ ...string, enum: ['x'] }, { type: 'null' }], description: expect.stringContaining('"x"') },
      }),
    ],
    ['a required field that is not a property', object({ a: string }, ['a', 'b']), object({ a: string }, ['a'])],
    ['a bare array', object({ a: { type: 'array' } }), object({ a: { type: 'array', items: {} } })],
    [
      'a tuple',
      object({ a: { type: 'array', items: [string] } }),
      object({ a: { type: 'array', prefixItems: [string], items: {} } }),
    ],
    [
      'a free-form object',
      object({ a: { type: 'object' } }),
      object({ a: { ...object({}), additionalProperties: true } }),
    ],
    ['required on a string', object({ a: { ...string, required: true } }), object({ a: string })],
    [
      'type beside anyOf',
      object({ a: { ...string, anyOf: [{ const: 'x' }] } }),
      object({ a: { ...string, enum: ['x'] } }),
    ],
    [
      'a choice at the root',
      { oneOf: [object({ is: { const: 1 }, a: string }, ['is', 'a']), object({ is: { const: 2 } }, ['is'])] },
      object({ is: { type: 'number', enum: [1, 2] }, a: string }, ['is']),
    ],
    [
      'one of two fields required',
      { ...object({ a: string, b: string }), anyOf: [{ required: ['a'] }, { required: ['b'] }] },
      object({ a: string, b: string }),
    ],
    [
      'parts at the root',
      { allOf: [object({ a: string }, ['a']), object({ b: string })] },
      object({ a: string, b: string }, ['a']),
    ],
  ])('are made portable with %s', async (_name, schema, expected) => expect(await sent(schema)).toEqual(expected));

  it('give a type to every property', async () => {
    const { properties } = await sent(object({ a: true, b: {}, c: { enum: [1, 'x', null] }, d: false }));
    expect(Object.values(properties).map(({ anyOf }) => anyOf.length)).toEqual([6, 6, 3]);
  });

  it('take what zod writes, recursion too', async () => {
    const tree = z.object({
      at: z.tuple([z.number(), z.number()]),
      labels: z.record(z.string(), z.string()).nullable(),
      get children() {
        return z.array(tree);
      },
    });
    expect(Object.keys((await sent(z.toJSONSchema(tree))).properties)).toEqual(['at', 'labels', 'children']);
  });

  it('go under portable names, and come back under their own', async () => {
    const request = withTools({ name: 'orders.get' }, { name: 'orders_get' }, { name: '查询' }, { name: '下单' });
    const body = await bodyFor(request);
    expect(violations(body)).toEqual([]);
    const calls = body.tools.map((tool, index) =>
      call({ index, id: `c${index}`, function: { name: tool.function.name } }),
    );
    const { reply } = await ask(chatStream({ tool_calls: calls }), { request });
    expect(reply.calls.map(({ name }) => name)).toEqual(['orders.get', 'orders_get', '查询', '下单']);
  });
});

describe('the strict provider', () => {
  const user = { role: 'user', content: 'Hi' };
  const calling = (input = '{}') => ({
    role: 'assistant',
    content: '',
    tool_calls: [{ id: 'a', function: { name: 'x', arguments: input } }],
  });
  const result = { role: 'tool', tool_call_id: 'a', content: '{}' };
  const tools = (parameters) => [{ type: 'function', function: { name: 'x', parameters } }];

  it.each([
    [/has no result/, { messages: [user, calling(), user] }],
    [/has no call/, { messages: [user, result] }],
    [/after a tool message/, { messages: [user, calling(), result, user] }],
    [/not JSON/, { messages: [user, calling('{'), result] }],
    [/empty assistant/, { messages: [user, { role: 'assistant', content: '' }, user] }],
    [/tools: empty/, { messages: [user], tools: [] }],
    [/without items/, { messages: [user], tools: tools({ type: 'object', properties: { a: { type: 'array' } } }) }],
    [/leads to nothing/, { input: [user, { type: 'reasoning' }, user], tools: undefined }],
  ])('refuses with %s', (reason, body) => {
    expect(violations({ tools: tools(), ...body })).toEqual([expect.stringMatching(reason)]);
  });
});

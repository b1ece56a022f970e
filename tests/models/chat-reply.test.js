import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ask, chatStream, cut, delta, sse, streamed } from './wire.js';

const piece = (index, id, name, input) => ({ index, id, function: { name, arguments: input } });
const INVENTED = expect.stringMatching(/^[a-z0-9]{9}$/);
const _ = undefined;
const OSLO = '{"city":"Oslo"}';

describe('calls', () => {
  it.each([
    [
      'interleaved fragments',
      [piece(0, 'a', 'x', '{"n"'), piece(1, 'b', 'y', '{'), piece(0, _, _, ':1}'), piece(1, _, _, '}')],
      [
        ['a', 'x', '{"n":1}'],
        ['b', 'y', '{}'],
      ],
    ],
    [
      'no index',
      [piece(_, 'a', 'x', '{'), piece(_, _, _, '}'), piece(_, 'b', 'x', '{}')],
      [
        ['a', 'x', '{}'],
        ['b', 'x', '{}'],
      ],
    ],
    ['a first index of 1', [piece(1, 'a', 'x', '{'), piece(1, _, _, '}')], [['a', 'x', '{}']]],
    [
      'one index for all',
      [piece(0, 'a', 'x', '{}'), piece(0, 'b', 'x', '{}')],
      [
        ['a', 'x', '{}'],
        ['b', 'x', '{}'],
      ],
    ],
    [
      'empty later fields',
      [piece(0, 'a', 'x', null), piece(0, '', '', '{'), piece(0, null, null, '}')],
      [['a', 'x', '{}']],
    ],
    ['the name in every fragment', [piece(0, 'a', 'x', '{"n":'), piece(0, 'a', 'x', '{}}')], [['a', 'x', '{"n":{}}']]],
    [
      'no id and no index',
      [piece(_, _, 'x', '{}'), piece(_, '', 'x', '{}')],
      [
        [INVENTED, 'x', '{}'],
        [INVENTED, 'x', '{}'],
      ],
    ],
    [
      'one id for all',
      [piece(0, 'a', 'x', '{}'), piece(1, 'a', 'x', '{}')],
      [
        ['a', 'x', '{}'],
        [INVENTED, 'x', '{}'],
      ],
    ],
    ...[_, 'x'].flatMap((name) =>
      [_, 'a'].flatMap((id) =>
        [
          ['{}', OSLO],
          ['{}', '{"city":', '"Oslo"}'],
          [OSLO, '{}'],
          [OSLO, OSLO],
          ['{"city":', '"Oslo"}', OSLO],
          ['{"ci', '{"city":"O', OSLO],
          ['```json\n', OSLO, '\n```'],
        ].map(([first, ...rest]) => [
          `${[first, ...rest].join(' then ')}, and later the id ${id} and the name ${name}`,
          [piece(0, 'a', 'x', first), ...rest.map((input) => piece(0, id, name, input))],
          [['a', 'x', OSLO]],
        ]),
      ),
    ),
    [
      'two different objects, unrepaired',
      [piece(0, 'a', 'x', '{"n":1}'), piece(0, _, _, '{"n":2}')],
      [['a', 'x', '{"n":1}{"n":2}']],
    ],
    ['a new id in every fragment', [piece(0, 'a', 'x', '{"n":'), piece(0, 'b', 'x', '1}')], [['a', 'x', '{"n":1}']]],
    ['arguments as an object', [piece(0, 'a', 'x', { n: 1 })], [['a', 'x', '{"n":1}']]],
    [
      'empty and cut arguments, unrepaired',
      [piece(0, 'a', 'x', ''), piece(1, 'b', 'x', '{"n":13')],
      [
        ['a', 'x', ''],
        ['b', 'x', '{"n":13'],
      ],
    ],
  ])('are read with %s', async (_name, fragments, expected) => {
    const apart = fragments.map((fragment) => ({ tool_calls: [fragment] }));
    for (const deltas of [apart, [{ tool_calls: fragments }]]) {
      const { reply } = await ask(chatStream(...deltas));
      expect(reply.calls.map((call) => [call.id, call.name, call.arguments])).toEqual(expected);
    }
  });

  it('may number 64, and no more', async () => {
    const many = (length) => chatStream({ tool_calls: Array.from({ length }, (_, n) => piece(n, `c${n}`, 'x', '{}')) });
    expect((await ask(many(64))).reply.calls).toHaveLength(64);
    expect((await ask(many(65))).fault).toMatchObject({
      kind: 'reply_too_large',
      message: expect.stringContaining('64'),
    });
  });
});

describe('words', () => {
  it.each([
    [{ reasoning_content: 'Hm', content: 'Hi' }, 'Hm', 'Hi'],
    [{ reasoning: 'Hm', content: null }, 'Hm', ''],
    [{ reasoning: 'Hm', reasoning_content: 'Hm' }, 'Hm', ''],
    [
      {
        content: [
          { type: 'thinking', thinking: [{ type: 'text', text: 'Hm' }] },
          { type: 'text', text: 'Hi' },
        ],
      },
      'Hm',
      'Hi',
    ],
    [{ refusal: 'No' }, '', 'No'],
  ])('are found in %j', async (fields, reasoning, text) => {
    const { reply, shown } = await ask(chatStream(fields));
    expect(reply).toMatchObject({ reasoning, text });
    expect(shown).toEqual({ reasoning, text });
  });

  it.each([
    ['\n<think>a < b </t</think>\n\nHi <think>', 'a < b </t', 'Hi <think>'],
    ['<think>cut </thi', 'cut </thi', ''],
    ['<thin', '', '<thin'],
    [' Use <think>x</think>', '', ' Use <think>x</think>'],
  ])('are split from think tags in %j, wherever the deltas end', async (content, reasoning, text) => {
    for (let size = 1; size <= content.length; size++) {
      const deltas = content.match(new RegExp(`[^]{1,${size}}`, 'g')).map((part) => ({ content: part }));
      expect((await ask(chatStream(...deltas))).shown).toEqual({ reasoning, text });
    }
  });

  it('survive any split of the bytes, and any line ending', async () => {
    const texts = fc.array(fc.string({ unit: 'grapheme' }), { maxLength: 8 });
    const property = fc.asyncProperty(
      texts,
      fc.integer({ min: 1, max: 1e6 }),
      fc.constantFrom('\n', '\r\n'),
      async (parts, seed, newline) => {
        const bytes = Buffer.from(
          chatStream({ content: '好' }, ...parts.map((content) => ({ content }))).replaceAll('\n', newline),
        );
        expect((await ask(streamed(cut(bytes, seed, 20)))).reply.text).toBe(`好${parts.join('')}`);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it('may fill 2 MB, whatever their framing weighs, and no more', async () => {
    const full = Array(2048).fill({ content: 'x'.repeat(1024), padding: 'x'.repeat(2048) });
    expect((await ask(chatStream(...full))).reply.text).toHaveLength(2 ** 21);
    expect((await ask(chatStream(...full, { content: '!' }))).fault.kind).toBe('reply_too_large');
  });
});

describe('the end', () => {
  const HI = delta({ content: 'Hi' });

  it.each([
    ['no finish reason', sse(HI, '[DONE]')],
    ['no [DONE]', sse(HI, delta({}, 'stop'))],
    ['no last blank line', sse(HI, '[DONE]').trimEnd()],
    ['keep-alives and empty choices', `: wait\n\nevent: ping\n\ndata:\n\n${sse({ choices: [] }, HI, '[DONE]')}`],
    ['a socket left open', streamed([sse(HI, '[DONE]'), new Promise(() => {})])],
    ['the wrong content type', new Response(sse(HI, '[DONE]'))],
  ])('is found with %s', async (_name, answer) => {
    expect((await ask(answer)).reply).toMatchObject({ text: 'Hi', finish: 'complete' });
  });

  it.each([
    ['length', 'length'],
    ['model_length', 'length'],
    ['content_filter', 'filtered'],
    ['tool_calls', 'complete'],
  ])('reads %s as %s', async (finishReason, finish) => {
    expect((await ask(sse(delta({}, finishReason), delta({}), '[DONE]'))).reply).toMatchObject({
      finish,
      finishReason,
    });
  });

  it('has the last usage, wherever it was put', async () => {
    const usage = (n) => ({ prompt_tokens: 9, completion_tokens: n, prompt_tokens_details: { cached_tokens: 4 } });
    const { reply } = await ask(sse({ ...HI, usage: usage(1) }, delta({}, 'stop'), { choices: [{ usage: usage(2) }] }));
    expect(reply.usage).toEqual({ input: 9, output: 2, cached: 4 });
    expect(reply.raw).toMatchObject({
      choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }],
      usage: usage(2),
    });
  });
});

import { describe, expect, test } from 'vitest';
import { createSession } from '../../src/session/index.ts';
import { scriptedModel } from '../../src/testing/index.ts';
import { estimateTokens } from '../../src/util/tokens.ts';
import { add, listPort } from '../support/agent.js';
import { BOTH_LOOPS } from '../support/both-loops.js';

const MARKUP = '<｜DSML｜tool_calls>\n<｜DSML｜invoke name="save">';
const IMAGE = `data:image/png;base64,${'A'.repeat(4000)}`;
const refusal = (message, status = 400) => Response.json({ error: { message } }, { status });
const holds = (request, text) => JSON.stringify(request).includes(text);

describe.each(BOTH_LOOPS)('in the loop of the %s', (_, agentOf) => {
  /** An agent whose provider answers every request with `answer`. */
  function start(answer, options) {
    const agent = agentOf({ turns: Array(80).fill(answer), ...options });
    const statuses = async (...messages) => {
      const results = [];
      for (const message of messages) results.push(await agent.agent.send(message.text ? message : { text: message }));
      return results.map(({ status, error }) => error?.kind ?? status);
    };
    return {
      ...agent,
      statuses,
      notices: () =>
        agent
          .events('window-notice')
          .map(({ kind }) => kind)
          .filter((kind) => kind !== 'trimmed'),
    };
  }

  test.each([
    ['markup', MARKUP],
    ['markup in reasoning', { reasoning: `Hm. ${MARKUP}` }],
    ['a malformed call', { finishReason: 'function_call_filter: MALFORMED_FUNCTION_CALL' }],
  ])('after %s the model is asked once more', async (_, broken) => {
    const { port, store } = listPort();
    const { send, model } = agentOf({ ports: [port], turns: [broken, { calls: [add('a')] }, 'Added.'] });
    expect([await send(), store.items]).toEqual([{ status: 'done', text: 'Added.' }, ['a']]);
    expect(model.requests.map((request) => holds(request, 'nothing ran'))).toEqual([false, true, false]);
  });

  test('markup is never an answer, and the run names the cause', async () => {
    const { statuses, events, model } = start(`Saving.\n${MARKUP}`);
    expect(await statuses('Save')).toEqual(['call_as_text']);
    expect(events('reply').map(({ text }) => text)).toEqual(['']);
    expect(model.requests).toHaveLength(2);
  });

  test('the words before markup are taken back', async () => {
    const broken = { reasoning: 'Hm.', text: ['Saving.\n', MARKUP] };
    const { send, events, thread } = agentOf({ turns: [broken, 'Nothing to save.'] });
    expect(await send()).toEqual({ status: 'done', text: 'Nothing to save.' });
    expect(events('reply')).toMatchObject([{ text: 'Nothing to save.', reasoning: '' }]);
    expect(JSON.stringify(events('remote'))).not.toMatch(/Saving|Hm\./);
    expect(thread.messages.map(({ content }) => content)).toEqual(['Go', 'Nothing to save.']);
  });

  test('reasoning that only a closing tag gives away is not said, before a call either', async () => {
    const turns = [{ text: 'Hm.\n</think>\nAdding.', calls: [add('a')] }, 'Added.'];
    const { send, events } = agentOf({ ports: [listPort().port], turns });
    await send();
    const said = events('reply').filter(({ text }) => text);
    expect(said).toMatchObject([{ text: 'Adding.', reasoning: 'Hm.\n' }, { text: 'Added.' }]);
  });

  test('a tag that closes reasoning is not shown', async () => {
    const { text } = await agentOf({ turns: ['Hm.\n</think>\n\nHello.<|im_end|>'] }).send();
    expect(text).toBe('Hello.');
  });

  test('a tool with any name works', async () => {
    const tools = [{ name: 'orders.search', description: 'Search.', run: () => 'found' }];
    const { send, outcomes } = agentOf({ tools, turns: [{ calls: [{ tool: 'orders_search' }] }, 'Ok.'] });
    await send();
    expect(outcomes()).toEqual(['done']);
  });

  describe('what the provider refuses', () => {
    const refusing =
      (text, message, answer = () => 'Ok.') =>
      (request) =>
        holds(request, text) ? refusal(message) : answer(request);

    test('is not sent again, if it is a message', async () => {
      const { statuses, model } = start(refusing('banned', 'Content Exists Risk'));
      expect(await statuses('First', 'A banned word', 'Other')).toEqual(['done', 'content_refused', 'done']);
      expect([model.requests.length, holds(model.requests[2], 'First')]).toEqual([3, true]);
    });

    test('is not sent again, if it is a result, whose status stays', async () => {
      const tools = [{ name: 'save', description: 'Save.', run: () => 'banned' }];
      const answer = ({ messages }) => (messages.length === 2 ? { calls: [{ tool: 'save' }] } : 'Ok.');
      const { statuses, model } = start(refusing('banned', 'Content Exists Risk', answer), { tools });
      expect(await statuses('Save', 'Other')).toEqual(['content_refused', 'done']);
      expect(JSON.parse(model.requests[2].messages[3].content).receipt).toEqual({ status: 'done' });
    });

    test.each([
      ['a message, in words that we do not know', 'No.', 'A banned word', []],
      ['an image', 'unknown variant `image_url`', { text: 'Look', images: ['data:image/png;base64,banned'] }, []],
      ['a state', 'Content Exists Risk', 'Second', ['banned']],
    ])('is found and left out, if it is %s', async (_, message, sent, items) => {
      const { port, edit } = listPort();
      const { statuses, model, notices } = start(refusing('banned', message), { ports: [port] });
      await statuses('First');
      edit(items);
      expect((await statuses(sent, 'Third')).at(-1)).toBe('done');
      const count = model.requests.length;
      expect([await statuses('Fourth'), model.requests.length, notices()]).toEqual([['done'], count + 1, ['left_out']]);
      expect(['First', 'Third'].every((text) => holds(model.requests.at(-1), text))).toBe(true);
    });

    test('costs the thread nothing, if leaving things out does not help', async () => {
      let isBroken = true;
      const { statuses, model, notices } = start(() => (isBroken ? refusal('A wrong setting.') : 'Ok.'));
      await statuses('First', 'Second');
      isBroken = false;
      expect([await statuses('Third'), notices()]).toEqual([['done'], []]);
      expect(holds(model.requests.at(-1), 'Left out')).toBe(false);
    });
  });

  test("a gateway's limit is named, and the history stays", async () => {
    const page = () => new Response('<html><title>413 Request Entity Too Large</title></html>', { status: 413 });
    const { statuses, model } = start((request) => (holds(request, IMAGE) ? page() : 'Ok.'));
    const messages = ['First', 'Second', { text: 'Look', images: [IMAGE] }, 'Third'];
    expect(await statuses(...messages)).toEqual(['done', 'done', 'body_too_large', 'done']);
    expect([model.requests.length, holds(model.requests[3], 'Second')]).toEqual([4, true]);
  });

  describe('a server with a context of 4,096 tokens', () => {
    const tokensOf = (value) => Math.round(0.8 * estimateTokens(JSON.stringify(value ?? '').replaceAll('\\', '')));
    const sizeOf = ({ tools, messages }) => tokensOf(tools) + tokensOf(messages.map(({ content }) => content));
    const dropOldest = ({ tools, messages: [system, ...rest] }) => {
      while (sizeOf({ tools, messages: [system, ...rest] }) > 4096) rest.shift();
      return sizeOf({ tools, messages: [system, ...rest] });
    };
    const LONG = Array.from({ length: 14 }, (_, n) => `Message ${n}. ${'Some words. '.repeat(150)}`);

    test.each([
      ['drops old messages', dropOldest],
      ['cuts to its context', (request) => Math.min(sizeOf(request), 4096)],
      ['cuts to half of it', (request) => (sizeOf(request) > 4096 ? 2050 : sizeOf(request))],
    ])('that %s is noticed, and later requests fit', async (_, count) => {
      const { statuses, model, events } = start((request) => ({
        text: 'Ok.',
        usage: { input: count(request), output: 1 },
      }));
      await statuses(...LONG);
      expect(events('window-notice').filter(({ tokens }) => tokens)).toMatchObject([
        { kind: 'context_cut', tokens: 4096 },
      ]);
      expect(model.requests.filter((request) => sizeOf(request) > 4096).length).toBeLessThanOrEqual(2);
    });

    test('gets no call run that was made from a cut prompt', async () => {
      const { port, store } = listPort();
      const answer = (request) => {
        const isCut = sizeOf(request) > 4096;
        return {
          ...(isCut ? { calls: [add('a')] } : { text: 'Ok.' }),
          usage: { input: isCut ? 2050 : sizeOf(request), output: 1 },
        };
      };
      const { statuses, notices } = start(answer, { ports: [port] });
      expect([await statuses(...LONG), store.items, notices()]).toEqual([LONG.map(() => 'done'), [], ['context_cut']]);
    });

    test('is not suspected behind a router whose servers count differently', async () => {
      let count = 0;
      const usage = (request) => ({ input: Math.round(sizeOf(request) * (count++ % 2 ? 0.85 : 1)), output: 1 });
      const { statuses, notices } = start((request) => ({ text: 'Ok.', usage: usage(request) }));
      await statuses(LONG[0] + LONG[1] + LONG[2] + LONG[3], 'And?', 'And?', 'And?');
      expect(notices()).toEqual([]);
    });

    test('is not suspected where prompts are read whole', async () => {
      const count = (request) =>
        sizeOf(request) - Math.round(0.25 * (JSON.stringify(request).match(/话/g)?.length ?? 0));
      const { statuses, notices } = start((request) => ({ text: 'Ok.', usage: { input: count(request), output: 1 } }));
      await statuses(...LONG.slice(0, 6), '话'.repeat(5000), ...LONG.slice(0, 3));
      expect(notices()).toEqual([]);
    });
  });
});

test("a session's state says that the server cut the request, and to what size", async () => {
  const { fetch } = scriptedModel([{ text: 'Ok.', usage: { input: 4096, output: 1 } }]);
  const session = createSession({ endpoint: 'http://model.test/v1', fetch, ports: [] });
  await session.send('Some words. '.repeat(2000));
  expect(session.state.messages[1].parts).toContainEqual(
    expect.objectContaining({ type: 'trim', cause: 'context_cut', tokens: 4096 }),
  );
});

import { expect, test } from 'vitest';
import { add, listPort, testAgent } from '../support/agent.js';

test('a task takes two requests, and the log holds every stage', async () => {
  const { port, store } = listPort();
  const { send, thread, results, model } = testAgent({ ports: [port], turns: [{ calls: [add('tea')] }, 'Added.'] });

  expect(await send('Add tea')).toEqual({ status: 'done', text: 'Added.' });
  expect(store.items).toEqual(['tea']);
  expect(results()).toEqual([{ receipt: { status: 'done' }, state: { items: ['tea'] } }]);
  expect(model.requests).toHaveLength(2);
  expect(thread.events.map(({ type }) => type).join(' ')).toBe(
    'message run-start digest request reply call-start receipt digest request reply run-end',
  );
});

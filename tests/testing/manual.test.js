import { readFile } from 'node:fs/promises';
import { expect, it } from 'vitest';
import { chatModel } from '../../src/models/chat.ts';
import * as testing from '../../src/testing/index.ts';
import { testAgent } from '../support/agent.js';
import { cartHost } from '../support/cart.js';

const manual = await readFile(new URL('../../docs/testing.md', import.meta.url), 'utf8');
const examples = [...manual.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code.replace(/^import .*$/gm, ''));
const AsyncFunction = (async () => {}).constructor;

it.each([0, 1, 2])('runs example %i of the testing manual', async (index) => {
  // The panel's loop, with the manual's `fetch`.
  const { send } = testAgent({
    ports: [cartHost().port],
    model: async () => chatModel({ ...panel, endpoint: 'http://model.test/v1' }),
  });
  const panel = { send };
  const sample = () => readFile(new URL('../storage/samples/trace-v1.json', import.meta.url));
  const scope = { ...testing, expect, cartHost, panel, readFile: sample };
  expect.hasAssertions();
  await new AsyncFunction(...Object.keys(scope), examples[index])(...Object.values(scope));
});

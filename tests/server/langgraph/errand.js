// One errand that passes every node of the graph, for the tests that kill the server on its way.
import { scriptedModel } from '../../../src/testing/scripted-model.ts';
import { boardReducers, onBoard } from '../../support/board.js';

const PLAN = [
  { text: 'Starting.', calls: [onBoard('add')] },
  { calls: [onBoard('link', { from: 'n1', to: 'out' }), { tool: 'pay' }, onBoard('play')] },
  { calls: [onBoard('add')] },
  'Finished.',
];

/** It keeps no state, so that any server can take any step. */
function reply({ messages }) {
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  return PLAN[turn.filter(({ role }) => role === 'assistant').length] ?? 'Finished.';
}

/** The options of a server for the errand. `pay` is its tool's work. */
export const errand = (pay, think = () => {}) => ({
  upstream: 'http://model.test/v1',
  fetch: (url, init) => scriptedModel([async (request) => (await think(), reply(request))]).fetch(url, init),
  reducers: { board: boardReducers },
  tools: [{ name: 'pay', description: 'Pay.', confirm: true, run: pay }],
});

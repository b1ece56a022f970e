import { AGENT_URL, testServer } from '../support/server-loop.js';
import { testSession } from './support.js';

function onServer({ turns, ...settings }) {
  const { model, fetch } = testServer({ turns, instructions: 'Be brief.' });
  return { ...testSession({ ...settings, api: 'ag-ui', endpoint: AGENT_URL, fetch }), model };
}

/** For `describe.each`: `testSession` with each loop. `model` is the scripted model, wherever it is asked from. */
export const LOOPS = [
  ['in the page', testSession],
  ['on our server', onServer],
];

import { testAgent } from './agent.js';
import { remoteAgent, testServer } from './server-loop.js';

/** For `describe.each`: a name, and a function like `testAgent`. `model` is the scripted model, wherever it is asked. */
export const BOTH_LOOPS = [
  ['page', testAgent],
  [
    'server',
    ({ turns, ...options }) => {
      const server = testServer({ turns });
      return { ...remoteAgent(server, options), model: server.model };
    },
  ],
];

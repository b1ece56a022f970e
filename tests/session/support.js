// A headless session around a scripted model.
import { expect, onTestFinished } from 'vitest';
import { createSession } from '../../src/session/index.ts';
import { checkEvents } from '../../src/storage/event-schema.ts';
import { scriptedModel } from '../../src/testing/index.ts';
import { violations } from '../support/strict-provider.js';

/** Other options are the session's settings. When the test ends, each request must be valid and the log storable. */
export function testSession({ turns, ...given } = {}) {
  const model = scriptedModel(turns);
  const settings = { endpoint: '/v1', fetch: model.fetch, ...given };
  const session = createSession(settings);
  onTestFinished(() => {
    expect(model.requests.flatMap(violations)).toEqual([]);
    checkEvents(JSON.parse(JSON.stringify(session.events)));
  });
  return {
    session,
    model,
    settings,
    parts: (type) => session.state.messages.flatMap(({ parts }) => parts).filter((part) => part.type === type),
    /** Resolves to the first truthy answer of `check`, which is asked at each change of state. */
    until: (check) =>
      new Promise((resolve) => {
        const look = () => check(session.state) && resolve((stop(), check(session.state)));
        const stop = session.subscribe(look);
        look();
      }),
  };
}

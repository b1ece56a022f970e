// Plays AG-UI's own conformance streams to a session. They are not part of this project: see docs/ag-ui.md.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it, onTestFinished, vi } from 'vitest';
import { END, scriptedSession } from './scripted-server.js';

const given = process.env.AG_UI_STREAMS;
const folder = given ?? fileURLToPath(new URL('../../../shared/ag-ui', import.meta.url));
const names = given || existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
const fixtures = names.map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));
const INVALID = "The server's stream is not valid AG-UI.";

if (!fixtures.length) {
  console.warn("AG-UI's conformance streams were not played. Set AG_UI_STREAMS to a folder that holds them.");
  it.skip("agrees with AG-UI's conformance streams");
}

/** A request's messages, without those that the test's user and the page have added. */
const fromServer = ({ messages }) =>
  messages.filter(({ role, content, error }) => !(role === 'user' && /^(Go|Next)$/.test(content)) && !error);

it.for(fixtures)('$name', async ({ name, client, input, stream, expect: expected }, { skip }) => {
  skip(
    Boolean(client) && !name.includes('thinking'),
    'It needs a setting that pins the server to a version before 1.0.',
  );
  skip(name.startsWith('truncated-run'), "It records a fault of AG-UI's own client. Here a cut stream fails the run.");
  const seed = input?.messages ? [[{ type: 'MESSAGES_SNAPSHOT', messages: input.messages }, END]] : [];
  const { session, settings, inputs, onQuestion } = scriptedSession(...seed, { verbatim: stream }, [END]);
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  settings.maxSteps = 1;
  onQuestion(() => session.stop());
  if (seed.length) await session.send('Go');
  warn.mockClear();
  const { error } = await session.send('Go');
  const warned = warn.mock.calls.length > 0;
  await session.send('Next');

  const rejected = Boolean(error?.message.startsWith(INVALID));
  expect(rejected ? 'failed' : 'completed').toBe(expected.outcome);
  // The suite quotes zod's issues as JSON text.
  if (expected.errorContains) expect(error.message).toContain(expected.errorContains.replaceAll('\\"', '"'));
  const runError = session.events.find(({ fault }) => fault)?.fault.message;
  if (expected.runError) expect(runError).toContain(expected.runError === true ? '' : expected.runError);
  else if (!rejected) expect(runError).toBeUndefined();
  // The wording of a warning is each client's own.
  if (expected.noWarnings || expected.warnings?.length) expect(warned).toBe(!expected.noWarnings);

  const [sent, next] = inputs.slice(-2);
  // Activity is kept in the log, and never sent back.
  const activity = session.events.flatMap(({ messages }) => (Array.isArray(messages) ? messages : []));
  const messages = [...fromServer(next), ...activity.filter(({ role }) => role === 'activity')];
  if ('messageCount' in expected) expect(messages).toHaveLength(expected.messageCount);
  if (expected.messages) expect(messages).toMatchObject(expected.messages);
  if ('state' in expected) expect([next.state, session.state.sharedState]).toEqual([expected.state, expected.state]);
  if (expected.request) expect({ ...sent, messages: fromServer(sent) }).toMatchObject(expected.request);
});

import { describe, expect, test } from 'vitest';
import { splitFollowUps } from '../../src/agent/follow-ups.ts';
import { listPort } from '../support/agent.js';
import { LOOPS } from './loops.js';
import { testSession } from './support.js';

const REPLY = 'Done.\n\n<follow_ups>\nShow it\nUndo that\n</follow_ups>';
const prompt = ({ requests }) => requests.at(-1).messages[0].content;

describe.each(LOOPS)('with the loop %s', (_, start) => {
  test('follow-ups come with the reply, are no part of its text, and last until the next run', async () => {
    const { session, model, settings, parts } = start({ followUps: true, turns: [{ text: [...REPLY] }, 'Plain.'] });
    expect((await session.send('Go')).text).toBe('Done.');
    expect(prompt(model)).toContain('<follow_ups>');
    expect(session.state.followUps).toEqual(['Show it', 'Undo that']);
    expect([parts('text')[1].text, session.messages[1].content]).toEqual(['Done.', 'Done.']);
    settings.followUps = false;
    await session.send('Show it');
    expect(prompt(model)).not.toContain('<follow_ups>');
    expect(session.state.followUps).toEqual([]);
  });

  test.each([
    [false, {}],
    [true, { appLinks: true }],
    [true, { ports: [listPort({ name: 'router' }).port] }],
    [false, { ports: [listPort({ name: 'router' }).port], appLinks: false }],
  ])('the prompt speaks of links only where the app has pages to link to: %#', async (expected, settings) => {
    const { session, model } = start({ ...settings, turns: ['Hi.'] });
    await session.send('Go');
    expect(prompt(model).includes('link to a path')).toBe(expected);
  });
});

test('no part of the list is shown while it streams', () => {
  for (let length = 5; length <= REPLY.length; length++) {
    expect(splitFollowUps(REPLY.slice(0, length), true).text.trim()).toBe('Done.');
  }
});

test.each([
  ['Hi <follow_ups>- a\n2. b\n- a\nc\nd</follow_ups>\n', 'Hi', ['a', 'b', 'c']],
  ['Hi\n<follow_ups>["a", "b"]</follow_ups>', 'Hi', ['a', 'b']],
  ['Hi\n<follow_ups>\nOpen [1]\nFind "ACME"\n</follow_ups>', 'Hi', ['Open [1]', 'Find "ACME"']],
  ['Hi\n<follow_ups>\ncut of', 'Hi', []],
  ['Write `<follow_ups>` first.', 'Write `<follow_ups>` first.', []],
  ['```\n<follow_ups>a</follow_ups>\n```', '```\n<follow_ups>a</follow_ups>\n```', []],
  ['a <', 'a <', []],
])('reads the follow-ups of %j', (reply, text, followUps) => {
  expect(splitFollowUps(reply)).toEqual({ text, followUps });
});

test('a rating is in the state and the log, and never reaches the model', async () => {
  const { session, model } = testSession({ turns: ['Hello.', 'Again.'] });
  await session.send('Hi');
  const { id } = session.state.messages[1];
  for (const rating of ['up', 'up', null, 'down']) session.rate(id, rating);
  expect(session.state.messages[1].rating).toBe('down');
  expect(session.events.filter(({ type }) => type === 'feedback')).toMatchObject(
    ['up', null, 'down'].map((rating) => ({ message: id, rating, text: 'Hello.' })),
  );
  expect(() => session.rate('0', 'up')).toThrow(/no reply/);
  expect(() => session.rate(id, 'great')).toThrow(/must be/);
  await session.send('More');
  expect(JSON.stringify(model.requests[1].messages.slice(1))).not.toContain('down');
});

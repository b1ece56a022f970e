import { expect, it } from 'vitest';
import { SUGGESTIONS } from '../../../demo/admin/assistant.ts';
import { openAdminBench } from '../../../demo/eval/admin-bench.ts';
import { createStandIn } from '../../../demo/stand-in/index.ts';
import { createSession } from '../../../src/session/index.ts';

/** Resolves to the reply, and to the part of the state that changed. */
async function ask(words, path) {
  const bench = await openAdminBench();
  if (path) await bench.goTo(path);
  const before = await bench.state();
  const session = createSession({ endpoint: '/v1', fetch: createStandIn({ pace: 0 }), ports: bench.ports });
  session.subscribe(() => session.state.question && session.answer(session.state.question.id, true));
  const { text } = await session.send(words);
  const changed = Object.entries(await bench.state()).filter(([name, value]) => before[name] !== value);
  return {
    text,
    changed: changed.map((entry) => entry.join(': ').replace(/user\d+@example.com 555-01[0-4]\d /, '')).join('; '),
  };
}

const SUGGESTED = [
  'user27: finance admin disabled',
  '',
  'added: tester tester@example.com  support viewer active',
  'form phone: user05 555-0199',
  'user40: deleted',
  'page: /activity',
];

it.each([
  ...Object.values(SUGGESTIONS).flatMap((list) => list.map((words, index) => [words, SUGGESTED[index]])),
  ['Please give User 7 the editor role', 'user07: finance editor active'],
  ['Move user02 from Engineering to Finance', 'user02: finance viewer active'],
  ['Make user02 and user14 editors', 'user02: engineering editor active; user14: engineering editor active'],
  ['Disable user02 and user14', 'user02: engineering viewer disabled; user14: engineering viewer disabled'],
  ['Enable user09 and delete user10', 'user09: support editor active; user10: deleted'],
  ['Change the phone of user05 to 555-0199', 'user05: user05@example.com 555-0199 support viewer active'],
  ['Edit user05, set the role to admin and save', 'user05: support admin active'],
  [
    'Create an editor called qa in Finance with the email qa@example.org',
    'added: qa qa@example.org  finance editor active',
  ],
  ['停用user14', 'user14: engineering viewer disabled'],
  ['把 user14 调到财务部', 'user14: finance viewer active'],
  ['将 user14 的角色改为编辑', 'user14: engineering editor active'],
  ['Go to the departments page', 'page: /departments'],
])('%s', async (words, expected) => {
  const { text, changed } = await ask(words);
  expect(changed).toBe(expected);
  expect(text).not.toMatch(/not understand|没有看懂|stand-in|替身/);
});

it.each([
  ['Show the disabled users in Sales', '1 user matches.'],
  ['How many admins are there?', '5 users match.'],
  ['有多少管理员？', '有 5 位用户符合条件。'],
  ['Next page', 'Go to page 2: done.'],
  ['Is user07 an admin?', '1 user matches.'],
  ['Delete user99', 'There is no user user99.'],
  ['Add a user named user01 to Sales', 'The username user01 is taken.'],
  ["Don't delete user07", 'I did not understand'],
  ['Bake user07 a cake', 'I did not understand'],
])('changes nothing for "%s"', async (words, said) => {
  expect(await ask(words)).toEqual({ text: expect.stringContaining(said), changed: '' });
});

it('opens the users page first', async () => {
  expect((await ask('Delete user40', '/activity')).changed).toBe('user40: deleted; page: /users');
});

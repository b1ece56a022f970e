import { describe, expect, test } from 'vitest';
import { listPort, toolResults } from '../support/agent.js';
import { LOOPS } from './loops.js';

describe.each(LOOPS)('with the loop %s', (_, start) => {
  test.each([{ name: 'newPassword' }, { name: 'value', label: '登录密码' }, { name: 'id_card' }])(
    'a form of ask_user that asks for a secret is never shown: %j',
    async (field) => {
      const input = { question: 'Which?', fields: [{ name: 'user' }, field] };
      const turns = [{ calls: [{ tool: 'ask_user', input }] }, 'Type it into the form.'];
      const { session, model, parts } = start({
        askUser: true,
        turns,
        ports: [listPort({ secrets: ['idCard'] }).port],
      });
      await session.send('Go');
      const [{ receipt }] = toolResults(model.requests[1]);
      expect(receipt).toMatchObject({ status: 'refused', message: expect.stringContaining('into the page') });
      expect(parts('question')).toEqual([]);
    },
  );
});

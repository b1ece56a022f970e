import { expect, it } from 'vitest';
import { sampleFile } from '../../../demo/admin/sample-file.ts';
import { openAdminBench } from '../../../demo/eval/admin-bench.ts';
import { createStandIn } from '../../../demo/stand-in/index.ts';
import { createSession } from '../../../src/session/index.ts';

async function importSample(text, file, path) {
  const bench = await openAdminBench();
  if (path) await bench.goTo(path);
  const standIn = createStandIn({ pace: 0 });
  const sizes = [];
  const fetch = (url, init) => (sizes.push(init.body.length), standIn(url, init));
  const session = createSession({ endpoint: '/v1', fetch, ports: bench.ports, instructions: bench.instructions });
  session.subscribe(() => session.state.question && session.answer(session.state.question.id, true));
  const result = await session.send({ text, attachments: await session.readFile(file) });
  return { ...result, sizes, api: bench.api };
}

it('imports 5,000 rows in at most 3 requests of under 20,000 characters each', async () => {
  const { text, sizes, api } = await importSample('Import these users', sampleFile('en', 5000));
  expect(sizes.length).toBeLessThanOrEqual(3);
  expect(Math.max(...sizes)).toBeLessThan(20_000);
  expect((await api.users({ username: 'staff' })).total).toBe(4997);
  expect((await api.users({ username: 'staff5000' })).rows).toMatchObject([
    { phone: '0555-5000', department: 'finance' },
  ]);
  expect(text).toContain('4997 of 5000 rows are done');
}, 120_000);

it('maps Chinese columns and values, from another page', async () => {
  const { text, sizes, api } = await importSample('导入这些用户', sampleFile('zh', 20), '/activity');
  expect((await api.users({ username: 'staff0001' })).rows).toMatchObject([{ department: 'sales', role: 'editor' }]);
  expect([sizes.length, text]).toEqual([3, expect.stringContaining('20 行中有 17 行已完成')]);
});

import { expect } from 'chai';
import { mountInspector } from '../inspector/support.js';
import { counter, mountPanel, setTo, until, wordsOf } from '../support/panel.js';

const refusal = (status, message, headers) => async () => Response.json({ error: { message } }, { status, headers });

describe('on a Chinese page', () => {
  for (const [cause, fetch, detail] of [
    ['an empty answer', async () => new Response('', { status: 404 }), '404 · 服务返回了 HTTP 404。'],
    [
      'our server',
      refusal(401, 'This server did not accept your credentials. Sign in again.'),
      '401 · 服务器没有接受你的凭据，请重新登录。',
    ],
    ['a provider', refusal(401, 'Incorrect API key provided.'), '401 · Incorrect API key provided.'],
  ]) {
    it(`an error from ${cause} has no English of ours, in the panel or the inspector`, async () => {
      const { panel, all } = await mountPanel({ lang: 'zh', fetch });
      await panel.send('你好');
      await until(() => wordsOf(all('.detail')[0]) === detail);
      await (await mountInspector({ panel, lang: 'zh' })).shows(detail.slice(6));
    });
  }

  it("a receipt's reason of ours is Chinese, and follows a change of language", async () => {
    counter({ available: async () => true });
    const { panel, shows, model } = await mountPanel({ lang: 'zh', turns: [{ calls: [setTo(1)] }, '好。'] });
    await panel.send('设为 1');
    await shows('available() 不能是异步函数');
    panel.lang = 'en';
    await shows('available() must not be async');
    expect(JSON.stringify(model.requests)).not.to.contain('不能是异步函数');
  });
});

import { expect } from 'chai';
import { createSession } from '../../src/session/index.ts';
import { scriptedModel } from '../../src/testing/scripted-model.ts';

/** Runs the host that docs/protocol.md prints, as it is printed. It imports nothing. */
async function hostFromTheDocs(element, store) {
  const page = await (await fetch(new URL('../../docs/protocol.md', import.meta.url))).text();
  const [, code] = /```js\n(.*?)```/s.exec(page);
  return new Function('element', 'store', `${code}; return mounted;`)(element, store);
}

it('drives a host written from the protocol document alone', async () => {
  const store = {
    symbol: 'ACME',
    timeframe: '1d',
    async setTimeframe(timeframe) {
      if (timeframe === '1d') this.error = 'Offline';
      else this.timeframe = timeframe;
    },
  };
  const element = document.body.appendChild(document.createElement('div'));
  const mounted = await hostFromTheDocs(element, store);

  const set = (timeframe) => ({ calls: [{ target: 'chart', action: 'setTimeframe', input: { timeframe } }] });
  const withdraw = () => (mounted.abort(), set('1w'));
  const { fetch } = scriptedModel([set('1y'), set('1w'), set('1d'), withdraw, 'Ok.']);
  const session = createSession({ endpoint: '/v1', fetch });
  await session.send('Go');

  const outcomes = session.events.flatMap(({ receipt }) => receipt?.code ?? receipt?.status ?? []);
  expect(outcomes).to.eql(['invalid_input', 'done', 'failed', 'target_gone']);
  expect(store.timeframe).to.equal('1w');
});

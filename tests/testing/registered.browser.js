import { expect } from 'chai';
import { registerPort } from '../../src/port/index.ts';
import { callPort, replay } from '../../src/testing/index.ts';
import { cartHost } from '../support/cart.js';

describe('the testing helpers, against registered ports', () => {
  let mounted;
  beforeEach(() => (mounted = new AbortController()));
  afterEach(() => mounted.abort());

  function mount(customer = 'Mei') {
    const host = cartHost();
    host.store.customer = customer;
    registerPort(document.body, host.port, mounted);
    return host;
  }
  const messageOf = (work) =>
    work.then(
      () => 'It resolved.',
      ({ message }) => message,
    );

  it('calls a port by its name, and by its key where there are several', async () => {
    const tea = { product: 'tea', quantity: 1 };
    const [mei, lin] = [mount('Mei'), mount('Lin')];
    await callPort('cart', 'add', tea, { key: 'Lin' });
    expect([mei.store.lines, lin.store.lines]).to.deep.equal([[], [tea]]);
    expect(await messageOf(callPort('cart', 'add', tea))).to.contain('give a "key"');
    expect(await messageOf(callPort('basket', 'add', tea))).to.contain('Mounted: cart (key "Mei"), cart (key "Lin")');
  });

  it('replays a trace', async () => {
    const { store, tools } = mount();
    const trace = await (await fetch(new URL('../storage/samples/trace-v1.json', import.meta.url))).text();
    expect(await replay(trace, { tools })).to.deep.equal({ ok: true, calls: 7, skipped: 0 });
    expect(store.lines).to.have.length(1);
    expect((await replay(trace, { tools })).difference.path).to.equal('before.lines[0]');
  });
});

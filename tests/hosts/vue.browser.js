import './development.js';
import { expect } from 'chai';
import { createPinia, defineStore } from 'pinia';
import { createApp, h, KeepAlive, nextTick, reactive, ref, Transition } from 'vue';
import { createMemoryHistory, createRouter, RouterView, useRoute } from 'vue-router';
import { useAgentSession, usePort } from '../../src/hosts/vue.ts';
import { scriptedModel } from '../../src/testing/index.ts';
import { afterTest, agent, attach, rendered, shows } from './stage.js';

function mount(render, ...plugins) {
  const app = createApp({ render });
  const box = attach();
  for (const plugin of plugins) app.use(plugin);
  app.mount(box);
  afterTest(() => app.unmount());
  return box;
}

const portOf = (fields) => ({
  name: 'counter',
  description: 'A counter.',
  inspect: () => ({}),
  actions: {},
  ...fields,
});

const counter = (step = 1) => ({
  setup() {
    const count = ref(0);
    usePort(portOf({ actions: { add: { description: 'Add.', run: () => (count.value += step) } } }));
    return () => h('p', count.value);
  },
});

const add = (target = 'counter') => ({ target, action: 'add' });
const withPort = (render, options) => ({ setup: () => (usePort(portOf(), options), render) });

async function set(source, value) {
  source.value = value;
  await nextTick();
}

describe('usePort', () => {
  it('offers the port while the component is mounted, under one id', async () => {
    const [shown, Counter] = [ref(true), counter()];
    const box = mount(() => shown.value && h(Counter));
    const { call, ids } = agent();
    const before = await ids();
    expect((await call(add())).receipt).to.include({ status: 'done', result: 1 });
    expect([box.textContent, await ids()]).to.eql(['1', before]);
    await set(shown, false);
    expect(await ids()).to.eql([]);
  });

  it('withdraws a kept-alive page, which returns as a new target with its state', async () => {
    const [shown, Counter] = [ref(true), counter()];
    const Page = { render: () => h('main', h(Counter)) };
    const box = mount(() => h(KeepAlive, () => (shown.value ? h(Page) : null)));
    const { call, ids } = agent();
    await call(add());
    const [first] = await ids();

    // No panel looks in between, so only the hooks can tell that the page was away.
    await set(shown, false);
    await set(shown, true);
    expect((await call(add(first))).receipt.code).to.equal('target_gone');
    expect(await ids()).to.have.length(1);
    await call(add());
    expect(box.textContent).to.equal('2');

    await set(shown, false);
    expect(await ids()).to.eql([]);
  });

  it('withdraws a page that is still on screen, fading out', async () => {
    const [shown, Counter] = [ref(true), counter()];
    const neverEnds = (_element, done) => void done;
    const box = mount(() => h(Transition, { css: false, onLeave: neverEnds }, () => (shown.value ? h(Counter) : null)));
    await set(shown, false);
    expect([box.textContent, await agent().ids()]).to.eql(['0', []]);
  });

  it('follows the router, also where it reuses a component for another record', async () => {
    const Order = {
      setup() {
        const route = useRoute();
        usePort(portOf({ name: 'order', key: () => route.params.id, title: () => `Order ${route.params.id}` }));
        return () => h('p');
      },
    };
    const routes = [
      { path: '/', component: counter() },
      { path: '/orders/:id', component: async () => Order },
    ];
    const router = createRouter({ history: createMemoryHistory(), routes });
    mount(() => h(RouterView), router);
    await router.isReady();
    const { panel, call, targets } = agent();
    const run = (_, { waitFor }) => router.push('/orders/1').then(() => waitFor('order'));
    panel.tools = [{ name: 'open', description: 'Open an order.', run }];

    expect((await call({ tool: 'open' })).receipt.status).to.equal('done');
    const first = await targets();
    await router.push('/orders/2');
    const second = await targets();
    expect([...first, ...second].map(({ title }) => title)).to.eql(['Order 1', 'Order 2']);
    expect(second[0].id).not.to.equal(first[0].id);
  });

  it('runs the new code after a hot reload, and never the old', async () => {
    const Counter = { ...counter(1), __hmrId: 'counter' };
    globalThis.__VUE_HMR_RUNTIME__.createRecord('counter', Counter);
    const box = mount(() => h('main', h(Counter)));
    const { call, ids } = agent();
    const [old] = await ids();

    globalThis.__VUE_HMR_RUNTIME__.reload('counter', { ...counter(10), __hmrId: 'counter' });
    await nextTick();
    expect((await call(add(old))).receipt.code).to.equal('target_gone');
    await call(add());
    expect([box.textContent, (await ids()).length]).to.eql(['10', 1]);
  });

  it('keeps the port when a child swaps the root element', async () => {
    const loading = ref(true);
    const Layout = { render: () => h(loading.value ? 'progress' : 'article') };
    const Page = withPort(() => h(Layout));
    mount(() => h(Page));
    await set(loading, false);
    expect(await agent().ids()).to.have.length(1);
  });

  it('places a component with several roots, or none, at its parent', async () => {
    const [Several, None] = [withPort(() => [h('p'), h('p')]), withPort(() => null)];
    mount(() => [h('div', { id: 'in' }, [h(Several), h(None)]), h('div', h(Several))]);
    const { panel, ids } = agent();
    panel.scope = '#in';
    expect(await ids()).to.have.length(2);
  });

  it('offers the port only while a given element exists', async () => {
    const [open, element] = [ref(false), ref()];
    const Page = withPort(() => h('main', open.value ? h('dialog', { ref: element }) : []), { element });
    mount(() => h(Page));
    const { ids } = agent();
    expect(await ids()).to.eql([]);
    await set(open, true);
    expect(await ids()).to.have.length(1);
    await set(open, false);
    expect(await ids()).to.eql([]);
  });

  it('says what to use outside a component', () => {
    expect(() => usePort(portOf())).to.throw('use registerPort()');
  });
});

describe('the panel in a Vue app', () => {
  it('sends, stores and exports nested Pinia state', async () => {
    const useCart = defineStore('cart', {
      state: () => ({ lines: [{ item: { tags: new Set(['tea']) }, added: new Date(0) }] }),
    });
    const Cart = {
      setup() {
        const cart = useCart();
        const run = (line) => (cart.lines.push(line), cart.lines);
        const actions = { add: { description: 'Add a line.', input: reactive({ type: 'object' }), run } };
        usePort(portOf({ name: 'cart', inspect: () => cart.$state, actions }));
        return () => h('p');
      },
    };
    mount(() => h(Cart), createPinia());
    const storageKey = crypto.randomUUID();
    const { panel, call } = agent(Object.assign(attach('agent-panel'), { storageKey }));
    await panel.newThread(reactive([{ role: 'user', content: 'Hello.' }]));

    const lines = [{ item: { tags: ['tea'] }, added: '1970-01-01T00:00:00.000Z' }, { item: { tags: [] } }];
    const told = await call({ target: 'cart', action: 'add', input: lines[1] });
    expect([told.receipt.result, told.state]).to.eql([lines, { lines }]);

    const trace = structuredClone(panel.exportTrace());
    expect(trace.events.find(({ type }) => type === 'receipt').receipt.result).to.eql(lines);
    const [{ id }] = await panel.listThreads();
    await panel.newThread();
    await panel.openThread(id);
    expect(panel.exportTrace().events).to.eql(JSON.parse(JSON.stringify(trace.events)));
    await panel.deleteThreads();
  });

  it('turns on a flag that a template names with no value', () => {
    const flags = ['open', 'debug', 'webmcp', 'confirmWrites', 'noImages'];
    const box = mount(() => h('agent-panel', Object.fromEntries(flags.map((flag) => [flag, '']))));
    expect(flags.filter((flag) => box.firstElementChild[flag] !== true)).to.eql([]);
  });

  it('keeps ports, messages and the draft when equal settings are bound again, and under KeepAlive', async () => {
    const [renders, shown, Counter, storageKey] = [ref(0), ref(true), counter(), crypto.randomUUID()];
    const settings = () => ({
      'storage-key': storageKey,
      title: renders.value,
      tools: [{ name: 'now', description: 'The time.', run: () => 0 }],
      headers: { 'x-user': 'a' },
      extraBody: { seed: 1 },
      strings: {},
    });
    const Assistant = { render: () => h('agent-panel', settings()) };
    const box = mount(() => [h(Counter), h(KeepAlive, () => (shown.value ? h(Assistant) : null))]);
    const { panel, ids } = agent(box.querySelector('agent-panel'));
    const before = [await ids(), panel.messages, 'Half a thou'];
    const composer = () => rendered(panel, ({ localName }) => localName === 'textarea');
    Object.assign(await composer(), { value: 'Half a thou' }).dispatchEvent(new InputEvent('input', { bubbles: true }));

    await set(renders, 1);
    await set(shown, false);
    await set(shown, true);
    await panel.updateComplete;
    const [messages, draft] = [panel.messages, (await composer()).value];
    expect([await ids(), messages, draft]).to.eql(before);
    await panel.deleteThreads();
  });
});

it('useAgentSession draws a chat, follows its storage key, and stops with its component', async () => {
  const { fetch } = scriptedModel([{ calls: [add()] }, 'Added.', () => new Promise(() => {})]);
  const [storageKey, shown] = [ref(`vue-${Math.random()}`), ref(true)];
  let session;
  const Chat = {
    setup() {
      const chat = useAgentSession(() => ({ endpoint: '/v1', fetch, storageKey: storageKey.value }));
      session = chat.session;
      return () => chat.state.value.messages.flatMap(({ parts }) => parts.map(({ text }) => text ?? '')).join('');
    },
  };
  const Counter = counter();
  const box = mount(() => [h(Counter), shown.value ? h(Chat) : null]);
  await session.send('Add. ');
  await shows(box, '1Add. Added.');
  await set(storageKey, `${storageKey.value}-other`);
  await shows(box, '1');
  const sent = session.send('Wait');
  await shows(box, '1Wait');
  await set(shown, false);
  expect((await sent).status).to.equal('stopped');
});

// A panel that leaves the document for a while, or for good.
import { expect } from 'chai';
import { createApp, h, KeepAlive, nextTick, ref } from 'vue/dist/vue.runtime.esm-browser.prod.js';
import { scriptedModel } from '../../src/testing/index.ts';
import {
  box,
  counter,
  deferred,
  manualStream,
  mountPanel,
  nextFrame,
  onCleanUp,
  setTo,
  until,
  wordsOf,
} from '../support/panel.js';

const LONG = Array.from({ length: 60 }, (_, index) => `Paragraph ${index}`).join('\n\n');
const newKey = () => `away-${Math.random()}`;
const contents = ({ messages }) => messages.map(({ content }) => content);
const isLocked = async ({ session }) =>
  (await navigator.locks.query()).held.some(({ name }) => name.includes(session.state.thread));

/** Takes the panel out of the document, and resolves to the function that puts it back. */
async function detach(panel) {
  const parent = panel.parentElement;
  panel.remove();
  await nextFrame();
  return () => parent.append(panel);
}

for (const stored of [false, true]) {
  describe(`a panel that is away, ${stored ? 'with' : 'without'} storage`, () => {
    const mount = (properties) => mountPanel({ storageKey: stored ? newKey() : undefined, ...properties });

    it("finishes its reply under Vue's KeepAlive, and runs the call and the queue only when it is back", async () => {
      const { store } = counter();
      const stream = manualStream();
      const model = scriptedModel([LONG, { text: stream.text, calls: [setTo(1)] }, 'Set.', 'Next.']);
      const properties = { endpoint: '/v1', '.fetch': model.fetch, '.storageKey': stored ? newKey() : undefined };
      const Chat = { render: () => h('div', { style: 'height: 500px' }, h('agent-panel', properties)) };
      const Other = { render: () => h('p') };
      const isShown = ref(true);
      const app = createApp({ render: () => h(KeepAlive, () => h(isShown.value ? Chat : Other)) });
      const panel = app.mount(box()).$el.firstElementChild;
      onCleanUp(() => app.unmount());
      const find = (selector) => panel.shadowRoot.querySelector(selector);

      await panel.send('First');
      const sent = [panel.send('Set it'), panel.send('Queued')];
      panel.session.setDraft({ text: 'Typed' });
      stream.push('One half');
      await until(() => wordsOf(find('.transcript'))?.includes('One half'));
      await nextFrame();
      find('.transcript').scrollTop = 150;
      await nextFrame();

      isShown.value = false;
      expect(await Promise.all(sent)).to.deep.equal(Array(2).fill({ status: 'stopped', text: '', paused: true }));
      stream.push(' and the other.');
      stream.end();
      await until(() => contents(panel).includes('One half and the other.'));
      await panel.setSharedState({ set: 'by a watcher' });
      await panel.listThreads();
      await nextFrame();
      expect([store.runs, model.requests.length]).to.deep.equal([0, 2]);

      isShown.value = true;
      await nextTick();
      await until(() => wordsOf(find('.transcript')).includes('Next.'));
      expect([store.runs, Math.round(find('.transcript').scrollTop), find('textarea').value]).to.deep.equal([
        1,
        150,
        'Typed',
      ]);
      expect(panel.session.events.filter(({ status }) => status === 'stopped')).to.deep.equal([]);
    });

    it('keeps an open approval', async () => {
      const { store } = counter({ confirm: true });
      const { panel, shows, click } = await mount({ turns: [{ calls: [setTo(1)] }, 'Set.'] });
      void panel.send('Go');
      await shows('Approve');
      (await detach(panel))();
      await click('Approve');
      await shows('Set.');
      expect(store.value).to.equal(1);
    });

    it('lets an action finish, and starts neither the next one nor the next request', async () => {
      const save = deferred();
      const { store } = counter({ before: () => save.promise });
      const { panel, model, shows, next } = await mount({ turns: [{ calls: [setTo(1), setTo(2)] }, 'Set.'] });
      void panel.send('Go');
      await until(() => store.runs);
      const comeBack = await detach(panel);
      save.resolve();
      expect((await next('receipt')).receipt.status).to.equal('done');
      await panel.listThreads();
      await nextFrame();
      expect([store.runs, model.requests.length]).to.deep.equal([1, 1]);
      comeBack();
      await shows('Set.');
      expect(store.value).to.equal(2);
    });

    it('starts no further row of a bulk call', async () => {
      const save = deferred();
      const { store } = counter({ before: () => save.promise });
      const rows = [{ value: 1 }, { value: 2 }];
      const { panel, click, shows } = await mount({
        turns: [{ calls: [{ ...setTo(), input: { _rows: rows } }] }, 'Set.'],
      });
      void panel.send('Go');
      await click('Approve');
      await until(() => store.runs);
      const comeBack = await detach(panel);
      save.resolve();
      await nextFrame();
      await nextFrame();
      expect([store.value, store.runs]).to.deep.equal([1, 1]);
      comeBack();
      await shows('Set.');
      expect(store.value).to.equal(2);
    });

    it('keeps its offer to undo, and goes on storing', async () => {
      const { store } = counter();
      const { panel, click } = await mount({ turns: [{ calls: [setTo(1)] }, 'Set.'] });
      await panel.send('Go');
      const comeBack = await detach(panel);
      await until(async () => !(await isLocked(panel)));
      comeBack();
      await click('Undo');
      await until(() => store.value === 0);
      expect([await isLocked(panel), panel.session.state.notice]).to.deep.equal([stored, undefined]);
    });

    it('runs what a script sends it', async () => {
      const { panel } = await mount({ turns: ['Hello.'] });
      await detach(panel);
      expect(await panel.send('Hi')).to.deep.equal({ status: 'done', text: 'Hello.' });
    });
  });
}

describe('a panel that is replaced during a run', () => {
  it('hands its thread and its queue to the new one, and its call never runs', async () => {
    const { store } = counter();
    const storageKey = newKey();
    const reply = deferred();
    const first = await mountPanel({ storageKey, turns: [() => reply.promise] });
    void first.panel.send('Go');
    void first.panel.send('Queued');
    await until(() => first.model.requests.length);
    first.panel.remove();
    const second = await mountPanel({ storageKey, turns: ['Fine.'] });
    await second.shows('Continue');
    reply.resolve({ calls: [setTo(1)] });
    expect(second.textarea.value).to.equal('Queued');
    await second.panel.send('Never mind');
    await detach(second.panel);

    box().append(first.panel);
    await first.shows('Fine.');
    expect([contents(first.panel), store.runs]).to.deep.equal([['Go', 'Never mind', 'Fine.'], 0]);
  });

  it('shows, on its return, what another panel has added since it let go of the thread', async () => {
    const storageKey = newKey();
    const first = await mountPanel({ storageKey, turns: ['One.', 'Three.'] });
    await first.panel.send('1');
    const comeBack = await detach(first.panel);
    const second = await mountPanel({ storageKey, turns: ['Two.'] });
    await second.panel.send('2');
    await detach(second.panel);
    comeBack();
    await first.panel.send('3');
    expect(contents(first.panel)).to.deep.equal(['1', 'One.', '2', 'Two.', '3', 'Three.']);
    expect(await first.panel.listThreads()).to.have.length(1);
  });
});

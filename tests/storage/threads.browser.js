import { expect } from 'chai';
import { database, under } from '../../src/storage/database.ts';
import { indexedDbStore } from '../../src/storage/indexed-db-store.ts';
import { threadStoreChecks } from '../../src/testing/index.ts';
import { box, counter, deferred, mountPanel, onCleanUp, setTo, until, wordsOf } from '../support/panel.js';

const newKey = () => `user-${Math.random()}`;
const contents = ({ messages }) => messages.map(({ content }) => content);
const idOf = (panel) => panel.exportTrace().thread;
const storedEvents = async (key, id) =>
  (await (await database()).getAll('batches', under(key, id))).flatMap((batch) => JSON.parse(batch));

/** Removes a panel, and waits until its thread is free. */
async function remove(panel) {
  const id = idOf(panel);
  panel.remove();
  await until(async () => !(await navigator.locks.query()).held.some(({ name }) => name.includes(id)));
}

/** Makes every write fail until the returned function is called. */
function breakWrites(name) {
  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = () => {
    throw new DOMException('No.', name);
  };
  const mend = () => (IDBObjectStore.prototype.put = put);
  onCleanUp(mend);
  return mend;
}

async function plant(key, head, batch) {
  const db = await database();
  await db.put('heads', head, [key, head.id]);
  await db.put('batches', batch, [key, head.id, 0]);
}

const HEAD = { version: 1, id: 'old', title: 'Old', draft: '', events: 1, updated: 1, opened: 1 };
const MESSAGE = JSON.stringify([{ type: 'message', role: 'user', text: 'Old', at: 1 }]);

describe('stored threads', () => {
  it('stores nothing without a key', async () => {
    const db = await database();
    const { panel, buttons } = await mountPanel({ turns: ['Hello.'] });
    await panel.send('Hi');
    expect((await db.getAllKeys('heads')).map(([, id]) => id)).not.to.include(idOf(panel));
    expect(buttons('Threads')).to.be.empty;
  });

  it('waits for the disk before a write runs, and not for a message', async () => {
    const { transaction } = IDBDatabase.prototype;
    let strict = 0;
    IDBDatabase.prototype.transaction = function (...given) {
      if (given[2]?.durability === 'strict') strict++;
      return transaction.apply(this, given);
    };
    onCleanUp(() => (IDBDatabase.prototype.transaction = transaction));
    const seen = [];
    counter({ before: () => void seen.push(strict) });
    const { panel } = await mountPanel({ storageKey: newKey(), turns: [{ calls: [setTo(1)] }, 'Done.'] });
    await panel.send('One');
    expect([seen, strict]).to.deep.equal([[1], 1]);
  });

  it('brings back the thread and its unsent draft, with no offer to undo', async () => {
    counter();
    const storageKey = newKey();
    const first = await mountPanel({ storageKey, turns: [{ calls: [setTo(1)] }, 'Set.'] });
    await first.panel.send('One');
    first.type('Half a thou');
    await remove(first.panel);

    const { shows, textarea, statuses, buttons } = await mountPanel({ storageKey });
    await shows('Set.');
    expect([textarea.value, statuses(), buttons('Undo')]).to.deep.equal(['Half a thou', ['done'], []]);
  });

  it('adds a message that is sent while the thread is still loading to that thread', async () => {
    const storageKey = newKey();
    await plant(storageKey, HEAD, MESSAGE);
    const { panel } = await mountPanel({ storageKey, turns: ['Yes.'] });
    await panel.send('New');
    expect(contents(panel)).to.deep.equal(['Old', 'New', 'Yes.']);
  });

  it('lists, opens and deletes threads, each with its own draft', async () => {
    const { panel, click, all, shows, type, textarea, find } = await mountPanel({
      storageKey: newKey(),
      turns: ['One.', 'Two.'],
    });
    await panel.send('First');
    type('First draft');
    await click('New thread');
    await panel.send('Second');
    expect(textarea.value).to.equal('');
    await click('Threads');
    await find('.thread');
    expect(all('.thread span').map(wordsOf)).to.deep.equal(['Second', 'First']);
    await click('First');
    await shows('One.');
    expect(textarea.value).to.equal('First draft');

    await click('Threads');
    await click('Delete "Second"');
    expect(await panel.listThreads()).to.have.length(2);
    await click('Delete for good');
    await until(() => all('.thread').length === 1);
  });

  it("shows nothing of one user's to the next, and deletes only that key's threads", async () => {
    const [ann, ben] = [newKey(), newKey()];
    const { panel, type, textarea, shows } = await mountPanel({ storageKey: ann, turns: ['For Ann.', 'For Ben.'] });
    await panel.send('Ann');
    type('Private');
    panel.storageKey = ben;
    expect(panel.messages).to.be.empty;
    await panel.send('Ben');
    expect([contents(panel), textarea.value]).to.deep.equal([['Ben', 'For Ben.'], '']);
    const id = idOf(panel);
    await panel.deleteThreads();
    expect([panel.messages, await panel.listThreads(), await storedEvents(ben, id)]).to.deep.equal([[], [], []]);
    panel.storageKey = ann;
    await shows('For Ann.');
    expect(textarea.value).to.equal('Private');
  });

  it("stores a call's start before it runs", async () => {
    const storageKey = newKey();
    let last;
    counter({ before: async () => (last = (await storedEvents(storageKey, idOf(panel))).at(-1)) });
    const { panel } = await mountPanel({ storageKey, turns: [{ calls: [setTo(1)] }, 'Set.'] });
    await panel.send('One');
    expect(last).to.deep.include({ type: 'call-start', input: { value: 1 } });
  });

  for (const back of ['after', 'before']) {
    it(`puts a slow save's receipt in the old thread only, when the user goes back ${back} it ends`, async () => {
      const save = deferred();
      let signal;
      const { store } = counter({ before: (call) => ((signal = call.signal), save.promise) });
      const { panel, statuses, model } = await mountPanel({
        storageKey: newKey(),
        turns: [{ calls: [setTo(1), setTo(2)] }, 'Other.'],
      });
      const sent = panel.send('One');
      await until(() => store.runs);
      const old = idOf(panel);
      await panel.newThread();
      await panel.send('Elsewhere');
      const other = panel.exportTrace();
      if (back === 'before') await panel.openThread(old);
      save.resolve();
      expect((await sent).status).to.equal('stopped');

      await panel.openThread(old);
      await until(() => statuses().join() === 'done,refused');
      await panel.openThread(other.thread);
      expect(panel.exportTrace().events).to.deep.equal(other.events);
      expect([signal.aborted, store.runs, model.requests.length]).to.deep.equal([false, 1, 2]);
    });
  }

  /** A key that holds the threads "a", "b" and "c". "c" was on show last. */
  async function threeThreads() {
    const key = newKey();
    for (const [opened, id] of ['a', 'b', 'c'].entries()) await plant(key, { ...HEAD, id, opened }, MESSAGE);
    return key;
  }

  it('opens the thread that a link asks for while the last one is still loading', async () => {
    const { panel } = await mountPanel({ storageKey: await threeThreads() });
    await panel.openThread('a');
    expect(idOf(panel)).to.equal('a');
  });

  for (const ids of [
    ['a', 'b'],
    ['a', 'c'],
  ]) {
    it(`shows the last of ${ids} that was asked for, and sends the next message there`, async () => {
      const { panel, shows } = await mountPanel({ storageKey: await threeThreads(), turns: ['Yes.'] });
      await shows('Old');
      for (const id of ids) void panel.openThread(id);
      await panel.send('New');
      expect([idOf(panel), contents(panel)]).to.deep.equal([ids[1], ['Old', 'New', 'Yes.']]);
    });
  }

  it('can be read after its removal, and keeps no thread from the next panel', async () => {
    const storageKey = newKey();
    const { panel } = await mountPanel({ storageKey, turns: ['Mine.'] });
    await panel.send('Hi');
    await remove(panel);
    expect([contents(panel), (await panel.listThreads()).length]).to.deep.equal([['Hi', 'Mine.'], 1]);
    const next = await mountPanel({ storageKey });
    await next.shows('Mine.');

    await remove(next.panel);
    await next.panel.newThread([{ role: 'user', content: 'Seed' }]);
    box().append(panel);
    await until(() => contents(panel).join() === 'Seed');

    await remove(panel);
    await panel.deleteThreads();
    expect([panel.messages, await panel.listThreads()]).to.deep.equal([[], []]);
  });

  it('lets go at once of a thread whose unknown call can have no late end', async () => {
    counter({ before: () => Promise.reject({ outcome: 'unknown' }) });
    const { panel } = await mountPanel({ storageKey: newKey(), turns: [{ calls: [setTo(1)] }, 'Unsure.'] });
    await panel.send('One');
    await remove(panel);
    expect(panel.exportTrace().events.find(({ receipt }) => receipt).receipt.status).to.equal('unknown');
  });

  for (const [what, change] of Object.entries({
    "another user's": (panel) => (panel.storageKey = newKey()),
    deleted: (panel) => panel.deleteThreads(),
  })) {
    it(`does not open a thread that is ${what} while its save is still under way`, async () => {
      const save = deferred();
      onCleanUp(save.resolve);
      const { store } = counter({ before: () => save.promise });
      const { panel } = await mountPanel({ storageKey: newKey(), turns: [{ calls: [setTo(1)] }] });
      void panel.send('Private');
      await until(() => store.runs);
      const id = idOf(panel);
      await change(panel);
      await panel.openThread(id);
      expect(panel.messages).to.be.empty;
    });
  }

  it("leaves the next user neither the last one's list nor what was read aloud", async () => {
    const { panel, buttons, root, all } = await mountPanel({ storageKey: newKey(), turns: ['For Ann.'] });
    await panel.send('Ann');
    buttons('Threads')[0].click();
    panel.storageKey = newKey();
    await panel.listThreads();
    await panel.updateComplete;
    expect(all('.thread').length).to.equal(0);
    expect(root.textContent).not.to.include('Ann');
  });

  it('refuses an id that is not in an array, and deletes nothing', async () => {
    const { panel } = await mountPanel({ storageKey: await threeThreads() });
    expect(await panel.deleteThreads('abc').catch(String)).to.include('must be an array');
    expect(await panel.listThreads()).to.have.length(3);
  });

  it('shares a thread between two tabs that have no locks, and runs a call only in one', async () => {
    Object.defineProperty(navigator, 'locks', { value: undefined, configurable: true });
    onCleanUp(() => delete navigator.locks);
    const { store } = counter({ confirm: true });
    const storageKey = newKey();
    const first = await mountPanel({ storageKey, turns: [{ calls: [setTo(1)] }] });
    const sent = first.panel.send('One');
    await first.shows('Approve');
    await first.panel.listThreads();
    const second = await mountPanel({ storageKey, turns: ['Fine.'] });
    await second.panel.send('Never mind');
    await first.click('Approve');
    expect([(await sent).status, store.runs]).to.deep.equal(['stopped', 0]);
    await first.shows('as a copy');
    expect(contents(second.panel)).to.deep.equal(['One', 'Never mind', 'Fine.']);
    expect(await first.panel.listThreads()).to.have.length(2);
    await first.panel.deleteThreads();
    expect([second.panel.messages.length, await second.panel.listThreads()]).to.deep.equal([3, []]);
  });

  it('keeps unsent images with their thread', async () => {
    const storageKey = newKey();
    const first = await mountPanel({ storageKey, turns: ['One.'] });
    await first.panel.send('One');
    const id = idOf(first.panel);
    const images = ['data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=='];
    first.panel.session.setDraft({ images });
    await first.panel.newThread();
    expect(first.panel.session.state.draft.images).to.deep.equal([]);
    await first.panel.openThread(id);
    expect(first.panel.session.state.draft.images).to.deep.equal(images);
    await remove(first.panel);
    const { panel, shows } = await mountPanel({ storageKey });
    await shows('One.');
    expect(panel.session.state.draft.images).to.deep.equal(images);
    await panel.deleteThreads();
    expect(await (await database()).getAll('attachments', under(storageKey))).to.deep.equal([]);
  });

  it('offers the way back from a new thread with no key', async () => {
    const { panel, click, shows } = await mountPanel({ turns: ['Hello.'] });
    await panel.send('Hi');
    await click('New thread');
    await shows('How can I help?');
    await click('Threads');
    await click('Hi');
    await shows('Hello.');
  });

  it('gives a second panel a thread of its own, and says why', async () => {
    const storageKey = newKey();
    const first = await mountPanel({ storageKey, turns: ['Mine.'] });
    await first.panel.send('Hi');
    const id = idOf(first.panel);
    const second = await mountPanel({ storageKey, turns: ['Another.'] });
    await second.shows('open in another tab');
    await second.panel.send('Hello');
    await second.panel.openThread(id);
    expect(contents(second.panel)).to.deep.equal(['Hello', 'Another.']);
    await remove(first.panel);
    await second.panel.openThread(id);
    expect(contents(second.panel)).to.deep.equal(['Hi', 'Mine.']);
  });

  it('does not bring back a thread that another panel deleted', async () => {
    const storageKey = newKey();
    const first = await mountPanel({ storageKey, turns: ['One.', 'Two.'] });
    await first.panel.send('Hi');
    const second = await mountPanel({ storageKey });
    await second.panel.deleteThreads();
    await first.shows('deleted in another tab');
    expect((await first.panel.send('Again')).status).to.equal('done');
    expect(await first.panel.listThreads()).to.be.empty;
  });

  for (const [name, words] of [
    ['QuotaExceededError', 'storage is full'],
    ['SecurityError', 'storage is blocked'],
  ]) {
    it(`says that ${words}, goes on, and catches up later`, async () => {
      const { store } = counter();
      const storageKey = newKey();
      const { panel, shows, all } = await mountPanel({
        storageKey,
        turns: ['One.', { calls: [setTo(2)] }, 'Two.', 'Three.'],
      });
      await panel.send('1');
      await panel.listThreads();
      const mend = breakWrites(name);
      expect((await panel.send('2')).status).to.equal('done');
      await shows(words);
      expect(store.value).to.equal(2);
      expect((await storedEvents(storageKey, idOf(panel))).at(-1).type).to.equal('run-end');
      mend();
      await panel.send('3');
      await panel.listThreads();
      await until(() => !all('[part=notice]').length);
      expect(await storedEvents(storageKey, idOf(panel))).to.deep.equal(panel.exportTrace().events);
    });
  }

  const DAMAGED = {
    'cut JSON': [HEAD, MESSAGE.slice(0, 20), 'damaged'],
    'a wrong field': [HEAD, MESSAGE.replace('"Old"', '7'), 'damaged'],
    'missing events': [{ ...HEAD, events: 5 }, MESSAGE, 'damaged'],
    'a wrong head': [{ id: 'old', title: 7 }, MESSAGE, 'damaged'],
    'a newer version': [{ ...HEAD, version: 99 }, MESSAGE, 'newer version'],
  };
  for (const [what, [head, batch, words]] of Object.entries(DAMAGED)) {
    it(`leaves a thread with ${what} as it is, says so, and goes on`, async () => {
      const storageKey = newKey();
      await plant(storageKey, head, batch);
      const { panel, shows } = await mountPanel({ storageKey, turns: ['Fine.'] });
      await shows(words);
      await panel.send('Hi');
      expect(await panel.listThreads()).to.have.length(2);
      const db = await database();
      expect([
        await db.get('heads', [storageKey, 'old']),
        await db.get('batches', [storageKey, 'old', 0]),
      ]).to.deep.equal([head, batch]);
    });
  }

  it('opens the sample of format 1 whole, and goes on with it', async () => {
    const { head, batches } = await (await fetch(new URL('samples/thread-1.json', import.meta.url))).json();
    const storageKey = newKey();
    const db = await database();
    await db.put('heads', head, [storageKey, head.id]);
    for (const [from, batch] of batches) await db.put('batches', batch, [storageKey, head.id, from]);

    const { panel, textarea, statuses } = await mountPanel({ storageKey, turns: ['Still here.'] });
    await until(() => statuses().length);
    const renamed = (text) =>
      text.replaceAll('"sightings":', '"shownTargets":').replaceAll('"carry":', '"providerState":');
    expect(panel.exportTrace().events).to.deep.equal(batches.flatMap(([, batch]) => JSON.parse(renamed(batch))));
    expect([textarea.value, statuses()]).to.deep.equal(['还没发送', ['undone', 'failed']]);
    expect((await panel.send('Hello?')).text).to.equal('Still here.');
    expect((await db.get('heads', [storageKey, head.id])).version).to.equal(2);
    expect(await db.get('batches', [storageKey, head.id, 0]))
      .to.include('"shownTargets"')
      .and.not.include('"sightings"');
  });
});

describe("the browser's store", () => {
  for (const { name, run } of threadStoreChecks) it(name, () => run(indexedDbStore(newKey())));
});

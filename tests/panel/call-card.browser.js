import { expect } from 'chai';
import { registerPort } from '../../src/port/index.ts';
import { box, counter, deferred, mountPanel, setTo, until, wordsOf } from '../support/panel.js';

const one = (value = 7) => [{ calls: [setTo(value)] }, 'Over.'];

describe("a call's card", () => {
  it('says what is being done to what, then how it ended and what changed', async () => {
    const save = deferred();
    counter({ doneLabel: 'Saved', before: (call) => (call.progress('Saving…'), save.promise) });
    const { panel, find, shows } = await mountPanel({ turns: one() });
    const sent = panel.send('Seven');
    await shows('Set value · Blue counter Saving…');
    save.resolve();
    await sent;
    await shows('Set value · Blue counter Saved');
    const changes = await find('[part=changes]');
    expect(['dt', 'del', 'ins'].map((tag) => wordsOf(changes.querySelector(tag)))).to.deep.equal(['Value', '0', '7']);
  });

  it('does not claim a change that the input cannot explain', async () => {
    const state = { unread: 0, value: 0 };
    const action = (run) => ({ description: 'Acts.', input: { type: 'object' }, run });
    const actions = {
      ping: action(() => void state.unread++),
      set: action((input) => void Object.assign(state, input)),
    };
    registerPort(box(''), { name: 'inbox', description: 'An inbox.', inspect: () => state, actions });
    const calls = [
      { target: 'inbox', action: 'ping', input: {} },
      { target: 'inbox', action: 'set', input: { value: 7 } },
    ];
    const { panel, all, shows } = await mountPanel({ turns: [{ calls }, 'Over.'] });
    await panel.send('Go');
    await shows('Over.');
    expect(all('[part~=card]').map((card) => wordsOf(card).includes('Different afterwards'))).to.deep.equal([
      true,
      false,
    ]);
  });

  it("calls a choice by the port's or the schema's label, and keeps only the used ones of a long list", async () => {
    let state = { role: 'viewer', team: 1 };
    const teams = Object.fromEntries(Array.from({ length: 500 }, (_, id) => [id, `Team no. ${id}`]));
    const oneOf = [
      { const: 'viewer', title: 'Guest' },
      { const: 'editor', title: 'Author' },
    ];
    const input = { type: 'object', properties: { role: { oneOf }, team: { type: 'integer' } } };
    const set = { description: 'Sets.', confirm: true, input, run: (values) => void (state = values) };
    const port = { name: 'user', description: 'A user.', choices: { team: teams }, inspect: () => state };
    registerPort(box(''), { ...port, actions: { set } });
    const turns = [{ calls: [{ target: 'user', action: 'set', input: { role: 'editor', team: 2 } }] }, 'Over.'];
    const { panel, find, shows, buttons } = await mountPanel({ turns });
    const sent = panel.send('Go');
    await shows('Role Author');
    await shows('Team Team no. 2');
    buttons('Approve')[0].click();
    await sent;
    const values = [...(await find('[part=changes]')).querySelectorAll('del,ins')].map(wordsOf);
    expect(values).to.deep.equal(['Guest', 'Author', 'Team no. 1', 'Team no. 2']);
    expect(JSON.stringify(panel.session.events)).to.include('Team no. 2').and.not.include('Team no. 3');
  });

  it("shows a failure in the host's words, as text, with no Undo", async () => {
    counter({ before: () => Promise.reject(new Error('<b>Disk</b> full')) });
    const { panel, shows, statuses, buttons } = await mountPanel({ turns: one() });
    await panel.send('Seven');
    await shows('Failed <b>Disk</b> full');
    expect(statuses()).to.deep.equal(['failed']);
    expect(buttons('Undo')).to.be.empty;
  });

  it('learns the real end of a save that timed out', async () => {
    const save = deferred();
    counter({ timeout: 1, before: () => save.promise });
    const { panel, shows, statuses, buttons } = await mountPanel({ turns: one() });
    await panel.send('Seven');
    await shows('Outcome unknown It took too long');
    save.resolve();
    await until(() => statuses()[0] === 'done');
    expect(buttons('Undo')).to.have.length(1);
  });

  it('shows pending work until it fails', async () => {
    const work = deferred();
    counter({ before: (call) => call.pending('Loading candles', work.promise) });
    const { panel, shows } = await mountPanel({ turns: one() });
    await panel.send('Seven');
    await shows('Under way Loading candles');
    work.reject(new Error('No data'));
    await shows('Failed No data');
  });

  it('asks with the question, the target and the input, and takes no focus', async () => {
    const { store } = counter({ confirm: ({ value }) => `Really ${value}?` });
    const { panel, find, click, root, textarea } = await mountPanel({ turns: one() });
    panel.focus();
    const sent = panel.send('Seven');
    const card = await find('[data-status=approval]');
    expect(wordsOf(card)).to.match(/Set value · Blue counter .* Really 7\? Value 7 Approve Decline/);
    expect(root.activeElement).to.equal(textarea);
    expect(store.runs).to.equal(0);
    await click('Approve');
    await sent;
    expect(store.value).to.equal(7);
    expect(root.activeElement).to.equal(card);
  });

  it('does not let a double click approve the next call too', async () => {
    const { store } = counter({ confirm: true });
    const { panel, click, statuses, buttons } = await mountPanel({ turns: [{ calls: [setTo(1), setTo(2)] }, 'Over.'] });
    const sent = panel.send('Twice');
    await click('Approve');
    await until(() => statuses()[1] === 'approval');
    buttons('Approve')[0].dispatchEvent(new MouseEvent('click', { detail: 2 }));
    await click('Decline');
    await sent;
    expect(store.value).to.equal(1);
  });

  it('declines when the user types "no", and sends the message', async () => {
    const { store } = counter({ confirm: true });
    const { panel, find, type, press, shows, model } = await mountPanel({ turns: one() });
    void panel.send('Seven');
    await find('[part=approval]');
    type('no');
    press('Enter');
    await shows('Over.');
    await shows('Not run You declined it.');
    const { messages } = model.requests[1];
    expect(JSON.parse(messages.find(({ role }) => role === 'tool').content).receipt.code).to.equal('declined');
    expect([messages.at(-1).content.split('\n').at(-1), store.runs]).to.deep.equal(['no', 0]);
  });

  it('asks before every write under confirm-writes, and before no read', async () => {
    counter();
    const tools = [{ name: 'look', description: 'Looks.', readOnly: true, run: () => 1 }];
    const { panel, statuses } = await mountPanel({ tools, turns: [{ calls: [{ tool: 'look' }, setTo(1)] }] });
    panel.setAttribute('confirm-writes', '');
    void panel.send('Go');
    await until(() => statuses().join() === 'done,approval');
  });

  it('undoes one call, asking first if the user has edited since', async () => {
    const { store, edit } = counter();
    const { panel, click, shows, statuses, buttons } = await mountPanel({ turns: one() });
    await panel.send('Seven');
    edit(9);
    await click('Undo');
    await shows('This has changed since');
    await click('Decline');
    await until(() => statuses()[0] === 'done');
    expect(store.value).to.equal(9);
    await click('Undo');
    await click('Approve');
    await until(() => statuses()[0] === 'undone');
    expect([store.value, buttons('Undo')]).to.deep.equal([0, []]);
  });

  it('undoes a whole run', async () => {
    const { store } = counter();
    const { panel, click, statuses } = await mountPanel({ turns: [{ calls: [setTo(1)] }, ...one(2)] });
    await panel.send('Twice');
    await click('Undo all');
    await until(() => statuses().join() === 'undone,undone');
    expect(store.value).to.equal(0);
  });

  it('offers no Undo once the target has gone', async () => {
    const { store, unmount } = counter();
    const { panel, buttons } = await mountPanel({ turns: one() });
    await panel.send('Seven');
    await until(() => buttons('Undo').length);
    unmount();
    await until(() => !buttons('Undo').length);
    expect(store.value).to.equal(7);
  });

  describe('on a table', () => {
    function table() {
      let rows = ['Ann', 'Bo', 'Cy'].map((username, id) => ({ id, username, home_city: 'Oslo', password: 'hunter2' }));
      const change = (next, fields) => ({
        description: 'Changes.',
        run: (input) => void (rows = next(input)),
        ...fields,
      });
      const actions = {
        search: change(() => rows.slice(1), { effect: 'view' }),
        update: change((input) => rows.map((row) => (row.id === input.id ? { ...row, ...input } : row))),
        remove: change(({ id }) => rows.filter((row) => row.id !== id), { effect: 'destroy' }),
      };
      const port = {
        name: 'users',
        description: 'Users.',
        labels: { home_city: 'Lives in' },
        inspect: () => ({ rows: rows.slice(0, 2) }),
        actions,
      };
      registerPort(box(''), port);
    }
    const on = (action, input) => [{ calls: [{ target: 'users', action, input }] }, 'Over.'];

    for (const [name, turns, words] of [
      ["shows a filter's input, and no diff", on('search', { keyword: 'o' }), 'Search · Users Done Keyword o Details'],
      [
        'names the changed row and field',
        on('update', { id: 1, home_city: 'Rome' }),
        'Update · Users Done Bo › Lives in Oslo → Rome Details',
      ],
      [
        'never shows a made-up target id',
        [{ calls: [{ name: 'frontend_store', arguments: '{"target":"users-k3f9k3f9","action":"update"}' }] }, 'Over.'],
        'Update Not run It is no longer on the page.',
      ],
    ]) {
      it(name, async () => {
        table();
        const { panel, find, shows } = await mountPanel({ turns });
        await panel.send('Go');
        await shows('Over.');
        expect(
          (await find('[part~=card]')).innerText
            .replace(/\s*→\s*/, ' → ')
            .replace(/\s+/g, ' ')
            .trim(),
        ).to.equal(words);
      });
    }

    it('shows the record before a delete, with a red Approve, and only that row after it', async () => {
      table();
      const { panel, find, click } = await mountPanel({ turns: on('remove', { id: 0 }) });
      void panel.send('Go');
      expect((await find('[part=approval]')).innerText.replace(/\s+/g, ' ').trim()).to.equal(
        'Delete this? Ann ID 0 Lives in Oslo Password •••••• Approve Decline',
      );
      const [red, green] = getComputedStyle(await find('.approval .primary'))
        .backgroundColor.match(/\d+/g)
        .map(Number);
      expect(red).to.be.above(2 * green);
      await click('Approve');
      expect(wordsOf(await find('[part=changes]'))).to.match(/^Removed − ?Ann$/);
    });

    it('has Chinese words for common names on a Chinese page', async () => {
      table();
      const { panel, shows } = await mountPanel({ lang: 'zh-CN', turns: on('search', { keyword: 'o' }) });
      await panel.send('Go');
      await shows('已完成 关键词 o');
    });
  });

  it("holds the host's own card in the light DOM, and cleans it up", async () => {
    const save = deferred();
    counter({ before: () => save.promise });
    const log = [];
    const cards = {
      'counter.set'({ status, input }, container) {
        container.textContent = `${status} ${input.value}`;
        log.push(status);
        return () => log.push('clean');
      },
    };
    const { panel } = await mountPanel({ cards, turns: one() });
    const sent = panel.send('Seven');
    await until(() => panel.textContent === 'running 7');
    save.resolve();
    await sent;
    await until(() => panel.textContent === 'done 7');
    expect(panel.firstElementChild.assignedSlot.closest('[part~=card]')).to.exist;
    await panel.newThread();
    await until(() => !panel.children.length);
    expect(log).to.deep.equal(['running', 'clean', 'done', 'clean']);
  });
});

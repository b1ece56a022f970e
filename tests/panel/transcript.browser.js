import { expect } from 'chai';
import {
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

const paragraphs = (count, word) => Array.from({ length: count }, (_, i) => `${word} ${i}.\n\n`).join('');
const leftBelow = ({ scrollHeight, scrollTop, clientHeight }) => scrollHeight - scrollTop - clientHeight;
const history = (count) =>
  Array.from({ length: count }, (_, i) => ({ role: i % 2 ? 'assistant' : 'user', content: `Message ${i}.` }));

describe('the transcript', () => {
  it('follows a stream until the user scrolls up, and then holds the line while a card above grows', async () => {
    const save = deferred();
    counter({ timeout: 1, before: () => save.promise });
    const stream = manualStream();
    const { panel, find, shows, all, click, statuses } = await mountPanel({
      turns: [{ calls: [setTo(1)] }, { text: stream.text }],
    });
    void panel.send('Go');
    stream.push(paragraphs(40, 'Early'));
    await shows('Early 39.');
    const scroller = await find('[part=transcript]');
    await until(() => scroller.scrollTop > 0 && leftBelow(scroller) <= 1);

    scroller.scrollTop -= 40;
    await nextFrame();
    const line = all('.markdown p').find((p) => p.textContent === 'Early 34.');
    const [card] = all('[part~=card]');
    const [top, cardHeight] = [line.getBoundingClientRect().top, card.offsetHeight];
    save.reject(new Error('A long reason. '.repeat(20)));
    stream.push(paragraphs(20, 'Late'));
    await shows('Late 19.');
    await until(() => statuses()[0] === 'failed');
    await nextFrame();
    expect(card.offsetHeight).to.be.above(cardHeight + 40);
    expect(line.getBoundingClientRect().top).to.be.closeTo(top, 1);

    await click('Go to the latest');
    stream.push(paragraphs(20, 'Last'));
    await shows('Last 19.');
    await until(() => leftBelow(scroller) <= 1);
  });

  for (const [what, act] of Object.entries({
    'a draft grows by a line at a time': async ({ type }) => {
      for (const draft of ['1\n2', '1\n2\n3', '1\n2\n3\n4']) await nextFrame(type(draft));
    },
    'the page is measured between the end of an approval and what follows it': async ({ panel }) => {
      panel.addEventListener('agent-receipt', () => panel.offsetHeight);
      void panel.send('Queued');
      panel.stop();
    },
  })) {
    it(`stays at the end when ${what}`, async () => {
      counter({ confirm: true });
      const mounted = await mountPanel({ turns: [{ text: paragraphs(30, 'Line'), calls: [setTo(1)] }] });
      void mounted.panel.send('Go');
      await mounted.find('[part=approval]');
      const scroller = await mounted.find('[part=transcript]');
      await until(() => scroller.scrollTop > 0 && leftBelow(scroller) <= 1);
      await act(mounted);
      await nextFrame();
      await nextFrame();
      expect([leftBelow(scroller) <= 1, mounted.buttons('Go to the latest').length]).to.deep.equal([true, 0]);
    });
  }

  it('keeps the width of its rows, and raises no error on the page, as a scrollbar comes and goes', async () => {
    counter({ confirm: () => 'A long question. '.repeat(60) });
    const { panel, find, click } = await mountPanel({ turns: ['Hello.', { calls: [setTo(1)] }, 'Done.'] });
    await panel.send('Hi');
    const scroller = await find('[part=transcript]');
    const widths = [scroller.clientWidth];
    void panel.send('Go');
    await until(() => scroller.scrollTop > 0);
    widths.push(scroller.clientWidth);
    await click('Approve');
    await until(() => scroller.scrollHeight === scroller.clientHeight);
    await nextFrame();
    expect(widths).to.deep.equal([scroller.clientWidth, scroller.clientWidth]);
  });

  it('brings the question of "Undo all" into sight', async () => {
    const { edit } = counter();
    const { panel, click, find } = await mountPanel({
      turns: [{ calls: [setTo(1), setTo(2)] }, paragraphs(40, 'Line')],
    });
    await panel.send('Go');
    const scroller = await find('[part=transcript]');
    await until(() => scroller.scrollTop > 500);
    edit(7);
    await click('Undo all');
    const approval = await find('[part=approval]');
    await nextFrame();
    await nextFrame();
    expect(approval.getBoundingClientRect().top).to.be.at.least(scroller.getBoundingClientRect().top - 1);
  });

  it('stays where the user is reading when a queued message gets its turn, and follows one sent just now', async () => {
    const stream = manualStream();
    const { panel, find, shows } = await mountPanel({ turns: [{ text: stream.text }, 'Second.', 'Third.'] });
    void panel.send('Go');
    stream.push(paragraphs(60, 'Line'));
    const scroller = await find('[part=transcript]');
    await until(() => scroller.scrollTop > 600);
    const queued = panel.send('Queued');
    await find('[part=queue]');
    scroller.scrollTop = 400;
    await nextFrame();
    stream.end();
    await queued;
    await shows('Second.');
    await nextFrame();
    expect(scroller.scrollTop).to.equal(400);
    await panel.send('Now');
    await until(() => leftBelow(scroller) <= 1);
  });

  it('stays put when an approval arrives out of sight, and leads to it with a marker', async () => {
    const { store } = counter({ confirm: true });
    const stream = manualStream();
    const { panel, root, find, click, all } = await mountPanel({ turns: [{ text: stream.text, calls: [setTo(1)] }] });
    void panel.send('Go');
    stream.push(paragraphs(60, 'Line'));
    const scroller = await find('[part=transcript]');
    await until(() => scroller.scrollTop > 600);
    scroller.scrollTop = 400;
    await nextFrame();
    stream.end();
    expect(wordsOf(await find('[part~=marker]'))).to.equal('Needs approval');
    expect(scroller.scrollTop).to.equal(400);
    await click('Needs approval');
    await until(() => !all('[part~=marker]').length);
    const { bottom } = (await find('[part=approval] .buttons')).getBoundingClientRect();
    expect(bottom).to.be.at.most(scroller.getBoundingClientRect().bottom + 1);
    expect([root.activeElement.dataset.status, store.runs]).to.deep.equal(['approval', 0]);
  });

  it('counts down to the next try of a request', async () => {
    const fetch = async () => new Response('Slow down', { status: 429, headers: { 'retry-after': '20' } });
    const { panel, shows } = await mountPanel({ fetch });
    void panel.send('Go');
    const first = Number(
      /in (\d+) s/.exec(await until(() => wordsOf(panel.shadowRoot.querySelector('.activity'))?.match(/in \d+ s/)))[1],
    );
    await shows(`Trying again in ${first - 1} s. Slow down`);
    panel.stop();
  });

  it('takes an error away once it is retried, and stops giving its advice once the chat has gone on', async () => {
    const { panel, model, click, shows, find, all } = await mountPanel({ turns: ['Fine.', 'Again.'] });
    const refuse = async () => new Response('No', { status: 401 });
    panel.fetch = refuse;
    await panel.send('One');
    await find('[part=error]');
    panel.fetch = model.fetch;
    await click('Retry');
    await shows('Fine.');
    expect(all('.end')).to.be.empty;

    panel.fetch = refuse;
    await panel.send('Two');
    panel.fetch = model.fetch;
    await panel.send('Three');
    await shows('Again.');
    expect([all('[part=error]').length, all('.end').map(wordsOf)]).to.deep.equal([0, ['This reply failed.']]);
  });

  it('stops asking for an endpoint once one is set', async () => {
    const { panel, shows, click, all } = await mountPanel({ endpoint: undefined, turns: ['Fine.'] });
    await panel.send('Go');
    await shows('No model is connected');
    panel.endpoint = '/v1';
    await until(() => !all('[part=error]').length);
    await click('Retry');
    await shows('Fine.');
  });

  it("ends long runs of combining accents in a user's message, in reasoning and on a card", async () => {
    const text = `e${'\u0301'.repeat(5000)}`;
    counter({ confirm: () => text });
    const { panel, find } = await mountPanel({ turns: [{ reasoning: text, calls: [setTo(1)] }] });
    void panel.send(text);
    for (const part of ['user-message', 'reasoning', 'approval']) {
      const runs = (await find(`[part~=${part}]`)).textContent.match(/\u0301+/g);
      expect([runs.join('').length, runs[0].length]).to.deep.equal([5000, 30]);
    }
    expect(panel.messages[0].content).to.equal(text);
  });

  it('shows the whole reply when the stream closes while rendering is behind', async () => {
    const text = paragraphs(600, 'Line');
    const { panel, all } = await mountPanel({ turns: [{ text: text.match(/.{1,4}/gs) }] });
    await panel.send('Go');
    await panel.updateComplete;
    expect(all('.markdown p').map(wordsOf)).to.deep.equal(text.trim().split('\n\n'));
  });

  it('keeps the nodes of a selection while the reply streams and ends', async () => {
    const stream = manualStream();
    const { panel, shows, find } = await mountPanel({ turns: [{ text: stream.text }] });
    const sent = panel.send('Go');
    stream.push('Select these words');
    await shows('these words');
    const node = document.createTreeWalker(await find('.markdown p'), NodeFilter.SHOW_TEXT).nextNode();
    const range = new Range();
    range.setStart(node, 7);
    range.setEnd(node, 12);
    stream.push(' and **more**.\n\nNext.');
    await shows('Next.');
    stream.end();
    await sent;
    await panel.updateComplete;
    expect([String(range), node.isConnected]).to.deep.equal(['these', true]);
  });

  it('announces a 200-token reply once, and nothing older', async () => {
    const stream = manualStream();
    const { panel, all, shows } = await mountPanel({ turns: [{ text: stream.text }] });
    await panel.newThread(history(4));
    await shows('Message 3.');
    const regions = all(
      '[aria-live]:not([aria-live=off]), [role=status], [role=alert], [role=log]:not([aria-live=off])',
    );
    const spoken = [];
    const observer = new MutationObserver((records) => {
      for (const { addedNodes, type, target } of records)
        spoken.push(...(type === 'childList' ? addedNodes : [target]));
    });
    for (const region of regions) observer.observe(region, { childList: true, characterData: true, subtree: true });
    onCleanUp(() => observer.disconnect());

    const sent = panel.send('Go');
    for (let i = 0; i < 200; i++) {
      stream.push(i ? ' word' : '**Start**');
      if (i % 40 === 0) await nextFrame();
    }
    stream.end();
    await sent;
    await nextFrame();
    expect(spoken.map(wordsOf)).to.deep.equal([`Start${' word'.repeat(199)}`]);
  });

  it('announces an approval once', async () => {
    counter({ confirm: () => 'Sure?' });
    const { panel, find, all } = await mountPanel({ turns: [{ calls: [setTo(1)] }] });
    const approval = new Promise((resolve) =>
      panel.addEventListener('agent-approval-request', () => resolve(all('[role=status] p').map(wordsOf))),
    );
    void panel.send('Go');
    await find('[part=approval]');
    expect(await approval).to.deep.equal(['Needs approval: Set value · Blue counter. Sure?']);
  });

  it('draws only the end of a long thread, and reaches its start by scrolling', async () => {
    const { panel, all, find, shows } = await mountPanel();
    await panel.newThread(history(100));
    await shows('Message 99.');
    expect(all('[part~=message]').length).to.be.below(40);
    const scroller = await find('[part=transcript]');
    await until(() => scroller.scrollTop > 0 && leftBelow(scroller) <= 1);

    const [first] = all('[part~=message]');
    scroller.scrollTop = 0;
    const top = first.getBoundingClientRect().top;
    await until(() => all('[part~=message]')[0] !== first);
    await nextFrame();
    expect(first.getBoundingClientRect().top).to.be.closeTo(top, 1);
    await until(() => ((scroller.scrollTop = 0), all('[part~=message]').length === 100));
  });

  it("copies a message's source, and shows the user's text as text", async () => {
    const copied = [];
    const clipboard = { writeText: async (text) => copied.push(text) };
    Object.defineProperty(navigator, 'clipboard', { value: clipboard, configurable: true });
    onCleanUp(() => delete navigator.clipboard);
    const { panel, buttons, find } = await mountPanel({ turns: ['**Bold**'] });
    await panel.send('<i>*plain*</i>');
    expect(wordsOf(await find('[part~=user-message]'))).to.equal('<i>*plain*</i>');
    await until(() => buttons('Copy message').length === 2);
    for (const button of buttons('Copy message')) button.click();
    expect(copied).to.deep.equal(['<i>*plain*</i>', '**Bold**']);
  });

  it("offers the host's welcome and prompts, and sends the one chosen", async () => {
    const { panel, shows, click } = await mountPanel({
      welcome: 'Hello, trader.',
      suggestions: ['Go weekly'],
      turns: ['Done.'],
    });
    await shows('Hello, trader.');
    await click('Go weekly');
    await shows('Done.');
    expect(panel.messages[0].content).to.equal('Go weekly');
  });

  it('loads an image only from an origin that the host allows', async () => {
    const { panel, all } = await mountPanel({ turns: [`![chart](${location.origin}/missing.png?secret=1)`] });
    await panel.send('Go');
    await panel.updateComplete;
    expect(all('img')).to.be.empty;
    panel.setAttribute('image-origins', `https://a.example, ${location.origin}/`);
    await until(() => all('img').length === 1);
  });
});

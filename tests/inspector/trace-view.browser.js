import 'axe-core/axe.min.js';
import { expect } from 'chai';
import { addLine } from '../support/cart.js';
import { box, nextFrame, onCleanUp, until, wordsOf } from '../support/panel.js';
import { longTrace, mountInspector, mountLive, SAMPLE } from './support.js';

const SELECTED = '[role=option][aria-selected=true]';

describe('the inspector, with a trace', () => {
  it('searches, filters and marks what it found', async () => {
    const { type, click, texts, shows } = await mountInspector({ trace: SAMPLE });
    await type('[type=search]', 'PAYMENT service');
    await click('.chips button', 'Writes');
    expect(texts('[role=option] b')).to.deep.equal(['Run 2', 'checkOut']);
    await shows('payment service', '.detail mark');
    await type('[type=search]', 'nowhere');
    await click('button', 'Clear the search');
    await shows('Run 3');
  });

  it('scrolls the details to what it found', async () => {
    const { type, click, find } = await mountInspector({ trace: SAMPLE, parent: box('width: 500px; height: 400px') });
    await click('[role=tab]', 'Calls');
    await type('[type=search]', 'may have changed');
    const [mark, detail] = [await find('#detail mark'), await find('#detail')];
    await until(() => detail.scrollTop > 0);
    const { top, bottom } = detail.getBoundingClientRect();
    expect(mark.getBoundingClientRect().top).to.be.within(top, bottom);
  });

  it("fits a long run's tokens in their column", async () => {
    const trace = JSON.parse(SAMPLE);
    for (const event of trace.events) if (event.type === 'reply') event.usage = { input: 123_456, output: 12_345 };
    const { all, texts } = await mountInspector({ trace });
    expect(texts('.is-step .wide')).to.include('123K → 12K');
    expect(all('.line .wide').filter((cell) => cell.scrollWidth > cell.clientWidth)).to.deep.equal([]);
  });

  it('is worked by keyboard: tabs, rows, details, trees and the splitter', async () => {
    const { root, press, shows, find } = await mountInspector({ trace: SAMPLE });
    await press('[role=tab]', 'ArrowRight');
    expect(wordsOf(root.activeElement)).to.equal('Calls 7');
    await press('[role=listbox]', 'Home', 'ArrowDown', 'Enter');
    await shows('invalid_input', SELECTED);
    expect(root.activeElement.id).to.equal('detail');

    const tree = '[role=tree][aria-label="Sent with the receipt"]';
    const active = async () => root.getElementById((await find(tree)).getAttribute('aria-activedescendant'));
    await press(tree, 'ArrowRight', 'ArrowRight');
    expect(wordsOf(await active())).to.equal('path: "$.quantity"');
    await press(tree, 'ArrowLeft', 'ArrowLeft');
    expect((await active()).getAttribute('aria-expanded')).to.equal('false');

    const { offsetHeight } = await find('.list');
    await press('[role=separator]', 'ArrowDown');
    expect((await find('.list')).offsetHeight).to.be.above(offsetHeight);
    await press(tree, '/');
    expect(root.activeElement.type).to.equal('search');
  });

  it('closes only if closable, lets Escape clear the search first, and keeps typed keys from the host', async () => {
    const { inspector, press, type, click } = await mountInspector({ trace: SAMPLE });
    const heard = [];
    const done = new AbortController();
    onCleanUp(() => done.abort());
    document.addEventListener('agent-inspector-close', () => heard.push('close'), done);
    await press('[role=listbox]', 'Escape');
    inspector.closable = true;
    await type('[type=search]', 'tea');
    document.addEventListener('keydown', ({ key }) => heard.push(key), { capture: true, signal: done.signal });
    await press('[type=search]', 'g', '/', 'Escape');
    expect(heard).to.deep.equal([]);
    await press('[type=search]', 'Escape');
    await click('button', 'Close');
    expect(heard).to.deep.equal(['close', 'close']);
  });

  it('takes the focus as it opens only if closable', async () => {
    expect((await mountInspector({ trace: SAMPLE })).root.activeElement).to.equal(null);
    const { root } = await mountInspector({ trace: SAMPLE, closable: true });
    expect(wordsOf(root.activeElement)).to.equal('Timeline');
  });

  it("starts each call's details at their top, where its error is", async () => {
    const { click, press, find } = await mountInspector({ trace: SAMPLE });
    await click('[role=tab]', 'Calls');
    await press('[role=listbox]', 'Home');
    (await find('#detail')).scrollTop = 100;
    expect((await find('#detail')).scrollTop).to.equal(100);
    await press('[role=listbox]', 'ArrowDown');
    expect((await find('#detail')).scrollTop).to.equal(0);
  });

  it("goes from the count of a request's new messages to the first of them", async () => {
    const { root, click, all } = await mountInspector({ trace: SAMPLE });
    await click('button', 'new since the last request');
    expect(root.activeElement).to.equal(all('summary').find((line) => wordsOf(line).endsWith('new')));
  });

  it('offers curl only for an HTTP address', async () => {
    const trace = SAMPLE.replace(/"url": "[^"]*"/g, '"url": "@notes.txt"');
    const { texts } = await mountInspector({ trace });
    expect(texts('.address button')).to.deep.equal(['Copy JSON']);
  });

  it('speaks the nearest language, and takes replaced texts', async () => {
    const { inspector, shows } = await mountInspector({ trace: SAMPLE });
    inspector.parentElement.lang = 'zh_CN';
    await shows('时间线');
    inspector.strings = { runCount: '{n} Lauf|{n} Läufe' };
    await shows('3 Läufe · 8 个请求');
  });

  it('shows markup as text', async () => {
    const markup = '<img src=x><b>bold</b>';
    const { shows, all, type } = await mountInspector({ trace: SAMPLE.replaceAll('teapot', markup) });
    await type('[type=search]', '<img');
    await shows(markup);
    expect(all('img')).to.deep.equal([]);
  });

  it('renders only what is in sight of 10,000 events, and reaches all of them', async () => {
    const trace = longTrace(530);
    const { all, shows, press, type, find } = await mountInspector({ trace });
    expect(trace.events.length).to.be.above(10_000);
    await shows('Run 530', '[role=listbox]');
    expect(all('[role=option]').length).to.be.below(40);
    (await find('[role=listbox]')).scrollTop = 26 * 8 * 99;
    await shows('Run 100 ', '[role=listbox]');
    await press('[role=listbox]', 'Home');
    await shows('Run 1 ', '[role=listbox]');
    await type('[type=search]', 'teapot no. 417.');
    await shows('Run 417', '[role=listbox]');
  });

  it('opens a long array a page at a time, and straight at what the search finds', async () => {
    const rows = Array.from({ length: 5000 }, (_, n) => `row ${n}`);
    const trace = { ...JSON.parse(SAMPLE), events: [{ type: 'table', at: 0, rows }] };
    const { all, click, type, shows } = await mountInspector({ trace });
    expect(all('.string')).to.have.length(101);
    await click('[role=treeitem]', 'Show 100 more');
    expect(all('.string')).to.have.length(201);
    await type('[type=search]', 'row 4321');
    await shows('row 4321', '[role=tree] mark');
  });
});

describe('its appearance', () => {
  async function expectSound({ inspector, all }) {
    await nextFrame();
    const { violations } = await window.axe.run(inspector, { rules: { 'target-size': { enabled: true } } });
    const faults = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id} ${node.html} ${node.failureSummary}`),
    );
    const spilling = all('.frame, .toolbar, .title, .scroll').filter((part) => part.scrollWidth > part.clientWidth + 1);
    expect([...faults, ...spilling.map(({ className }) => `${className} spills`)].join('\n')).to.equal('');
  }

  for (const [width, scheme, lang] of [
    [320, 'light', 'en'],
    [320, 'dark', 'zh'],
    [1100, 'dark', 'en'],
  ]) {
    it(`passes axe and fits in every view, at ${width} px, ${scheme}, ${lang}`, async function () {
      this.timeout(180_000);
      const parent = Object.assign(box(`width: ${width}px; height: 590px; color-scheme: ${scheme}`), { lang });
      const view = await mountInspector({ parent, closable: true });
      const { inspector, click, all, press, type } = view;
      await expectSound(view);
      inspector.trace = '{}';
      await expectSound(view);
      inspector.trace = SAMPLE;
      await until(() => all('summary').length);
      for (const summary of all('summary').slice(1, 4)) summary.click();
      await expectSound(view);
      await click('#detail-reply');
      await press('[role=listbox]', 'Home');
      const kinds = new Set();
      for (const rows of [0, 2, 7, 1, 4]) {
        await press('[role=listbox]', ...Array(rows).fill('ArrowDown'));
        kinds.add(all(`${SELECTED} .line`)[0].classList[1]);
        await expectSound(view);
      }
      expect(kinds).to.have.keys('is-run', 'is-step', 'is-call', 'is-trim');
      for (const tab of ['#pane-calls', '#pane-ports']) {
        await click(tab);
        await type('[type=search]', 'tea');
        await expectSound(view);
      }
      await type('[type=search]', 'nowhere');
      await expectSound(view);
    });
  }

  it('passes axe while live, with an action run from it', async () => {
    const view = await mountLive({ turns: [{ calls: [addLine('tea')] }, 'Added.'] });
    await expectSound(view);
    await view.panel.send('Add tea');
    await expectSound(view);
    await view.click('[role=tab]', 'Ports');
    await view.click('summary', 'Add a product');
    await view.click('button.primary', 'Run');
    await view.shows('Open the call');
    await expectSound(view);
  });

  it("fills its box, takes the host's accent and font, and nothing else of its styles", async () => {
    const leaks = 'font: italic 40px serif; color: red; letter-spacing: 4px; text-transform: uppercase; direction: rtl';
    const parent = box(`width: 500px; height: 300px; ${leaks}; --agent-font: cursive; --agent-accent: rgb(1, 2, 3)`);
    const { find } = await mountInspector({ parent, trace: SAMPLE });
    const { offsetWidth, offsetHeight } = await find('.frame');
    const { fontStyle, letterSpacing, textTransform, direction, fontFamily, boxShadow } = getComputedStyle(
      await find('[role=tab]'),
    );
    expect([offsetWidth, offsetHeight]).to.deep.equal([500, 300]);
    expect([fontStyle, letterSpacing, textTransform, direction, fontFamily].join()).to.equal(
      'normal,normal,none,ltr,cursive',
    );
    expect(boxShadow).to.contain('rgb(1, 2, 3)');
    parent.style.height = '';
    expect((await find('.frame')).offsetHeight).to.equal(480);
  });
});

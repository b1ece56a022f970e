import { expect } from 'chai';
import { deferred, manualStream, mountPanel, nextFrame, onCleanUp, until } from '../support/panel.js';

async function showReply(text, properties) {
  const mounted = await mountPanel({ turns: [{ text }], ...properties });
  await mounted.panel.send('Hi');
  await mounted.find('.reply .copy');
  return mounted;
}

describe('A link in a reply', () => {
  /** Clicks, and says whether the browser would have followed the link. It never does. */
  function click(link, keys) {
    let followed;
    const stop = (event) => ((followed = !event.defaultPrevented), event.preventDefault());
    link.getRootNode().addEventListener('click', stop, { once: true });
    link.dispatchEvent(new MouseEvent('click', { bubbles: true, composed: true, cancelable: true, ...keys }));
    return followed;
  }

  it("is offered to the host's router if it leads to the app's own page", async () => {
    const addresses = [
      '/orders/7?tab=a#b',
      'orders/8',
      '#/users',
      `${location.origin}/x`,
      `${location.origin}//a.test`,
    ];
    const { panel, all } = await showReply(addresses.map((address) => `[**go**](${address})`).join(' '));
    const details = [];
    panel.parentNode.addEventListener('agent-link', (event) => (details.push(event.detail), event.preventDefault()));
    expect(all('a strong').map((label) => click(label))).to.deep.equal(Array(5).fill(false));
    expect(details.map(({ path }) => path)).to.deep.equal([
      '/orders/7?tab=a#b',
      '/orders/8',
      `/${location.search}#/users`,
      '/x',
      '/a.test',
    ]);
    expect(details[0].href).to.equal(`${location.origin}/orders/7?tab=a#b`);
  });

  it("stays the browser's if nobody cancels, if a key is held, or if it leads elsewhere", async () => {
    const { panel, all } = await showReply('[a](/a) [b](https://b.test/) [c](www.c.test) me@d.test');
    const [own, ...others] = all('.markdown a');
    let fired = 0;
    panel.addEventListener('agent-link', () => fired++);
    for (const key of ['ctrlKey', 'metaKey', 'shiftKey', 'altKey']) expect(click(own, { [key]: true })).to.equal(true);
    expect(others.map((link) => click(link))).to.deep.equal([true, true, true]);
    expect(fired).to.equal(0);
    expect([click(own), fired, own.target]).to.deep.equal([true, 1, '_blank']);
  });
});

describe('fences', () => {
  function recorder(name) {
    const log = [];
    const renderer = (fence, container) => {
      log.push({ ...fence, visible: container.checkVisibility() });
      container.textContent = `${name} ${fence.text}`;
      return () => log.push('cleaned');
    };
    return { log, renderer };
  }

  it('draws a fence once, when it is whole, and cleans up when it leaves', async () => {
    const { log, renderer } = recorder('chart');
    const reply = manualStream();
    const { panel, shows, find } = await mountPanel({ turns: [{ text: reply.text }], fences: { chart: renderer } });
    const run = panel.send('Hi');
    reply.push('```Chart\n{"a":');
    await shows('{"a":');
    expect(log).to.be.empty;
    reply.push(' 1}\n```\n\nNext');
    await shows('Next');
    panel.fences = { chart: (...given) => renderer(...given) };
    reply.push(' words');
    reply.end();
    await run;
    await find('.reply .copy');
    expect(log).to.deep.equal([{ language: 'chart', text: '{"a": 1}', display: true, visible: true }]);
    expect([panel.textContent, (await find('pre')).checkVisibility()]).to.deep.equal(['chart {"a": 1}', false]);
    await panel.newThread();
    await until(() => !panel.children.length);
    expect(log.slice(1)).to.deep.equal(['cleaned']);
  });

  it('gives formulas to math, other languages to *, and prices to neither', async () => {
    const source =
      '$a_1$ or \\(b\\), from $5 to $10:\n$$\nc \\\\\n=\n$$\n\\[d^2\\]\n\n```math\ne\n```\n```constructor\nf\n```\n```\ng\n```';
    const [math, any] = [recorder('math'), recorder('any')];
    const { panel } = await showReply(source, { fences: { math: math.renderer, '*': any.renderer } });
    expect(math.log.map(({ text, display }) => [text, display])).to.deep.equal([
      ['a_1', false],
      ['b', false],
      ['c \\\\\n=', true],
      ['d^2', true],
      ['e', true],
    ]);
    expect(any.log.map(({ language }) => language)).to.deep.equal(['constructor']);
    expect(panel.firstChild.localName).to.equal('span');
  });

  it('shows a fence as written if its renderer throws or rejects, and draws the others', async () => {
    const errors = [];
    const { error } = console;
    console.error = (thrown) => errors.push(thrown.name);
    onCleanUp(() => (console.error = error));
    const fences = { a: ({ text }) => JSON.parse(text), b: async () => null.x, c: recorder('c').renderer };
    const { panel, all } = await showReply('```a\n{\n```\n```b\n2\n```\n```c\n3\n```', { fences });
    await until(() => errors.length === 2);
    expect(errors).to.deep.equal(['SyntaxError', 'TypeError']);
    expect(all('pre').map((pre) => pre.checkVisibility())).to.deep.equal([true, true, false]);
    expect(panel.textContent).to.equal('c 3');
  });

  it('cleans up after an async renderer that ends when its fence has left', async () => {
    const [loaded, cleaned] = [deferred(), deferred()];
    const { panel } = await showReply('$x$', { fences: { math: () => loaded.promise } });
    expect(panel.children).to.have.length(1);
    panel.remove();
    await nextFrame();
    expect(panel.children).to.have.length(0);
    loaded.resolve(() => cleaned.resolve('cleaned'));
    expect(await cleaned.promise).to.equal('cleaned');
  });

  it('follows renderers that are set later or taken away', async () => {
    const { log, renderer } = recorder('math');
    const { panel, find } = await showReply('$x$');
    panel.fences = { math: renderer };
    await until(() => panel.textContent === 'math x');
    panel.fences = undefined;
    await until(() => log.includes('cleaned'));
    expect([panel.textContent, (await find('.md-math')).checkVisibility()]).to.deep.equal(['', true]);
  });

  it('has every container in place before the first is drawn, so that measuring lays the panel out once', async () => {
    const counts = [];
    const math = (_, container) => void counts.push(container.parentNode.children.length);
    await showReply('$x$ '.repeat(3), { fences: { math } });
    expect(counts).to.deep.equal([3, 3, 3]);
  });

  it('draws the first 500 of a reply', async () => {
    const math = ({ text }, container) => void (container.textContent = text);
    const { panel, all } = await showReply('$x$ '.repeat(502), { fences: { math } });
    expect(panel.children).to.have.length(500);
    expect(all('.md-math').filter((written) => written.checkVisibility())).to.have.length(2);
  });
});

import { expect } from 'chai';
import { box, counter, deferred, mountPanel, nextFrame, onCleanUp, setTo, until } from '../support/panel.js';

const LONG = Array.from({ length: 60 }, (_, index) => `Paragraph ${index}`).join('\n\n');

function listen(types) {
  const heard = [];
  const listening = new AbortController();
  onCleanUp(() => listening.abort());
  for (const type of types) {
    document.addEventListener(type, () => heard.push(type), { capture: true, signal: listening.signal });
  }
  return heard;
}

const fire = (target, type) => target.dispatchEvent(new Event(type, { bubbles: true, composed: true }));

/** A panel that the user has scrolled, with open details, a host's card and the caret in the composer. */
async function mountUsed(properties) {
  counter();
  const drawn = [];
  const view = await mountPanel({
    cards: { 'counter.set': ({ status }, container) => void (container.textContent = drawn.push(status) && 'Mine') },
    turns: [{ calls: [setTo(1)] }, LONG],
    ...properties,
  });
  const { panel, root, textarea } = view;
  await panel.send('Go');
  await view.shows('Paragraph 59');
  await nextFrame();
  (await view.find('details')).open = true;
  await nextFrame();
  root.querySelector('.transcript').scrollTop = 150;
  panel.focus();
  // A window in the background gets no focus event.
  fire(textarea, 'focusin');
  await nextFrame();
  const seen = () => ({
    top: Math.round(root.querySelector('.transcript')?.scrollTop),
    isOpen: root.querySelector('details')?.open,
    card: panel.textContent,
    hasFocus: root.activeElement === textarea,
  });
  return { ...view, drawn, seen };
}

const AS_LEFT = { top: 150, isOpen: true, card: 'Mine', hasFocus: true };

describe("the page's listeners", () => {
  const types = ['wheel', 'touchmove', 'click', 'contextmenu', 'copy', 'cut', 'paste', 'dragenter', 'drop', 'focusin'];

  it("hear nothing from the panel's own parts, and do hear the page's content in a slot", async () => {
    const { panel, root } = await mountPanel();
    const heard = listen(types);
    for (const type of types) fire(root.querySelector('.welcome'), type);
    expect(heard).to.deep.equal([]);
    const own = panel.appendChild(Object.assign(document.createElement('button'), { slot: 'actions' }));
    own.click();
    expect(heard).to.deep.equal(['click']);
  });

  it('hear the end of a drag that began in the page', async () => {
    const { textarea } = await mountPanel();
    const heard = listen(['mouseup']);
    for (const start of [textarea, document.body]) {
      fire(start, 'mousedown');
      fire(textarea, 'mouseup');
    }
    expect(heard).to.deep.equal(['mouseup']);
  });
});

describe('what the user sees', () => {
  for (const layout of ['inline', 'floating']) {
    it(`outlasts a move, and new children, class and style, ${layout}`, async () => {
      const { panel, seen, drawn } = await mountUsed({ layout, open: true });
      const drawings = drawn.length;
      box().append(panel);
      panel.replaceChildren();
      panel.className = 'other';
      panel.setAttribute('style', 'color: red');
      await nextFrame();
      await nextFrame();
      expect([seen(), drawn.length]).to.deep.equal([AS_LEFT, drawings]);
    });
  }

  for (const storageKey of [undefined, `kept-${Math.random()}`]) {
    it(`outlasts a time off the page, as under KeepAlive, ${storageKey ? 'with' : 'without'} storage`, async () => {
      const { panel, seen } = await mountUsed({ storageKey });
      const parent = panel.parentElement;
      document.createElement('div').append(panel);
      await until(() => !panel.textContent);
      await nextFrame();
      parent.append(panel);
      await until(() => panel.textContent);
      await nextFrame();
      expect(seen()).to.deep.equal(AS_LEFT);
    });
  }
});

describe('with a native modal open', () => {
  async function showModal(panel) {
    const dialog = box('').appendChild(document.createElement('dialog'));
    dialog.style.cssText = 'margin: 0 0 0 auto';
    dialog.append(document.createElement('input'));
    dialog.showModal();
    fire(dialog, 'focusin');
    await until(() => dialog.contains(panel));
    return dialog;
  }

  it('the panel keeps its place, view and theme, and follows one dialog to the next and home', async () => {
    const parent = box('width: 400px; height: 500px; --agent-background: rgb(1, 2, 3)');
    const { panel, root, seen } = await mountUsed({ parent });
    const frame = root.querySelector('[part=window]');
    const looks = () => [frame.getBoundingClientRect().toJSON(), getComputedStyle(frame).backgroundColor, seen().top];
    const before = looks();
    const first = await showModal(panel);
    await nextFrame();
    expect(looks()).to.deep.equal(before);
    expect(document.elementFromPoint(200, 250)).to.equal(panel);
    (await showModal(panel)).remove();
    await until(() => first.contains(panel));
    first.close();
    await until(() => panel.parentElement === parent);
    await nextFrame();
    expect([looks(), parent.childElementCount, first.childElementCount]).to.deep.equal([before, 1, 1]);
  });

  it('a framework can still insert before the panel, and remove it', async () => {
    const { panel } = await mountPanel();
    const parent = panel.parentElement;
    const dialog = await showModal(panel);
    const toast = parent.insertBefore(document.createElement('p'), panel);
    await until(() => dialog.contains(panel));
    parent.removeChild(panel);
    await nextFrame();
    expect([[...parent.children], panel.isConnected]).to.deep.equal([[toast], false]);
  });

  it('the run goes on, in the scope that the panel came from', async () => {
    const [other, own] = [box(), box()];
    const stores = [other, own].map((element) => {
      element.className = 'widget';
      return counter({ element }).store;
    });
    const reply = deferred();
    const { panel, model } = await mountPanel({ parent: own, scope: '.widget', turns: [() => reply.promise, 'Set.'] });
    const sent = panel.send('Go');
    await until(() => model.requests.length);
    await showModal(panel);
    reply.resolve({ calls: [setTo(5)] });
    expect([(await sent).status, ...stores.map(({ value }) => value)]).to.deep.equal(['done', 0, 5]);
  });
});

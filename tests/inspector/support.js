// An inspector in a real page, and what a user can see and do in it.
import { registerPort } from '../../src/index.ts';
import { cartHost } from '../support/cart.js';
import { box, mountPanel, nextFrame, onCleanUp, until, wordsOf } from '../support/panel.js';

export const SAMPLE = await (await fetch(new URL('../storage/samples/trace-v1.json', import.meta.url))).text();

export async function mountInspector({ parent = box('width: 760px; height: 700px'), ...properties } = {}) {
  const inspector = parent.appendChild(Object.assign(document.createElement('agent-inspector'), properties));
  const view = await until(() => inspector.shadowRoot.querySelector('agent-inspector-view'));
  const root = view.shadowRoot;
  await nextFrame();

  const all = (selector) => [...root.querySelectorAll(selector)];
  const nameOf = (element) => element.getAttribute('aria-label') ?? wordsOf(element);
  /** The first element that matches and whose name holds `words`. */
  const find = (selector, words = '') => until(() => all(selector).find((element) => nameOf(element).includes(words)));
  return {
    inspector,
    root,
    all,
    find,
    texts: (selector) => all(selector).map(wordsOf),
    shows: (words, selector = '.frame') => until(() => all(selector).some((part) => wordsOf(part).includes(words))),
    async click(selector, words) {
      (await find(selector, words)).click();
      await nextFrame();
    },
    async type(selector, text) {
      const field = Object.assign(await find(selector), { value: text });
      field.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true }));
      await nextFrame();
    },
    async press(selector, ...keys) {
      const target = await find(selector);
      target.focus();
      for (const key of keys) {
        target.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true, composed: true, cancelable: true }));
        await nextFrame();
      }
    },
    async choose(file) {
      const input = Object.defineProperty(await find('[type=file]'), 'files', { value: [file], configurable: true });
      input.dispatchEvent(new Event('change'));
    },
  };
}

export function mountCart(change = () => {}) {
  const host = cartHost();
  const mounted = new AbortController();
  change(host);
  registerPort(document.body, host.port, mounted);
  onCleanUp(() => mounted.abort());
  return { ...host, unmount: () => mounted.abort() };
}

/** A cart, a panel and an inspector that follows it. */
export async function mountLive({ change, ...options } = {}) {
  const cart = mountCart(change);
  const chat = await mountPanel({ tools: cart.tools, ...options });
  return { cart, chat, panel: chat.panel, ...(await mountInspector({ panel: chat.panel })) };
}

/** A trace of `runs` runs that are all the sample's first. */
export function longTrace(runs) {
  const sample = JSON.parse(SAMPLE);
  const run = JSON.stringify(sample.events.slice(0, sample.events.findIndex(({ type }) => type === 'run-end') + 1));
  const ids = new RegExp(sample.events.flatMap(({ calls = [] }) => calls.map(({ id }) => id)).join('|'), 'g');
  const copy = (_, n) => JSON.parse(run.replace(ids, `$&-${n}`).replaceAll('a teapot', `teapot no. ${n + 1}`));
  return { ...sample, events: Array.from({ length: runs }, copy).flat() };
}

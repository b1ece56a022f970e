// A panel in a real page, around a scripted model, for the component tests.
import { expect } from 'chai';
import { registerPort } from '../../src/index.ts';
import { scriptedModel } from '../../src/testing/index.ts';
import { violations } from './strict-provider.js';

const cleanUps = [];

afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

export const onCleanUp = (cleanUp) => cleanUps.push(cleanUp);

export const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

/** Resolves to the first truthy answer of `check`, which is asked once a frame. */
export async function until(check) {
  for (const deadline = Date.now() + 20_000; Date.now() < deadline; await nextFrame()) {
    const answer = await check();
    if (answer) return answer;
  }
  throw new Error(`Never true: ${check}`);
}

export function deferred() {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
}

/** A reply's text whose deltas the test sends by hand. */
export function manualStream() {
  let controller;
  const reader = new ReadableStream({ start: (given) => (controller = given) }).getReader();
  const text = { [Symbol.asyncIterator]: () => ({ next: () => reader.read() }) };
  return { text, push: (delta) => controller.enqueue(delta), end: () => controller.close() };
}

export function box(css = 'width: 400px; height: 500px') {
  const element = document.body.appendChild(document.createElement('div'));
  element.style.cssText = css;
  onCleanUp(() => element.remove());
  return element;
}

/** A counter whose `set` can be undone. `set` goes over that action's fields. */
export function counter({ element = box(''), ...set } = {}) {
  const store = { value: 0, revision: 0, runs: 0 };
  const edit = (value) => Object.assign(store, { value, revision: store.revision + 1 });
  const mounted = new AbortController();
  onCleanUp(() => mounted.abort());
  const port = {
    name: 'counter',
    title: 'Blue counter',
    description: 'A number.',
    revision: () => store.revision,
    inspect: () => ({ value: store.value }),
    actions: {
      set: {
        title: 'Set value',
        description: 'Set the number.',
        input: { type: 'object', properties: { value: { type: 'number' } }, required: ['value'] },
        async run({ value }, call) {
          const old = store.value;
          store.runs++;
          await set.before?.(call);
          edit(value);
          call.undo(() => edit(old));
        },
        ...set,
      },
    },
  };
  registerPort(element, port, { signal: mounted.signal });
  return { store, edit, unmount: () => mounted.abort() };
}

export const setTo = (value) => ({ target: 'counter', action: 'set', input: { value } });

export const wordsOf = (element) => element?.textContent.replace(/\s+/g, ' ').trim();

/** Mounts a panel with these properties. When the test ends, each request must be one that a strict provider takes. */
export async function mountPanel({ turns, parent = box(), ...properties } = {}) {
  const model = scriptedModel(turns);
  const panel = Object.assign(
    document.createElement('agent-panel'),
    { endpoint: '/v1', fetch: model.fetch },
    properties,
  );
  parent.append(panel);
  await panel.updateComplete;
  onCleanUp(() => expect(model.requests.flatMap(violations)).to.deep.equal([]));

  const root = panel.shadowRoot;
  const all = (selector) => [...root.querySelectorAll(selector)];
  const buttons = (name) =>
    all('button').filter((button) => (button.getAttribute('aria-label') ?? wordsOf(button)).startsWith(name));
  const textarea = root.querySelector('textarea');
  return {
    panel,
    model,
    root,
    all,
    buttons,
    textarea,
    find: (selector) => until(() => root.querySelector(selector)),
    shows: (words) => until(() => wordsOf(root.querySelector('.window')).includes(words)),
    statuses: () => all('[part~=card]').map((card) => card.dataset.status),
    click: async (name) => (await until(() => buttons(name).find((button) => !button.disabled))).click(),
    type(text) {
      textarea.value = text;
      textarea.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true }));
    },
    press(key, fields = {}, type = 'keydown') {
      const event = new KeyboardEvent(type, { key, bubbles: true, composed: true, cancelable: true, ...fields });
      if (fields.keyCode) Object.defineProperty(event, 'keyCode', { value: fields.keyCode });
      textarea.dispatchEvent(event);
      return event;
    },
    /** Resolves to the detail of the panel's next event of this type. */
    next: (type) =>
      new Promise((resolve) =>
        panel.addEventListener(`agent-${type}`, ({ detail }) => resolve(detail), { once: true }),
      ),
  };
}

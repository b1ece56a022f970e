// A page and an agent for tests in Node: the real registry, loop and adapter, around a scripted model.
import { setMaxListeners } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { Agent } from '../../src/agent/agent.ts';
import * as callCode from '../../src/agent/call-code.ts';
import { pageLoop } from '../../src/agent/page-loop.ts';
import { Thread } from '../../src/agent/thread.ts';
import { chatModel } from '../../src/models/chat.ts';
import { checkEvents } from '../../src/storage/event-schema.ts';
import { Registry } from '../../src/targets/registry.ts';
import { scriptedModel } from '../../src/testing/index.ts';
import { violations } from './strict-provider.js';

/** A document with no elements but what the registry asks of them. `mount` follows the port protocol. */
export function fakePage() {
  const document = new EventTarget();
  setMaxListeners(0, document);
  const registry = new Registry(document);
  function mount(port) {
    const mounted = new AbortController();
    const element = { nodeType: 1, isConnected: true, ownerDocument: document };
    const detail = { version: 1, port, element, signal: mounted.signal };
    const announce = () => document.dispatchEvent(new CustomEvent('agent-port-register', { detail }));
    document.addEventListener('agent-port-discover', announce, { signal: mounted.signal });
    announce();
    return { element, unmount: () => mounted.abort() };
  }
  return { mount, registry, targets: registry.within() };
}

/** A list that the agent can add to. `fields` go over the port's, and `add` over its action's. */
export function listPort({ add, ...fields } = {}) {
  const store = { key: 'A', items: [], revision: 0 };
  const edit = (items) => Object.assign(store, { items, revision: store.revision + 1 });
  const port = {
    name: 'list',
    description: 'A list of words.',
    title: () => `List ${store.key}`,
    key: () => store.key,
    revision: () => store.revision,
    inspect: () => ({ items: store.items }),
    actions: {
      add: {
        description: 'Add a word at the end.',
        input: { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] },
        run({ word }, call) {
          const { items } = store;
          edit([...items, word]);
          call.undo(() => edit(items));
        },
        ...add,
      },
      count: { description: 'Count the words.', readOnly: true, run: () => store.items.length },
    },
    ...fields,
  };
  return { store, edit, port };
}

/** Scripted calls. */
export const add = (word, target = 'list') => ({ target, action: 'add', input: { word } });
export const storeCall = (args) => ({ name: 'frontend_store', arguments: JSON.stringify(args) });

/**
 * An agent on `page` with `ports` mounted, whose model answers with `turns`. Other options are its settings, and can be
 * changed later. When the test ends, every request must be one that a strict provider takes, and the log storable.
 */
export function testAgent({ turns, ports = [], page = fakePage(), thread = new Thread(), watcher, ...given } = {}) {
  const model = scriptedModel(turns);
  const settings = {
    model: async () => chatModel({ endpoint: 'http://model.test/v1', fetch: model.fetch }),
    loop: async () => pageLoop(() => settings.model()),
    ...given,
  };
  const mountings = ports.map((port) => page.mount(port));
  const agent = new Agent({
    thread,
    targets: page.targets,
    settings: () => settings,
    loadCalls: async () => callCode,
    watcher,
  });
  onTestFinished(() => {
    expect(model.requests.flatMap(violations)).toEqual([]);
    checkEvents(JSON.parse(JSON.stringify(thread.events)));
  });

  const events = (type) => thread.events.filter((event) => event.type === type);
  return {
    agent,
    thread,
    model,
    page,
    settings,
    mountings,
    events,
    send: (text = 'Go') => agent.send({ text }),
    /** Each receipt's code, or its status where it has none. */
    outcomes: () => events('receipt').map(({ receipt }) => receipt.code ?? receipt.status),
    /** The tool messages of the newest request, parsed. */
    results: () => toolResults(model.requests.at(-1)),
    /** Resolves to the next event of this type. */
    next: (type) =>
      new Promise((resolve) => {
        const stop = thread.subscribe((event) => {
          if (event.type !== type) return;
          stop();
          resolve(event);
        });
      }),
  };
}

export const toolResults = ({ messages }) =>
  messages.filter(({ role }) => role === 'tool').map(({ content }) => JSON.parse(content));

/** The digest that a message carries, if any. */
export function digestIn(message) {
  const { user, ...digest } = pageDataIn(message) ?? {};
  return Object.keys(digest).length ? digest : undefined;
}

/** The digest and the user's time. */
export function pageDataIn({ role, content }) {
  if (role === 'tool') return JSON.parse(content).page;
  const json = role === 'user' && /^<page_data>(.*)<\/page_data>/s.exec(content)?.[1];
  return json ? JSON.parse(json) : undefined;
}

/** The digest on a request's last message. */
export const lastDigest = ({ messages }) => digestIn(messages.at(-1));

export function deferred() {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
}

export const never = () => new Promise(() => {});

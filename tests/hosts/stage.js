/* global afterEach */
// A real panel with a scripted model, for the adapters' tests.
import '../../src/index.ts';
import { scriptedModel } from '../../src/testing/index.ts';

let cleanUps = [];
export const afterTest = (cleanUp) => void cleanUps.push(cleanUp);
afterEach(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
  cleanUps = [];
});

export function attach(tag = 'div') {
  const element = document.body.appendChild(document.createElement(tag));
  afterTest(() => element.remove());
  return element;
}

/** Drives `panel`, or a new one. */
export function agent(panel = attach('agent-panel')) {
  const model = scriptedModel();
  Object.assign(panel, { endpoint: '/v1', fetch: model.fetch });

  /** Has the model make one call, and resolves to what it is told. */
  async function call(scripted) {
    model.push({ calls: [scripted] }, 'Finished.');
    const { status, error } = await panel.send('Go on.');
    if (status !== 'done') throw new Error(error?.message ?? status);
    return JSON.parse(model.requests.at(-1).messages.at(-1).content);
  }

  const targets = async () => (await call({ name: 'frontend_store', arguments: '{"op":"list"}' })).targets;
  return { panel, model, call, targets, ids: async () => (await targets()).map(({ id }) => id) };
}

export const nextEvent = (target, type) =>
  new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

/** Resolves once `element` has this text. It triggers nothing that could make a framework render. */
export function shows(element, text) {
  return new Promise((resolve) => {
    const look = () => element.textContent === text && resolve(observer.disconnect());
    const observer = new MutationObserver(look);
    observer.observe(element, { subtree: true, childList: true, characterData: true });
    look();
  });
}

/** The first match inside `root`, through shadow roots. */
function findDeep(root, matches) {
  for (const element of (root.shadowRoot ?? root).querySelectorAll('*')) {
    const found = matches(element) ? element : element.shadowRoot && findDeep(element, matches);
    if (found) return found;
  }
}

/** Like `findDeep`, once the panel has rendered it. */
export async function rendered(panel, matches) {
  while (!findDeep(panel, matches)) await new Promise(requestAnimationFrame);
  return findDeep(panel, matches);
}

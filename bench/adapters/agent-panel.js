// <agent-panel> by its script tag, with its defaults.
import { script } from '../page/load.js';

let panel;

export default {
  load: () => script('/dist/agent-panel.js', 'module'),
  async mount(host, { history, storageKey }) {
    host.innerHTML = '<agent-panel endpoint="/v1" model="x" style="height:100%"></agent-panel>';
    panel = Object.assign(host.firstElementChild, { storageKey });
    if (history.length) await panel.newThread(history);
    await panel.updateComplete;
  },
  send: (text) => panel.send(text),
  root: () => panel.shadowRoot.querySelector('.transcript'),
  reply: () => [...panel.shadowRoot.querySelectorAll('.markdown')].at(-1),
};

// Persona by script tag, inline, on its own event protocol. `apiUrl` replaces its hosted default.
import { script, stylesheet } from '../page/load.js';

const DIST = '/vendor/@runtypelabs/persona/dist';
const root = () => document.getElementById('persona-scroll-container');
const stamped = (message, i) => ({ id: `m${i}`, createdAt: new Date(1e12 + i * 1000).toISOString(), ...message });
let widget;

export default {
  load: () => Promise.all([stylesheet(`${DIST}/widget.css`), script(`${DIST}/index.global.js`)]),
  mount(host, { history }) {
    const launcher = { enabled: false, fullHeight: true };
    const config = { apiUrl: '/persona', launcher, initialMessages: history.map(stamped) };
    widget = window.AgentWidget.initAgentWidget({ target: host, config });
  },
  send: (text) => widget.submitMessage(text),
  root,
  reply: () => [...root().querySelectorAll('.persona-message-assistant-bubble')].at(-1),
};

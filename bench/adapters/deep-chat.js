// deep-chat's own Chat Completions client, pointed at the bench server by `connect.url`.
import { script } from '../page/load.js';

let chat;

export default {
  load: () => script('/vendor/deep-chat/dist/deepChat.bundle.js', 'module'),
  mount: (host, { history }) =>
    new Promise((resolve) => {
      chat = Object.assign(document.createElement('deep-chat'), {
        directConnection: { openAI: { key: 'unused', completions: true } },
        connect: { url: '/v1/chat/completions', stream: true },
        history: history.map(({ role, content }) => ({ role: role === 'user' ? 'user' : 'ai', text: content })),
        onComponentRender: () => resolve(),
      });
      // In pixels: at height:100% it grows with its content instead of scrolling.
      chat.style.cssText = `width:${host.clientWidth}px;height:${host.clientHeight}px`;
      host.append(chat);
    }),
  send: (text) => chat.submitUserMessage({ text }),
  root: () => chat.shadowRoot.getElementById('messages'),
  reply: () => [...chat.shadowRoot.querySelectorAll('.ai-message-text')].at(-1),
};

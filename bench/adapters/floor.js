// The floor: a bare page that reads the stream and feeds an append-only Markdown parser once a frame.
// It has no chat around it, and it does not scroll.
import * as smd from '/vendor/streaming-markdown/smd.min.js';

let log;

const addMessage = () => smd.parser(smd.default_renderer(log.appendChild(document.createElement('div'))));

function addWhole(text) {
  const message = addMessage();
  smd.parser_write(message, text);
  smd.parser_end(message);
}

export default {
  load() {},
  mount(host, { history }) {
    log = host.appendChild(document.createElement('div'));
    log.style.cssText = 'height:100%;overflow:auto';
    for (const { content } of history) addWhole(content);
  },
  async send(text) {
    addWhole(text);
    const message = addMessage();
    let pending = '';
    let done = false;
    const flush = () => {
      smd.parser_write(message, pending);
      pending = '';
      if (done) smd.parser_end(message);
    };
    const response = await fetch('/v1/chat/completions', { method: 'POST', body: '{}' });
    let buffer = '';
    for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
      const events = (buffer + piece).split('\n\n');
      buffer = events.pop();
      for (const event of events) {
        done = event === 'data: [DONE]';
        const delta = done ? '\n' : JSON.parse(event.slice(6)).choices[0].delta.content;
        if (!delta) continue;
        if (!pending) requestAnimationFrame(flush);
        pending += delta;
      }
    }
  },
  root: () => log,
  reply: () => log.lastElementChild,
};

import type { ModelOptions } from './model.js';

const OPEN = '<think>';
const CLOSE = '</think>';

/**
 * Splits a leading `<think>…</think>` off streamed text, wherever the deltas cut the tags. A tag later in the text is
 * text. Call the result with each delta, and with `last` at the end.
 */
export function thinkSplitter(emit: ModelOptions['onDelta']): (delta: string, last?: boolean) => void {
  let state: 'start' | 'thinking' | 'after' | 'text' = 'start';
  let held = '';

  return (delta, last) => {
    let text = held + delta;
    held = '';
    if (state === 'start') {
      const start = text.trimStart();
      if (start.startsWith(OPEN)) {
        state = 'thinking';
        text = start.slice(OPEN.length);
      } else if (!last && OPEN.startsWith(start)) {
        held = text;
        return;
      } else state = 'text';
    }
    if (state === 'thinking') {
      const end = text.indexOf(CLOSE);
      if (end < 0) {
        const tail = text.slice(text.lastIndexOf('<'));
        if (!last && CLOSE.startsWith(tail)) held = tail;
        return emit('reasoning', text.slice(0, text.length - held.length));
      }
      emit('reasoning', text.slice(0, end));
      state = 'after';
      text = text.slice(end + CLOSE.length);
    }
    if (state === 'after') {
      text = text.trimStart();
      if (text) state = 'text';
    }
    emit('text', text);
  };
}

import { html } from 'lit';

const MOST_MARKS = 200;

/** `text`, with the search's matches marked. */
export function marked(text: string, pattern?: RegExp): unknown {
  if (!pattern?.test(text)) return text;
  const parts = text.split(new RegExp(`(${pattern.source})`, 'i'));
  const rest = parts.splice(MOST_MARKS * 2).join('');
  return [...parts.map((part, index) => (index % 2 ? html`<mark>${part}</mark>` : part)), rest];
}

/** At most `length` characters of `text`, around the first match where that lies further on. */
export function excerpt(text: string, length: number, pattern?: RegExp): string {
  if (text.length <= length) return text;
  const found = pattern ? text.search(pattern) : 0;
  const from = found > length / 2 ? found - Math.floor(length / 8) : 0;
  return `${from ? '…' : ''}${text.slice(from, from + length)}${from + length < text.length ? '…' : ''}`;
}

/** Brings the first match in `box` into sight. `scrollIntoView` would move the host's page too. */
export function revealMark(box: Element | null): void {
  const mark = box?.querySelector('mark')?.getBoundingClientRect();
  if (!box || !mark) return;
  const { top, bottom, height } = box.getBoundingClientRect();
  if (mark.top < top || mark.bottom > bottom) box.scrollTop += mark.top - top - height / 3;
}

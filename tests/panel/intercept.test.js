import { expect, it, vi } from 'vitest';
import { intercept } from '../../src/panel/dialogs/intercept.ts';

it.each([
  [0, 1],
  [1, 0],
])("gives the page its own method back when two panels' holds end in the order %d, %d", (first, last) => {
  const focus = vi.fn();
  const element = { focus };
  const holds = [new AbortController(), new AbortController()];
  for (const { signal } of holds) intercept(element, 'focus', () => true, signal);
  holds[first].abort();
  element.focus();
  expect(focus).not.toHaveBeenCalled();
  holds[last].abort();
  expect(element.focus).toBe(focus);
});

// A browser visits every child of a box that changed. Long runs go in boxes of their own, which it can pass over.
import { MARK_RUN } from '../../ui/mark-runs.js';
import { tag, type Content, type Tag } from './patch.js';

export const GROUP = 32;
/** Groups past this many are not laid out until they come into view. The last is, since the reader may be there. */
const EAGER_GROUPS = 4;
const LINES_LENGTH = 1500;

export function groups(children: Tag[], name: string): Tag[] {
  const count = Math.ceil(children.length / GROUP);
  return Array.from({ length: count }, (_, index) => {
    const lazy = index >= EAGER_GROUPS && index < count - 1;
    const members = children.slice(index * GROUP, (index + 1) * GROUP);
    return tag(name, members, { class: lazy ? 'md-group md-lazy' : 'md-group' });
  });
}

/** Leaves the first `plain` children as they are, which for most replies is all of them. */
export const groupedAfter = (plain: number, children: Tag[]): Tag[] =>
  children.slice(0, plain).concat(groups(children.slice(plain), 'div'));

/** An empty box ends each long run of combining marks, and adds no text. */
export function markGroups(text: string): Content[] {
  const parts = text.split(MARK_RUN);
  return parts.flatMap((part, index) => (index % 2 ? [part, tag('span', [], { class: 'md-gap' })] : part || []));
}

/** Preformatted text, divided at line ends. */
export function lineGroups(text: string): Tag[] {
  const all: Tag[] = [];
  for (let start = 0, end; start < text.length; start = end) {
    end = text.indexOf('\n', start + LINES_LENGTH) + 1 || text.length;
    all.push(tag('span', markGroups(text.slice(start, end))));
  }
  return all;
}

// Describes DOM as plain data, and changes real DOM from one description to the next.

type Attributes = Record<string, string | undefined>;

export interface Tag {
  name: string;
  attributes: Attributes;
  children: Content[];
}

export type Content = Tag | string;

const NONE: Attributes = {};

export const tag = (name: string, children: Content[] = [], attributes = NONE): Tag => ({ name, attributes, children });

/** Joins neighbouring texts, so that a text node lasts however its source was divided. */
export function joinTexts(contents: Content[]): Content[] {
  const joined: Content[] = [];
  for (const content of contents) {
    const last = joined.at(-1);
    if (typeof content === 'string' && typeof last === 'string') joined[joined.length - 1] = last + content;
    else joined.push(content);
  }
  return joined;
}

function create(content: Content): Node {
  if (typeof content === 'string') return new Text(content);
  const element = document.createElement(content.name);
  for (const child of content.children) element.appendChild(create(child));
  // After the children: with `dir="auto"`, each new child would start a search for the first letter.
  patchAttributes(element, NONE, content.attributes);
  return element;
}

function patchAttributes(element: Element, old: Attributes, next: Attributes): void {
  if (old === next) return;
  for (const name in { ...old, ...next }) {
    const value = next[name];
    if (value === old[name]) continue;
    if (value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

/** Setting `data` would collapse a selection, so the common start is left alone. */
function patchText(node: Text, old: string, next: string): void {
  let same = next.slice(0, old.length) === old ? old.length : 0;
  while (same < old.length && old[same] === next[same]) same++;
  node.replaceData(same, old.length - same, next.slice(same));
}

/** Turns the children of `parent` from `old` into `next`. A description that is the same object is not entered. */
export function patch(parent: Node, old: Content[], next: Content[]): void {
  if (old === next) return;
  for (let count = old.length; count > next.length; count--) parent.lastChild!.remove();
  next.forEach((content, index) => {
    const before = old[index];
    if (content === before) return;
    if (before === undefined) return void parent.appendChild(create(content));
    const node = parent.childNodes[index]!;
    if (typeof content === 'string' && typeof before === 'string') {
      patchText(node as Text, before, content);
    } else if (typeof content !== 'string' && typeof before !== 'string' && content.name === before.name) {
      patchAttributes(node as Element, before.attributes, content.attributes);
      patch(node, before.children, content.children);
    } else {
      node.replaceWith(create(content));
    }
  });
}

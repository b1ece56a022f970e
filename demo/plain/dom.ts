export const find = <Found extends Element = HTMLElement>(root: ParentNode, selector: string): Found =>
  root.querySelector<Found>(selector)!;

/** A copy of one of the templates in index.html. */
export const fromTemplate = (id: string): HTMLElement =>
  document.importNode(find<HTMLTemplateElement>(document, `#${id}`).content.firstElementChild as HTMLElement, true);

/** Leaves equal text alone, so that a screen reader does not announce it again. */
export function setText(node: Element, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

export function onSubmit(form: HTMLFormElement, submit: (values: Record<string, string>) => void): void {
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(form)) as Record<string, string>);
  });
}

export interface Row<Item> {
  element: HTMLElement;
  show(item: Item): void;
}

/** Returns a function that shows items in `list`. A row is kept while its key is there, and so keeps the focus. */
export function listView<Item>(list: Element, keyOf: (item: Item, index: number) => unknown, create: () => Row<Item>) {
  let rows = new Map<unknown, Row<Item>>();
  return (items: Item[]): void => {
    const next = new Map(items.map(keyOf).map((key) => [key, rows.get(key) ?? create()]));
    for (const [key, row] of rows) if (!next.has(key)) row.element.remove();
    [...next.values()].forEach((row, index) => {
      row.show(items[index]!);
      if (list.children[index] !== row.element) list.insertBefore(row.element, list.children[index] ?? null);
    });
    rows = next;
  };
}

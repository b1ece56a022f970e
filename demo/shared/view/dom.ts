/** Makes an element. Strings among `children` become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Makes a double click on a button one click. The second would run a job again, or remove the row that moved up. */
export function ignoreSecondClicks(): void {
  function ignore(event: MouseEvent): void {
    if (event.detail < 2 || !(event.target as Element).closest('main button, .job button')) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener('click', ignore, { capture: true });
}

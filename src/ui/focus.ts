/** The element that has the focus, through open shadow roots. */
export function focusedElement(root: DocumentOrShadowRoot = document): HTMLElement | null {
  const element = root.activeElement as HTMLElement | null;
  return (element?.shadowRoot && focusedElement(element.shadowRoot)) ?? element;
}

/** Whether the focus is in the element's shadow root or on one of its children. */
export const hasFocus = (element: Element): boolean =>
  element.contains((element.getRootNode() as Partial<ShadowRoot>).activeElement ?? null);

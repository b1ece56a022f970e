/** For an element that is away in a dialog: the element that keeps its place in the page. */
export const standIns = new WeakMap<Element, Element>();

/** Where the host put this element. */
export const homeOf = (element: Element): Element => standIns.get(element) ?? element;

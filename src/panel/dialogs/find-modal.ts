// Recognises the page's modal dialogs, the browser's own and those of libraries.
import { focusedElement } from '../../ui/focus.js';
import { DIALOG } from '../frame/overlays.js';

/** The element and those around it as they are drawn, through slots and shadow roots. */
export function ancestorsOf(element: Element | null | undefined): Element[] {
  if (!element) return [];
  const parent = element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host;
  return [element, ...ancestorsOf(parent)];
}

/** A dialog inside a panel, such as its image viewer, is not the page's. */
const isNativeModal = (element: Element): boolean =>
  element.matches('dialog:modal') && !ancestorsOf(element).some(({ localName }) => localName === 'agent-panel');

/** The topmost dialog from `showModal()`. Only that one can hold the focus. `known` was the last answer. */
export function findNativeModal(known?: Element): Element | undefined {
  const candidates = [...document.querySelectorAll('dialog:modal')].reverse();
  return [...ancestorsOf(focusedElement()), ...(known ? [known] : []), ...candidates].find(isNativeModal);
}

/** Whether a library has taken something around `home` away from the keyboard or from screen readers. */
export const isShutOut = (home: Element): boolean =>
  ancestorsOf(home)
    .slice(1)
    .some((element) => element.matches('[inert], [aria-hidden=true]'));

export function fillsWindow(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > innerWidth * 0.9 && height > innerHeight * 0.9;
}

/** Whether a mask lies over `box`, which is the place of `home`. */
function isMasked(home: Element, box: DOMRect): boolean {
  const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
  const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
  const around = ancestorsOf(home.parentElement ?? home);
  for (const element of document.elementsFromPoint(x, y)) {
    if (around.includes(element)) break;
    const { position } = getComputedStyle(element);
    if (!home.contains(element) && /fixed|absolute/.test(position) && fillsWindow(element)) return true;
  }
  return false;
}

/** A library's open dialog that blocks `home`. Few libraries set `aria-modal`, so it is judged by what it does. */
export function findLibraryModal(home: Element, box: () => DOMRect): Element | undefined {
  const around = ancestorsOf(home);
  const dialog = [...document.querySelectorAll(DIALOG)].findLast(
    (each) => !around.includes(each) && !home.contains(each) && each.checkVisibility({ visibilityProperty: true }),
  );
  return dialog && (isShutOut(home) || isMasked(home, box())) ? dialog : undefined;
}

/** The box that the user sees of a dialog. Many libraries give the role to a wrapper as large as the window. */
export function contentBoxOf(dialog: Element): DOMRect {
  const areaOf = ({ clientWidth, clientHeight }: Element): number => clientWidth * clientHeight;
  const [largest] = [...dialog.children].sort((a, b) => areaOf(b) - areaOf(a));
  const isWrapper = largest && !isNativeModal(dialog) && fillsWindow(dialog);
  return isWrapper ? contentBoxOf(largest) : dialog.getBoundingClientRect();
}

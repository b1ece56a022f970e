// What the panel shows above the host's page. The top layer escapes every z-index, transform and clip of the host's.

export const DIALOG = 'dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]';

const GAP = 12;
const DOCK_LEAST = 480;
const DOCK_MOST = 1100;

/** Shows an element that has `popover`. Moving the panel in the document hides it, so this is done at each update. */
export function raise(element: HTMLElement | null): void {
  if (element?.popover && element.isConnected && !element.matches(':popover-open')) element.showPopover();
}

/** Puts the inspector's dock beside the panel, on the side with more room, or over the whole page if there is none. */
export function placeDock(dock: HTMLElement, beside: Element): void {
  const { left, right } = beside.getBoundingClientRect();
  const { clientWidth } = document.documentElement;
  const room = Math.max(left, clientWidth - right) - 2 * GAP;
  const fits = room >= DOCK_LEAST;
  const width = fits ? Math.min(room, DOCK_MOST) : clientWidth - 2 * GAP;
  dock.style.width = `${width}px`;
  dock.style.left = `${!fits ? GAP : left > clientWidth - right ? left - GAP - width : right + GAP}px`;
}

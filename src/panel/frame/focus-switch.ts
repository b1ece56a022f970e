import { documentsIn } from '../../targets/frames.js';
import { focusedElement, hasFocus } from '../../ui/focus.js';

const FOCUSABLE = 'a[href], button, input, select, textarea, summary, [tabindex]:not([tabindex="-1"])';

export interface FocusSwitchOptions {
  /** Shows the panel and gives it the focus. */
  enter(): void;
  onLeave(): void;
  /** The page's modal dialog, if one is open. */
  modal(): Element | undefined;
}

/** Lets the focus move between the page and the panel: by F6, and out of the page's focus traps. */
export function switchFocus(panel: HTMLElement, options: FocusSwitchOptions, signal: AbortSignal): void {
  /** Where the focus was in the page. */
  let last: HTMLElement | undefined;

  function leave(): void {
    const modal = options.modal();
    focusedElement()?.blur();
    options.onLeave();
    const others = (modal ?? document).querySelectorAll<HTMLElement>(FOCUSABLE);
    for (const element of [last, ...others]) {
      if (!element || panel.contains(element) || modal?.contains(element) === false) continue;
      element.focus();
      if (hasFocus(element)) return;
    }
  }

  function onKey(event: KeyboardEvent): void {
    if (event.key !== 'F6' || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    const isInside = hasFocus(panel);
    const isShown = panel.shadowRoot!.querySelector('.frame')?.checkVisibility();
    // With the focus in another panel, the key is that panel's.
    if (!isInside && (!isShown || document.activeElement?.closest(panel.localName))) return;
    event.preventDefault();
    if (isInside) leave();
    else options.enter();
  }

  function onFocusOut(event: FocusEvent): void {
    const path = event.composedPath();
    if (path.includes(panel)) return;
    last = path[0] as HTMLElement;
    // A focus trap takes the focus back when it sees it go to another element, and lets it go to none.
    if (panel.contains(event.relatedTarget as Node | null))
      Object.defineProperty(event, 'relatedTarget', { value: null });
  }

  /** A frame's keys do not reach the window around it. */
  function listenInFrames(): void {
    for (const { defaultView } of documentsIn(document)) {
      defaultView?.addEventListener('keydown', onKey, { capture: true, signal });
      defaultView?.addEventListener('focusout', onFocusOut, { capture: true, signal });
    }
  }

  listenInFrames();
  // The focus has gone into a frame, or a frame has a new page.
  window.addEventListener('blur', listenInFrames, { signal });
  const onLoad = ({ target }: Event): unknown => 'contentDocument' in target! && listenInFrames();
  document.addEventListener('load', onLoad, { capture: true, signal });
}

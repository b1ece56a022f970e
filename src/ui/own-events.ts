// Keeps what the user does in one of our elements from the page's listeners: shortcuts, smooth scrolling, focus traps,
// outside clicks, drop zones and clipboard hooks.

/** Their listeners are passive, so that scrolling never waits for a script. */
const SCROLLS = /^(wheel|touch)/;
const TYPES = (
  'wheel touchstart touchmove touchend touchcancel pointerdown pointerup mousedown mouseup click dblclick auxclick ' +
  'contextmenu selectstart keydown keypress keyup beforeinput input copy cut paste dragstart dragenter dragover ' +
  'dragleave drop focus blur focusin focusout'
).split(' ');

/** Safari ends a composition before the key that ended it, and marks that key with 229 alone. */
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;

const composing = new WeakSet<ShadowRoot>();

/** Whether an input method is composing in a root that `keepEventsIn` watches. */
export const isComposingIn = (root: ShadowRoot): boolean => composing.has(root);

/** Ctrl+K and its kind stay the page's, as in any text field. So do the modifiers, or it would think them still down. */
const isPageKey = ({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean =>
  /^(Shift|Control|Alt|Meta|F\d+)$/.test(key) || ((ctrlKey || metaKey) && !altKey && /^[^acvxyz]$/i.test(key));

/**
 * Stops an event, and gives `target` a copy that does not leave its shadow root. The copy is a plain `Event`, so the
 * browser acts only on the original.
 */
function redirect(event: Event, target: EventTarget): void {
  event.stopImmediatePropagation();
  const copy = new Event(event.type, { bubbles: event.bubbles, cancelable: event.cancelable });
  const names = Object.getOwnPropertyNames(event);
  for (const name in event) names.push(name);
  for (const name of names) if (!(name in copy)) Reflect.set(copy, name, Reflect.get(event, name));
  if (!target.dispatchEvent(copy)) event.preventDefault();
}

/**
 * Keeps the user's events inside `root` until `signal` aborts. Many libraries listen while capturing, so an event is
 * stopped at the window, which hears it first. The page's own content in a slot keeps its events, except for scrolling.
 * `keepsKey` decides on Tab and Escape, which the page's dialogs may need.
 */
export function keepEventsIn(root: ShadowRoot, keepsKey: (key: string) => boolean, signal: AbortSignal): void {
  let pressedOutside = false;

  function isKept(event: Event): boolean {
    // A drag that began in the page must end for the page.
    if (/^(pointer|mouse)up/.test(event.type)) return !pressedOutside;
    if (!(event instanceof KeyboardEvent) || isComposing(event)) return true;
    return /^(Tab|Escape)$/.test(event.key) ? keepsKey(event.key) : !isPageKey(event);
  }

  /** The element that the event is for, if it is one of ours. */
  function ownTarget(event: Event): EventTarget | undefined {
    const path = event.composedPath();
    return path.includes(root) && !root.host.contains(path[0] as Node) ? path[0] : undefined;
  }

  function atWindow(event: Event): void {
    const target = ownTarget(event);
    if (/^(pointer|mouse)down/.test(event.type)) pressedOutside = !target;
    if (target && isKept(event)) redirect(event, target);
  }

  /** The window cannot see into a closed shadow root around the element. */
  function atRoot(event: Event): void {
    if (ownTarget(event) ? isKept(event) : /^(wheel|touchmove)/.test(event.type)) event.stopPropagation();
  }

  root.addEventListener('compositionstart', () => composing.add(root), { signal });
  for (const type of ['compositionend', 'focusout']) {
    root.addEventListener(type, () => composing.delete(root), { capture: true, signal });
  }
  for (const type of TYPES) {
    const passive = SCROLLS.test(type);
    window.addEventListener(type, atWindow, { capture: true, passive, signal });
    root.addEventListener(type, atRoot, { passive, signal });
  }
}

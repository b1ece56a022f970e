import type { ReactiveController } from 'lit';
import type { Session } from '../../session/session.js';
import { adoptStyles } from '../../ui/adopt-styles.js';
import { focusedElement, hasFocus } from '../../ui/focus.js';
import { homeOf } from '../../util/stand-ins.js';
import { raise } from '../frame/overlays.js';
import { isPhone, layoutOf } from '../frame/shape.js';
import type { PanelOptions } from '../options.js';
import { ancestorsOf, contentBoxOf, findLibraryModal, findNativeModal, isShutOut } from './find-modal.js';
import { FocusHold } from './focus-hold.js';
import { moveAside } from './move-aside.js';
import { Visit } from './visit.js';

/** Libraries tell nobody when a dialog opens or closes, so the page is looked at this often while that may happen. */
const CHECK_MS = 100;
/** A dialog takes the focus when its animation ends, which can be after the run has. */
const HOLD_MS = 2000;

const overlap = (a: DOMRect, b: DOMRect): boolean =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

const windowBox = (): DOMRect => new DOMRect(0, 0, innerWidth, innerHeight);

function isShown(element: Element): boolean {
  const drawn = ancestorsOf(element).find((each) => getComputedStyle(each).display !== 'contents');
  return Boolean(drawn?.checkVisibility({ visibilityProperty: true }));
}

/** Keeps the panel usable above the page's modal dialogs, and keeps those that calls open from taking the user's keys. */
export class Dialogs implements ReactiveController {
  /** The dialog that the panel is above. */
  modal?: Element;
  /** An inline panel is `pinned` above its own place. Where that would cover the dialog, it is `floating` instead. */
  lift?: 'pinned' | 'floating';
  readonly #panel: PanelOptions;
  readonly #session: Session;
  readonly #sheet = new CSSStyleSheet();
  #connected?: AbortController;
  #hold?: FocusHold;
  #holdUntil = 0;
  #visit?: Visit;
  /** By dialog. One that lies under another stays where it was moved. */
  readonly #moved = new Map<Element, Animation | undefined>();
  #timer?: ReturnType<typeof setTimeout>;
  /** The panel's `open` before it was made to float. */
  #wasOpen?: boolean;

  constructor(panel: PanelOptions, session: Session) {
    this.#panel = panel;
    this.#session = session;
    adoptStyles(panel.shadowRoot!, this.#sheet);
    session.onEvent(({ type }) => (type === 'call-start' || type === 'undo-start') && this.#holdFocus());
    panel.addController(this);
    if (session.state.busy) this.#holdFocus();
  }

  hostConnected(): void {
    const { signal } = (this.#connected = new AbortController());
    this.#hold = new FocusHold(this.#panel, signal);
    // Not at once: `showModal()` is still running.
    window.addEventListener('focusin', () => queueMicrotask(this.#check), { capture: true, signal });
    // A focus trap would take the focus from the host's own content in the panel.
    this.#panel.shadowRoot!.addEventListener('focusin', (event) => this.modal && event.stopPropagation(), { signal });
    queueMicrotask(this.#check);
  }

  hostDisconnected(): void {
    this.#connected?.abort();
    this.#holdUntil = 0;
    this.#check();
  }

  #holdFocus(): void {
    if (!this.#panel.isConnected) return;
    this.#holdUntil = Date.now() + HOLD_MS;
    this.#hold?.start();
    this.#schedule();
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    const isHeld = Date.now() < this.#holdUntil;
    if (!isHeld) this.#hold?.stop();
    if (isHeld || this.modal || this.#visit) this.#timer = setTimeout(this.#check, CHECK_MS);
  }

  readonly #check = (): void => {
    const panel = this.#panel;
    const focused = this.#hold?.field ?? (hasFocus(panel) ? focusedElement() : undefined);
    const visit = this.#visit;
    if (visit && !visit.isIntact) this.#goTo(undefined);
    const { modal, destination } = this.#find();
    const isNew = modal !== this.modal;
    this.modal = modal;
    // A move would end the user's composition, so it waits while the keys still arrive.
    const takesKeys = !panel.closest('[inert], dialog:not([open])') && !modal?.matches('dialog:modal');
    if (!(this.#hold?.isComposing && takesKeys)) this.#goTo(destination);
    this.#place(Boolean(focused));
    this.#moveAside();
    if (isNew || visit !== this.#visit) {
      // What entered the top layer last is above.
      if (modal) raiseAgain(panel.shadowRoot!);
      focused?.focus({ preventScroll: true });
    }
    if (this.#holdUntil > Date.now() && (this.#session.state.busy || this.#hold?.isNeeded)) {
      this.#holdUntil = Date.now() + HOLD_MS;
    }
    this.#schedule();
  };

  /** The dialog that blocks the panel's place, and where the panel must go to be usable, if it must. */
  #find(): { modal?: Element; destination?: Element } {
    const panel = this.#panel;
    const home = homeOf(panel);
    if (!home.isConnected || panel.hidden || !isShown(home)) return {};
    const box = (): DOMRect => (layoutOf(panel) === 'inline' ? home.getBoundingClientRect() : windowBox());
    const native = findNativeModal(this.modal);
    if (native && ancestorsOf(home).includes(native)) return {};
    const modal = native ?? findLibraryModal(home, box);
    if (!modal) return {};
    // A library that marks each child of the body marks the panel itself.
    panel.removeAttribute('aria-hidden');
    panel.inert = false;
    return { modal, destination: native ?? (isShutOut(home) ? document.body : undefined) };
  }

  #goTo(destination: Element | undefined): void {
    if (destination === this.#visit?.destination) return;
    this.#visit?.end();
    this.#visit = destination && new Visit(this.#panel, destination, this.#check);
  }

  #moveAside(): void {
    const { modal } = this;
    for (const [dialog, animation] of this.#moved) {
      if (modal && dialog.checkVisibility()) continue;
      animation?.cancel();
      this.#moved.delete(dialog);
    }
    if (!modal || layoutOf(this.#panel) !== 'docked' || this.#moved.has(modal)) return;
    this.#moved.set(modal, moveAside(modal, getComputedStyle(this.#panel).direction === 'rtl' ? 'left' : 'right'));
  }

  /** Lifts an inline panel above the dialog's mask, or sets it down again. */
  #place(hasTheFocus: boolean): void {
    const panel = this.#panel;
    const { modal } = this;
    let lift: typeof this.lift;
    let rules = '';
    if (modal && layoutOf(panel) === 'inline') {
      const box = homeOf(panel).getBoundingClientRect();
      const floats = this.lift === 'floating' || !overlap(box, windowBox()) || overlap(box, contentBoxOf(modal));
      lift = floats ? 'floating' : 'pinned';
      rules = `:host { box-sizing: border-box; min-width: ${box.width}px; min-height: ${box.height}px }
        .inline[popover] { inset: ${box.y}px auto auto ${box.x}px; width: ${box.width}px; height: ${box.height}px }`;
      if (floats && this.lift !== 'floating') {
        this.#wasOpen = panel.open;
        // On a phone, the open window would hide the dialog.
        panel.open = hasTheFocus || Boolean(this.#session.state.question) || (!isPhone() && overlap(box, windowBox()));
      }
    }
    if (rules || this.lift) this.#sheet.replaceSync(rules);
    if (lift === this.lift) return;
    if (this.lift === 'floating') panel.open = this.#wasOpen;
    this.lift = lift;
    panel.requestUpdate();
  }
}

/** Puts all that the panel has in the top layer above whatever else is there. */
function raiseAgain(root: ParentNode): void {
  for (const element of root.querySelectorAll<HTMLElement>('[popover=manual]')) {
    if (element.matches(':popover-open')) element.hidePopover();
    raise(element);
  }
}

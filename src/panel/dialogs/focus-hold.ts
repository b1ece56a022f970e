import { isComposingIn } from '../../ui/own-events.js';
import { homeOf } from '../../util/stand-ins.js';
import { DIALOG } from '../frame/overlays.js';
import { ancestorsOf } from './find-modal.js';
import { intercept } from './intercept.js';

const isTextField = (element: unknown): element is HTMLTextAreaElement | HTMLInputElement =>
  element instanceof Element && element.matches('textarea, input:is([type=text], [type=number], :not([type]))');

/**
 * Keeps the focus in the panel's text field while calls run. To take it back afterwards would be too late: an input
 * method commits its raw letters as the focus leaves, and the dialog's first field would show that it is required.
 */
export class FocusHold {
  readonly #panel: HTMLElement;
  #holding?: AbortController;
  /** The user has turned to the page, with the pointer or with one of its shortcuts. */
  #released = false;
  /** The field that lost the focus in this very task. */
  #lost?: HTMLElement;
  /** Dialogs that are shown, and become modal when the composition ends. */
  readonly #waiting = new Set<HTMLDialogElement>();

  constructor(panel: HTMLElement, signal: AbortSignal) {
    this.#panel = panel;
    const root = panel.shadowRoot!;
    const options = { capture: true, signal };
    root.addEventListener('input', () => (this.#released = false), options);
    root.addEventListener('compositionend', this.#endComposition, options);
    root.addEventListener('focusout', this.#onFocusOut, options);
    // The window hears only what is for the page.
    window.addEventListener('pointerdown', () => (this.#released = true), options);
    window.addEventListener(
      'keydown',
      ({ key }) => (this.#released ||= !/^(Shift|Control|Alt|Meta)$/.test(key)),
      options,
    );
    signal.addEventListener('abort', () => {
      this.#endComposition();
      this.stop();
    });
  }

  get isComposing(): boolean {
    return isComposingIn(this.#panel.shadowRoot!);
  }

  /** Whether a dialog waits for a composition, so that the hold must last. */
  get isNeeded(): boolean {
    return this.#waiting.size > 0;
  }

  /** The field that should have the focus, though a browser's own dialog may just have taken it. */
  get field(): HTMLElement | undefined {
    if (!this.#holding || this.#released) return undefined;
    const { activeElement } = this.#panel.shadowRoot!;
    return isTextField(activeElement) ? activeElement : this.#lost;
  }

  start(): void {
    this.#released = false;
    if (this.#holding) return;
    const { signal } = (this.#holding = new AbortController());
    intercept(HTMLElement.prototype, 'focus', (element) => this.#refuses(element), signal);
    // In Chromium, this moves the focus too.
    intercept(HTMLInputElement.prototype, 'select', (element) => this.#refuses(element), signal);
    intercept(HTMLDialogElement.prototype, 'showModal', (dialog) => this.#postpones(dialog), signal);
  }

  stop(): void {
    this.#holding?.abort();
    this.#holding = undefined;
  }

  /** A call may put the focus in the page, but not in a dialog, and not while a message is being written. */
  #refuses(element: Element): boolean {
    const field = this.#panel.shadowRoot!.activeElement;
    const around = ancestorsOf(element);
    if (this.#released || !isTextField(field) || around.includes(this.#panel)) return false;
    const dialog = around.find((each) => each.matches(DIALOG)) ?? element.querySelector(DIALOG);
    return Boolean(field.value || (dialog && !dialog.contains(homeOf(this.#panel))));
  }

  #postpones(dialog: HTMLDialogElement): boolean {
    if (this.#waiting.has(dialog) && dialog.open) return true;
    if (!this.isComposing || dialog.open || !dialog.isConnected) return false;
    // The attribute shows a dialog without moving the focus.
    dialog.setAttribute('open', '');
    this.#waiting.add(dialog);
    return true;
  }

  readonly #endComposition = (): void => {
    // The browser is still inserting the text.
    setTimeout(() => {
      const dialogs = [...this.#waiting];
      this.#waiting.clear();
      for (const dialog of dialogs.filter(({ open, isConnected }) => open && isConnected)) {
        dialog.removeAttribute('open');
        dialog.showModal();
      }
    });
  };

  readonly #onFocusOut = ({ target }: Event): void => {
    if (!isTextField(target)) return;
    this.#lost = target;
    this.#endComposition();
    setTimeout(() => (this.#lost = undefined));
  };
}

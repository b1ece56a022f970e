import { langOf } from '../../ui/lang.js';
import { standIns } from '../../util/stand-ins.js';

const PLACE = 'display position top right bottom left float margin grid-area order align-self justify-self'.split(' ');
const THEME = 'accent on-accent background surface text muted border radius font'.split(' ');
const INHERITED = ['color-scheme', 'direction', ...THEME.map((name) => `--agent-${name}`)];
/** These throw if they are given a node that is not a child. */
const CHILD_METHODS = ['insertBefore', 'removeChild', 'replaceChild'] as const;

const visits = new Set<Visit>();

function copyStyles(names: string[], from: CSSStyleDeclaration, to: HTMLElement): void {
  for (const name of names) to.style.setProperty(name, from.getPropertyValue(name));
}

/**
 * Keeps the panel somewhere else for a while. `showModal()` makes everything outside its dialog inert, and no style or
 * attribute lifts that, so the panel goes inside. A stand-in keeps its place, and a carrier with no height holds it.
 */
export class Visit {
  readonly panel: HTMLElement;
  readonly destination: Element;
  readonly #parent: ParentNode;
  readonly #standIn = document.createElement('div');
  readonly #carrier = document.createElement('div');
  readonly #observer: MutationObserver;
  readonly #onChange: () => void;

  /** `onChange` is called when the host has closed the dialog, or has moved or removed any of the elements involved. */
  constructor(panel: HTMLElement, destination: Element, onChange: () => void) {
    this.panel = panel;
    this.destination = destination;
    this.#onChange = onChange;
    this.#parent = panel.parentNode!;
    this.#dress();
    this.#guardParent();
    panel.before(this.#standIn);
    standIns.set(panel, this.#standIn);
    // A web component's dialog is entered through its slot, where the page's styles and selectors still reach.
    const slot = destination.querySelector('slot:not([name])');
    const parent = (slot?.getRootNode() as Partial<ShadowRoot> | undefined)?.host ?? destination;
    parent.append(this.#carrier);
    this.#carrier.append(panel);

    this.#observer = new MutationObserver((records) => {
      if (!this.isIntact || records.some(({ type }) => type === 'attributes')) onChange();
    });
    this.#observer.observe(destination, { attributeFilter: ['open'] });
    for (const node of [document, this.#carrier.getRootNode(), this.#standIn.getRootNode()]) {
      this.#observer.observe(node, { childList: true, subtree: true });
    }
    visits.add(this);
  }

  get isIntact(): boolean {
    return this.#standIn.isConnected && this.#carrier.isConnected && this.panel.parentNode === this.#carrier;
  }

  /** Puts back what the carrier holds. That is the panel, unless the host has removed it or replaced it. */
  end(): void {
    if (!visits.delete(this)) return;
    this.#observer.disconnect();
    standIns.delete(this.panel);
    if (![...visits].some((other) => other.#parent === this.#parent)) {
      for (const name of CHILD_METHODS) Reflect.deleteProperty(this.#parent, name);
    }
    this.#standIn.replaceWith(...this.#carrier.childNodes);
    this.#carrier.remove();
  }

  #dress(): void {
    const { panel } = this;
    const styles = getComputedStyle(panel);
    const standIn = this.#standIn;
    standIn.style.cssText = `flex: none; width: ${panel.offsetWidth}px; height: ${panel.offsetHeight}px`;
    standIn.slot = panel.slot;
    copyStyles(PLACE, styles, standIn);
    this.#carrier.style.cssText = 'position: fixed; height: 0; margin: 0; padding: 0; contain: strict';
    // Laid out once at no width, an open `details` keeps that height in WebKit.
    this.#carrier.style.width = standIn.style.width;
    this.#carrier.lang = langOf(panel) ?? '';
    copyStyles(INHERITED, styles, this.#carrier);
  }

  /** A framework still takes the panel for a child of its parent. When it says so, the panel is back first. */
  #guardParent(): void {
    const parent = this.#parent;
    for (const name of CHILD_METHODS) {
      Reflect.set(parent, name, (...nodes: Node[]) => {
        for (const visit of visits) {
          if (!nodes.includes(visit.panel)) continue;
          visit.end();
          queueMicrotask(visit.#onChange);
        }
        return Reflect.apply(Node.prototype[name], parent, nodes);
      });
    }
  }
}

type CleanUp = () => void;

/** Fills `container`. It may return, or resolve to, a function that cleans up. */
export type HostRenderer<Value> = (value: Value, container: HTMLElement) => void | CleanUp | Promise<void | CleanUp>;

function runCleanUp(cleanUp: unknown): void {
  try {
    if (typeof cleanUp === 'function') cleanUp();
  } catch (error) {
    console.error(error);
  }
}

const containersByPanel = new WeakMap<HTMLElement, Set<HTMLElement>>();

/** The containers that belong in this panel. They are put back when a framework replaces the panel's children. */
function containersOf(panel: HTMLElement): Set<HTMLElement> {
  let containers = containersByPanel.get(panel);
  if (!containers) {
    containersByPanel.set(panel, (containers = new Set()));
    const putBack = (): void => containers!.forEach((container) => container.parentNode ?? panel.append(container));
    new MutationObserver(putBack).observe(panel, { childList: true });
  }
  return containers;
}

/** A container that the host draws in. It is in the panel's light DOM, so the page's styles and any framework work in it. */
export class HostContent {
  readonly #panel: HTMLElement;
  readonly #container: HTMLElement;
  /** The drawing that is shown now. */
  #drawing?: { cleanUp?: unknown };

  constructor(panel: HTMLElement, slot: string, tagName: 'div' | 'span' = 'div') {
    this.#panel = panel;
    this.#container = document.createElement(tagName);
    this.#container.slot = slot;
  }

  /** Puts the container in its slot. `draw` does that too. */
  attach(): void {
    if (!this.#container.parentNode) this.#panel.append(this.#container);
    containersOf(this.#panel).add(this.#container);
  }

  /** Cleans up after the last drawing, and draws `value`. If the renderer fails, the container leaves its slot. */
  async draw<Value>(renderer: HostRenderer<Value>, value: Value): Promise<void> {
    runCleanUp(this.#drawing?.cleanUp);
    const drawing: { cleanUp?: unknown } = (this.#drawing = {});
    this.attach();
    try {
      drawing.cleanUp = renderer(value, this.#container);
      if (!(drawing.cleanUp instanceof Promise)) return;
      drawing.cleanUp = await drawing.cleanUp;
      if (this.#drawing !== drawing) runCleanUp(drawing.cleanUp);
    } catch (error) {
      console.error(error);
      if (this.#drawing === drawing) this.remove();
    }
  }

  remove(): void {
    runCleanUp(this.#drawing?.cleanUp);
    this.#drawing = undefined;
    containersOf(this.#panel).delete(this.#container);
    this.#container.remove();
  }
}

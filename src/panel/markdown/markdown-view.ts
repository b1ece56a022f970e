import { copyText } from '../../ui/clipboard.js';
import { BlockReader } from './block-reader.js';
import { BlockRenderer } from './block-renderer.js';
import { parseBlocks } from './blocks.js';
import { FenceDrawings } from './fences.js';
import { offerLink } from './links.js';
import type { MarkdownOptions } from './options.js';
import { patch, type Content } from './patch.js';
import { withoutBareMarkers, withSpansClosed } from './unfinished.js';

export { markdownStyles } from './markdown.styles.js';
export type { MarkdownOptions };

const COPIED_MS = 2000;

/** Shows a Markdown text, whole or as it is written, as the only content of `container`. */
export class MarkdownView {
  readonly #container: HTMLElement;
  readonly #options: MarkdownOptions;
  readonly #drawings: FenceDrawings;
  #connected = true;
  #shown: Content[] = [];
  /** What makes the next update cheap. It is let go when the text is done. */
  #stream?: { reader: BlockReader; renderer: BlockRenderer };

  constructor(container: HTMLElement, options: MarkdownOptions) {
    this.#container = container;
    this.#options = options;
    this.#drawings = new FenceDrawings(options.panel);
    container.replaceChildren();
    // A property and not a listener, so that a later view of the same container takes over.
    container.onclick = (click) => {
      const control = (click.target as Element).closest('a, button');
      // What the host drew is in its own DOM, and its clicks are its own.
      if (!control || !container.contains(control)) return;
      if (control instanceof HTMLAnchorElement) offerLink(click, control, options.panel);
      else void this.#copy(control);
    };
  }

  /**
   * `text` is all of the text so far. The DOM changes in place, so a selection lasts. Once `done`, the DOM depends on
   * `text` alone and not on the updates that led to it.
   */
  update(text: string, done: boolean): void {
    const stream = this.#stream ?? { reader: new BlockReader(), renderer: new BlockRenderer(this.#options) };
    const { root, definitions } = done ? parseBlocks(text) : stream.reader.read(withoutBareMarkers(text));
    const next = stream.renderer.render({ root: done ? root : withSpansClosed(root), definitions });
    patch(this.#container, this.#shown, next);
    this.#shown = next;
    this.#stream = done ? undefined : stream;
    this.#drawFences();
  }

  /** While the view is not connected, the host's drawings are cleaned up. */
  setConnected(connected: boolean): void {
    this.#connected = connected;
    this.#drawFences();
  }

  #drawFences(): void {
    const { fences } = this.#options;
    if (!fences) return;
    // By then a new reply is in the page, so that a renderer can measure its container.
    queueMicrotask(() =>
      this.#drawings.update(this.#connected ? [...this.#container.querySelectorAll('slot')] : [], fences),
    );
  }

  async #copy(button: Element): Promise<void> {
    const code = button.closest('.md-code')!.querySelector('code')!;
    const label = button.firstChild as Text;
    if (await copyText(code.textContent, button)) {
      label.data = this.#options.strings.copied;
      setTimeout(() => (label.data = this.#options.strings.copy), COPIED_MS);
    } else {
      // The browser refused. Selected, the code is one key away from being copied.
      getSelection()?.selectAllChildren(code.closest('slot')?.assignedElements()[0] ?? code);
    }
  }
}

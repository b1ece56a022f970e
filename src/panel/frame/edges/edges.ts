import { nothing, type ReactiveController } from 'lit';
import { adoptStyles } from '../../../ui/adopt-styles.js';
import type { PanelOptions } from '../../options.js';
import type { Translate } from '../../strings/strings.js';
import type { Shape } from '../shape.js';
import { edgeStyles } from './edges.styles.js';
import { PageRoom } from './page-room.js';
import { SheetHandle } from './sheet-handle.js';
import { SideBar } from './side-bar.js';

/** The shapes that stand at an edge of the page and take room from it: the side bar, and the sheet on a phone. */
export class Edges implements ReactiveController {
  readonly #panel: PanelOptions;
  readonly #sideBar: SideBar;
  readonly #handle: SheetHandle;
  readonly #room = new PageRoom();
  /** The host may turn the page's direction, or hide the panel or something around it. */
  readonly #direction = new MutationObserver(() => this.hostUpdated());
  readonly #size = new ResizeObserver(() => requestAnimationFrame(() => this.hostUpdated()));
  #shape?: Shape;

  constructor(panel: PanelOptions, onLower: (lowered: boolean) => void) {
    this.#panel = panel;
    this.#sideBar = new SideBar(panel);
    this.#handle = new SheetHandle(onLower);
    adoptStyles(panel.renderRoot as ShadowRoot, edgeStyles.styleSheet!);
    panel.addController(this);
  }

  get #window(): HTMLElement {
    return this.#panel.renderRoot.querySelector('.window')!;
  }

  render(shape: Shape, t: Translate): unknown {
    this.#shape = shape;
    if (shape === 'docked') return this.#sideBar.render(t);
    return shape === 'sheet' || shape === 'lowered' ? this.#handle.render(t, shape === 'lowered') : nothing;
  }

  hostConnected(): void {
    this.#direction.observe(document, { attributeFilter: ['dir'], subtree: true });
    this.#size.observe(this.#window);
  }

  hostDisconnected(): void {
    this.#direction.disconnect();
    this.#size.disconnect();
    this.#room.release();
  }

  hostUpdated(): void {
    if (!this.#panel.isConnected) return;
    const box = this.#window;
    const isDocked = this.#shape === 'docked';
    box.style.width = isDocked ? `${this.#sideBar.width}px` : '';
    const width = isDocked && box.checkVisibility() ? this.#sideBar.width : 0;
    const height = this.#shape === 'lowered' && box.offsetHeight;
    const declarations = [
      this.#panel.layout === 'docked' && `--agent-panel-docked-width: ${width}px`,
      width && `margin-${this.#sideBar.side}: ${width}px !important; width: auto !important`,
      // The end of the page can then be scrolled into sight.
      height && `padding-bottom: ${height}px; scroll-padding-bottom: ${height}px`,
    ].filter(Boolean);
    if (declarations.length) this.#room.take(declarations.join(';'));
    else this.#room.release();
  }
}

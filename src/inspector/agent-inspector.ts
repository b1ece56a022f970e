import { css, html, LitElement } from 'lit';
import type { Session } from '../session/session.js';
import { isChinese, langOf } from '../ui/lang.js';

/**
 * Developer tools for a panel's thread, or for an exported trace. Its code loads when it first connects.
 *
 * @tagname agent-inspector
 * @attr {string} for - The id of the panel to follow.
 * @attr {boolean} closable - Shows a Close button, and takes the focus as it opens.
 * @fires agent-inspector-close - Close or Escape was pressed, with `closable`.
 * @cssprop --agent-accent - The colour of selections and links.
 * @cssprop --agent-font - The font family.
 */
export class AgentInspector extends LitElement {
  static override properties = {
    for: {},
    closable: { type: Boolean },
    panel: { attribute: false },
    session: { attribute: false },
    trace: { attribute: false },
    strings: { attribute: false },
    content: { state: true },
  };

  static override styles = css`
    :host(:not([hidden])) {
      display: grid;
      height: 100%;
    }
  `;

  for?: string;
  closable = false;
  /** The panel to follow. It wins over `for`. */
  panel?: Element;
  /** A session with no panel to follow. It wins over `panel`. */
  session?: Session;
  /** A trace, or its JSON text, to show in place of the panel's thread. */
  trace?: object | string;
  /** Replaces any of the inspector's texts. */
  strings?: Record<string, string>;
  private content?: (inspector: this) => unknown;

  override connectedCallback(): void {
    super.connectedCallback();
    this.load();
  }

  override render(): unknown {
    return this.content?.(this);
  }

  private load(): void {
    import('./frame/inspector-view.js').then(
      ({ view }) => (this.content = view),
      () => {
        const [fault, retry] = isChinese(langOf(this))
          ? ['调试器加载失败。', '重试']
          : ['The inspector failed to load.', 'Try again'];
        this.content = () => html`<p role="alert">${fault} <button @click=${this.load}>${retry}</button></p>`;
      },
    );
  }
}

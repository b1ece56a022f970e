import { html, nothing } from 'lit';
import { AsyncDirective, directive } from 'lit/async-directive.js';

class Fold extends AsyncDirective {
  /** The user's choice, which outlasts later renders. */
  #chosen?: boolean;

  override render(summary: unknown, content: () => unknown, openAtFirst = false): unknown {
    const open = this.#chosen ?? openAtFirst;
    const toggle = (event: Event): void => {
      event.preventDefault();
      this.#chosen = !open;
      this.setValue(this.render(summary, content));
    };
    return html`<details ?open=${open}>
      <summary @click=${toggle}>${summary}</summary>
      ${open ? html`<div class="folded">${content()}</div>` : nothing}
    </details>`;
  }
}

class More extends AsyncDirective {
  #times = 0;

  override render(content: (times: number, more: (event: Event) => void) => unknown): unknown {
    return content(this.#times, ({ target }) => {
      const holder = (target as Element).parentElement!;
      this.#times++;
      this.setValue(this.render(content));
      // The button may be gone now, and the focus must not go with it.
      if ((target as Element).isConnected) return;
      holder.tabIndex = -1;
      holder.focus({ preventScroll: true });
    });
  }
}

/** A disclosure whose content is made only while it is open. */
export const fold = directive(Fold);

/** Content with a "show more" button: it is told how many times that was pressed, and gets the button's listener. */
export const more = directive(More);

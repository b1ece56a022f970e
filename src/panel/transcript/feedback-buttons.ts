import { css, html, type TemplateResult } from 'lit';
import type { Message } from '../../session/state.js';
import type { RowContext } from './row-context.js';

const THUMB = 'M7 11v9H3v-9h4l4-7.5c2.2 0 3 1.5 2.6 3.5L13 10h6a2 2 0 0 1 2 2.4l-1.3 6A2 2 0 0 1 17.7 20H7';

export const styles = css`
  .thumb-down .icon {
    rotate: 180deg;
  }
  .thumb[aria-pressed='true'] {
    color: var(--_accent);
  }
  .thumb[aria-pressed='true'] .icon {
    fill: currentColor;
    fill-opacity: 0.3;
  }
`;

/** Pressing the chosen thumb again withdraws the rating. */
export const feedbackButtons = ({ id, rating }: Message, { t, session }: RowContext): TemplateResult[] =>
  (['up', 'down'] as const).map(
    (thumb) =>
      html`<button
        class="quiet square action thumb thumb-${thumb}"
        part="button"
        aria-label=${t(`feedback.${thumb}`)}
        title=${t(`feedback.${thumb}`)}
        aria-pressed=${rating === thumb}
        @click=${() => session.rate(id, rating === thumb ? null : thumb)}
      >
        <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${THUMB}></path></svg>
      </button>`,
  );

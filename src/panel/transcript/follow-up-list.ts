import { css, html, type TemplateResult } from 'lit';
import type { RowContext } from './row-context.js';

export const styles = css`
  .follow-ups {
    margin-top: 16px;
  }
  .follow-ups button {
    flex: 0 1 auto;
    font-weight: 400;
    text-align: start;
  }
`;

export const followUpList = (messages: readonly string[], { t, session, thenCompose }: RowContext): TemplateResult =>
  html`<div class="follow-ups buttons" role="group" aria-label=${t('followUps')}>
    ${messages.map((text) => html`<button part="button suggestion" dir="auto" @click=${() => thenCompose(() => session.send(text))}>${text}</button>`)}
  </div>`;

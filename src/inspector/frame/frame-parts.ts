// What stands around the panes: notices, the empty states and the totals.
import { html, nothing } from 'lit';
import { tokenText } from '../parts/parts.js';
import type { LogSource } from '../source/source.js';
import { dateTime, type InspectorTranslate } from '../strings/strings.js';
import type { Timeline } from '../timeline/timeline.js';

export interface NoticeOptions {
  /** There is a panel to go back to. */
  canGoBack: boolean;
  /** Text that did not reach the clipboard. */
  uncopied?: string;
  dismiss(act?: () => void): void;
}

const linkButton = (label: string, press: () => void): unknown =>
  html`<button class="link" @click=${press}>${label}</button>`;

const selectAll = ({ target }: { target: HTMLTextAreaElement }): void => target.select();

export function notices(
  source: LogSource,
  { canGoBack, uncopied, dismiss }: NoticeOptions,
  t: InspectorTranslate,
): unknown {
  const { opened, fault } = source;
  const traceNotice =
    opened &&
    html`<div class="notice busy">
      <span>${t('viewingTrace', { name: opened.name, when: dateTime(opened.trace.exportedAt) })}</span>
      ${canGoBack ? linkButton(t('backToLive'), () => dismiss(() => source.backToLive())) : nothing}
    </div>`;
  const faultNotice =
    fault &&
    html`<div class="notice bad">
      <span role="alert">${fault(t)}</span>${linkButton(t('dismiss'), () => dismiss(() => source.dismissFault()))}
    </div>`;
  const copyNotice =
    uncopied &&
    html`<div class="notice warn">
      <span id="by-hand">${t('copyByHand')}</span>${linkButton(t('dismiss'), () => dismiss())}
      <textarea readonly aria-labelledby="by-hand" .value=${uncopied} @focus=${selectAll}></textarea>
    </div>`;
  return [traceNotice, faultNotice, copyNotice];
}

export const emptyView = (title: string, help: string, action?: [label: string, press: () => void]): unknown =>
  html`<div class="empty">
    <strong>${title}</strong>
    <span class="muted">${help}</span>
    ${action ? html`<button class="primary" @click=${action[1]}>${action[0]}</button>` : nothing}
  </div>`;

export function totalsView({ totals, calls }: Timeline, matches: number | undefined, t: InspectorTranslate): unknown {
  return html`<div class="totals">
    <strong role="status">${matches === undefined ? '' : t('matchCount', matches)}</strong>
    <span>${t('runCount', totals.runs)} · ${t('requestCount', totals.steps)} · ${t('callCount', calls.size)}</span>
    ${totals.tokens.input ? html`<span>${t('tokens')}: ${tokenText(totals.tokens, t)}</span>` : nothing}
  </div>`;
}

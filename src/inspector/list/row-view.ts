// The lines of the timeline and of the audit log.
import { html, nothing } from 'lit';
import { preview } from '../parts/json-tree.js';
import { excerpt, marked } from '../parts/highlight.js';
import { badge, bars, tokenText, type Context } from '../parts/parts.js';
import { approvalOf, approverOf, labelOf, rowStatus } from '../timeline/row-facts.js';
import { clock, compact, duration, type InspectorTranslate } from '../strings/strings.js';
import type { CallRow, TimelineRow } from '../timeline/timeline.js';
import { lengthOf, spansOf } from '../timeline/timing.js';

export const nameCell = ([name, about]: [string, string], pattern?: RegExp): unknown =>
  html`<span class="name"
    ><b>${marked(name, pattern)}</b> <span class="muted">${marked(excerpt(about, 160, pattern), pattern)}</span></span
  >`;

export const timelineHead = (t: InspectorTranslate): unknown =>
  html`<span>${t('name')}</span><span>${t('status')}</span><span class="wide number">${t('tokens')}</span>
    <span class="medium number">${t('time')}</span><span>${t('waterfall')}</span>`;

/** Each run has a scale of its own: on one for the whole thread, the pauses between runs would leave only slivers. */
export function timelineRow(row: TimelineRow, { t, pattern, now }: Context): unknown {
  const spans = spansOf(row, now);
  const scale = row.run ? spansOf(row.run, now) : spans;
  const tokens = 'tokens' in row && row.tokens?.input ? row.tokens : undefined;
  const isInStep = row.kind === 'call' ? row.step : row.kind === 'note' && ['node', 'batch'].includes(row.type);
  const level = isInStep ? 2 : row.run ? 1 : 0;
  const phases = spans.map(({ phase, from, to }) => `${t(`${phase}Time`)}: ${duration(to - from)}`);
  const status = rowStatus(row, t);
  const tip = [status?.text, ...phases, tokens && tokenText(tokens, t)].filter(Boolean).join('\n');
  return html`<div class="line is-${row.kind} is-${status?.tone ?? 'plain'} level${level}" title=${tip}>
    ${nameCell(labelOf(row, t), pattern)}
    <span>${badge(status)}</span>
    <span class="wide number muted"
      >${tokens ? `${tokens.estimated ? '~' : ''}${compact(tokens.input)} → ${compact(tokens.output)}` : ''}</span
    >
    <span class="medium number muted">${spans.length ? duration(lengthOf(spans)) : ''}</span>
    ${spans.length ? bars(spans, scale[0]!.from, scale.at(-1)!.to) : nothing}
  </div>`;
}

export const callsHead = (t: InspectorTranslate): unknown =>
  html`<span class="medium">${t('started')}</span><span>${t('name')}</span> <span class="wide">${t('approval')}</span
    ><span>${t('receipt')}</span>`;

export function callsRow(row: CallRow, { t, pattern, timeline }: Context): unknown {
  const { start, end, asked } = row.record;
  const [name, about] = labelOf(row, t);
  const approver = approverOf(row.record, timeline);
  const input = preview((start ?? asked ?? end)?.input);
  return html`<div class="line is-call">
    <span class="medium muted">${clock((start ?? row).at)}</span>
    ${nameCell([name, `${about} ${input}`], pattern)}
    <span class="wide muted">${approver.asked ? approvalOf(approver, t) : ''}</span>
    <span>${badge(rowStatus(row, t))}</span>
  </div>`;
}

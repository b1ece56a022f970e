import { html, nothing } from 'lit';
import { applyDelta, bodyAt } from '../../agent/body-delta.js';
import { totalOf } from '../../agent/context-window.js';
import type { Budget } from '../../agent/events.js';
import { isObject, type JsonObject } from '../../util/json.js';
import { curlCommand } from './curl.js';
import { messageList } from './message-view.js';
import { badge, copyButton, note, pretty, section, tree, type Context } from '../parts/parts.js';
import { count } from '../strings/strings.js';
import type { StepRow, Timeline } from '../timeline/timeline.js';
import { wireMessagesOf, type WireMessage } from './wire-messages.js';

const SHARES = ['instructions', 'tools', 'digest', 'history'] as const;
/** These are listed as messages, or are new in every request. */
const NOT_SETTINGS = ['messages', 'input', 'instructions', 'context', 'runId'];

interface Sent {
  index: number;
  body: JsonObject;
  messages: WireMessage[];
  /** The other fields that differ from the request before. */
  changed: string[];
}

/** Only the request on show is put together: keeping every body would take memory by the square of the thread. */
const onShow = new WeakMap<Timeline, Sent>();

function sentAt({ index, previous }: StepRow, timeline: Timeline): Sent {
  if (onShow.get(timeline)?.index !== index) {
    const { events } = timeline;
    const before = previous?.request?.body && bodyAt(events, previous.index);
    const since = events.slice(before ? previous.index + 1 : 0, index + 1).filter((event) => event.type === 'request');
    const body = since.reduce((last, request) => applyDelta(last, request.body ?? {}), before ?? {});
    const fields = before ? Object.keys({ ...before, ...body }).filter((field) => !NOT_SETTINGS.includes(field)) : [];
    const changed = fields.filter((field) => JSON.stringify(before![field]) !== JSON.stringify(body[field]));
    onShow.set(timeline, { index, body, messages: wireMessagesOf(body, before), changed });
  }
  return onShow.get(timeline)!;
}

function budgetSection(budget: Budget, { t }: Context): unknown {
  const used = totalOf(budget);
  return section(
    t('budget'),
    html`<div class="budget">
        ${SHARES.map((share) => (budget[share] ? html`<i class=${share} .style=${`flex-grow:${budget[share]}`}></i>` : nothing))}
      </div>
      <div class="legend">
        ${SHARES.map((share) => html`<span><i class=${share}></i>${t(share)} <span class="muted">${count(budget[share])}</span></span>`)}
      </div>`,
    html`<span class="muted">${t('budgetUse', { used, limit: budget.limit })}</span>`,
  );
}

/** What may have happened to a request after it left the page. */
function unseenNote({ request, replies }: StepRow, body: JsonObject, { t }: Context): unknown {
  if (request!.api === 'ag-ui') return html`<p class="muted">${t('unseenOnServer')}</p>`;
  const raw = replies.at(-1)?.raw;
  const model = isObject(raw) && typeof raw.model === 'string' && raw.model !== body.model && raw.model;
  return html`<p class="muted">${t('unseenByPage')} ${model ? t('answeredBy', { model }) : nothing}</p>`;
}

function goToNew({ currentTarget }: Event): void {
  (currentTarget as Element).closest('.section')!.querySelector('summary .badge.good')?.parentElement!.focus();
}

export function requestView(row: StepRow, context: Context): unknown {
  const { t } = context;
  const { request, trim } = row;
  if (!request) return note('plain', t('neverSent'));
  const budget = budgetSection(request.budget, context);
  if (!request.body) return html`${note('warn', t('stubbed'))}${budget}`;

  const { body, messages, changed } = sentAt(row, context.timeline);
  const added = messages.filter(({ change }) => change === 'new').length;
  const trimmed =
    trim &&
    html`${t('trimmedBefore', trim.trim.dropped)}
      <button class="link" @click=${() => context.open(trim)}>${t('seeTrim')}</button>`;
  // An imported trace may hold any address, and curl also reads files.
  const curl = /^https?:\/\//.test(request.url)
    ? copyButton(t('copyCurl'), () => curlCommand(context.redacted(request.url), context.redacted(body)), context)
    : nothing;
  return html`<div class="address">
      <code>POST ${request.url}</code>
      <span>${copyButton(t('copyJson'), () => pretty(context.redacted(body)), context)}${curl}</span>
    </div>
    ${unseenNote(row, body, context)} ${trimmed ? note('warn', trimmed) : nothing}
    ${section(t('messages'), messageList(messages, context), added ? html`<button class="link" @click=${goToNew}>${t('newSince', added)}</button>` : nothing)}
    ${budget}
    ${section(t('body'), tree(t('body'), body, context, 0), changed.length ? badge({ text: `${t('changed')}: ${changed.join(', ')}`, tone: 'warn' }) : nothing)}`;
}

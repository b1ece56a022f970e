import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { isObject, type Json } from '../../util/json.js';
import { fold, more } from '../parts/fold.js';
import { preview } from '../parts/json-tree.js';
import { excerpt, marked } from '../parts/highlight.js';
import { badge, pretty, textBlock, textSection, treeSection, type Context } from '../parts/parts.js';
import { hasMatch } from '../timeline/search.js';
import type { WireMessage } from './wire-messages.js';

const PAGE = 60;
/** Of the messages that match a search, this many open by themselves. */
const OPENED = 3;

function callLine({ name, input }: WireMessage['calls'][number]): string {
  const isInvoke = isObject(input) && typeof input.action === 'string' && name === 'frontend_store';
  return isInvoke ? `${input.action}(${preview(input.input)})` : `${name}(${preview(input)})`;
}

function resultLine(result: Json): string {
  const receipt = isObject(result) && isObject(result.receipt) ? result.receipt : undefined;
  if (!receipt) return preview(result);
  const rest = receipt.result === undefined ? receipt.message : preview(receipt.result);
  return [receipt.code ?? receipt.status, rest].filter(Boolean).join(' · ');
}

function summaryOf(message: WireMessage, number: number, { t, pattern }: Context): unknown {
  const { role, text, images, calls, result, page, change } = message;
  const gist = [images && `[${t('imageCount', images)}]`, text, ...calls.map(callLine), result && resultLine(result)];
  return html`<span class="number muted">${number}</span>
    <span class="role" data-role=${role}>${role}</span>
    <span class="gist">${marked(excerpt(gist.filter(Boolean).join(' '), 200, pattern), pattern)}</span>
    ${page === undefined ? nothing : html`<span class="badge plain medium">${t('digest')}</span>`}
    ${badge(change && { text: t(change), tone: change === 'new' ? 'good' : 'warn' })}`;
}

function contentOf({ raw, text, calls, result, page }: WireMessage, context: Context): unknown {
  const { t } = context;
  return html`${text ? textBlock(text, context) : nothing}
  ${calls.map(({ name, input }) => treeSection(name, input, context, 3))}
  ${treeSection(t('result'), result, context, 2)} ${treeSection(t('digest'), page, context)}
  ${textSection(t('rawJson'), pretty(raw), context)}`;
}

/** The newest messages and those that the search finds, with a way to the rest. */
export function messageList(messages: WireMessage[], context: Context): unknown {
  const { t, pattern } = context;
  const found = pattern ? messages.filter(({ raw }) => hasMatch(raw, pattern)).slice(0, PAGE) : [];
  const item = (message: WireMessage, index: number): unknown =>
    fold(
      guard([message, pattern, t], () => summaryOf(message, index + 1, context)),
      () => contentOf(message, context),
      found.slice(0, OPENED).includes(message),
    );
  return html`<div class="messages">
    ${more((times, showEarlier) => {
      const from = Math.max(0, messages.length - PAGE * (times + 1));
      const earlier = html`<button class="link" @click=${showEarlier}>
        ${t('showEarlier', Math.min(from, PAGE))}
      </button>`;
      const isShown = (message: WireMessage, index: number): boolean => index >= from || found.includes(message);
      return html`${from ? earlier : nothing}${messages.map((message, index) => (isShown(message, index) ? item(message, index) : nothing))}`;
    })}
  </div>`;
}

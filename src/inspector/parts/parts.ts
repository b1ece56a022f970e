// The pieces that every view is built of.
import { html, nothing } from 'lit';
import type { Fault } from '../../models/model.js';
import { more } from './fold.js';
import './json-tree.js';
import { excerpt, marked } from './highlight.js';
import type { Tone } from '../../ui/call-status.js';
import type { Status } from '../timeline/row-facts.js';
import { count, duration, type InspectorTranslate } from '../strings/strings.js';
import type { TimelineRow, Timeline, Tokens } from '../timeline/timeline.js';
import { lengthOf, type Span } from '../timeline/timing.js';

const LONG_TEXT = 4000;
const COPIED_FOR = 1500;

/** What a view needs from the inspector around it. */
export interface Context {
  t: InspectorTranslate;
  /** The search. */
  pattern?: RegExp;
  timeline: Timeline;
  /** The time up to which unfinished work is drawn. */
  now: number;
  open(row: TimelineRow): void;
  /** A part of the log as an export would have it: without secrets, and after the host's `redact`. */
  redacted<Value>(value: Value): Value;
  /** Resolves to whether the text reached the clipboard. */
  copy(text: string): Promise<boolean>;
}

export const badge = (status?: Status): unknown =>
  status ? html`<span class="badge ${status.tone}">${status.text}</span>` : nothing;

export const note = (tone: Tone, content: unknown): unknown => html`<p class="note ${tone}">${content}</p>`;

export const faultNote = ({ kind, status, message }: Fault, { t, pattern }: Context): unknown =>
  note('bad', html`<strong>${kind}${status ? ` (${status})` : ''}</strong> ${marked(t.ownWords(message), pattern)}`);

export const section = (title: string, content: unknown, aside: unknown = nothing): unknown =>
  html`<div class="section">
    <div class="heading"><strong>${title}</strong>${aside}</div>
    ${content}
  </div>`;

/** Pairs with no value are left out. */
export const facts = (pairs: [string, unknown][]): unknown =>
  html`<dl>
    ${pairs.map(([name, value]) =>
      value === undefined || value === ''
        ? nothing
        : html`<dt>${name}</dt>
            <dd>${value}</dd>`,
    )}
  </dl>`;

export const tree = (label: string, value: unknown, { t, pattern }: Context, depth = 1): unknown =>
  html`<agent-inspector-json
    .value=${value}
    .label=${label}
    .depth=${depth}
    .pattern=${pattern}
    .t=${t}
  ></agent-inspector-json>`;

export function copyButton(label: string, text: () => string, context: Context, name = label): unknown {
  async function copy({ currentTarget }: Event): Promise<void> {
    const { dataset } = currentTarget as HTMLElement;
    if (!(await context.copy(text()))) return;
    dataset.copied = context.t('copied');
    setTimeout(() => delete dataset.copied, COPIED_FOR);
  }
  return html`<button class="copy" aria-label=${name} @click=${copy}>${label}</button>`;
}

export const pretty = (value: unknown): string => JSON.stringify(value, null, 2);

const copyValue = (title: string, value: unknown, context: Context): unknown =>
  copyButton(
    context.t('copy'),
    () => (typeof value === 'string' ? context.redacted(value) : pretty(context.redacted(value))),
    context,
    `${context.t('copy')}: ${title}`,
  );

export const treeSection = (title: string, value: unknown, context: Context, depth = 1): unknown =>
  value === undefined ? nothing : section(title, tree(title, value, context, depth), copyValue(title, value, context));

export const textBlock = (text: string, { t, pattern }: Context): unknown =>
  more((times, showAll) => {
    const isCut = !times && text.length > LONG_TEXT;
    return html`<pre>${marked(isCut ? excerpt(text, LONG_TEXT, pattern) : text, pattern)}</pre>
      ${isCut ? html`<button class="link" @click=${showAll}>${t('showAll', text.length)}</button>` : nothing}`;
  });

export const textSection = (title: string, text: string | undefined, context: Context): unknown =>
  text ? section(title, textBlock(text, context), copyValue(title, text, context)) : nothing;

export function tokenText({ input, output, cached, estimated }: Tokens, t: InspectorTranslate): string {
  const about = (n: number): { n: string } => ({ n: (estimated ? '~' : '') + count(n) });
  const parts = [t('tokensIn', about(input)), t('tokensOut', about(output)), cached && t('tokensCached', cached)];
  return parts.filter(Boolean).join(' · ') + (estimated ? ` (${t('estimated')})` : '');
}

/** Bars on a scale from `start` to `end`. */
export function bars(spans: Span[], start: number, end: number): unknown {
  const percent = (at: number): number => Math.max(0, Math.min(100, (100 * (at - start)) / Math.max(1, end - start)));
  const place = ({ from, to }: Span): string => `left:${percent(from)}%;width:${percent(to) - percent(from)}%`;
  return html`<span class="bars"
    >${spans.map((span) => html`<i class=${span.phase} .style=${place(span)}></i>`)}</span
  >`;
}

export function timingSection(spans: Span[], { t }: Context): unknown {
  if (!spans.length) return nothing;
  const line = (span: Span): unknown =>
    html`<span>${t(`${span.phase}Time`)}</span>${bars([span], spans[0]!.from, spans.at(-1)!.to)}
      <span class="number">${duration(span.to - span.from)}</span>`;
  const total = html`<span class="muted">${duration(lengthOf(spans))}</span>`;
  return section(t('timing'), html`<div class="timing">${spans.map(line)}</div>`, total);
}

/** Tabs that the arrow keys move between. `panel` is the id of what they control. */
export function tabs<Name extends string>(
  panel: string,
  labels: [Name, unknown][],
  current: Name,
  choose: (name: Name) => void,
): unknown {
  function onKey(event: KeyboardEvent): void {
    const at = labels.findIndex(([name]) => name === current);
    const to = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    const index = (to + labels.length) % labels.length;
    event.preventDefault();
    choose(labels[index]![0]);
    ((event.currentTarget as Element).children[index] as HTMLElement).focus();
  }
  const tab = ([name, label]: [Name, unknown]): unknown =>
    html`<button
      role="tab"
      id="${panel}-${name}"
      aria-controls=${panel}
      aria-selected=${name === current}
      tabindex=${name === current ? 0 : -1}
      @click=${() => choose(name)}
    >
      ${label}
    </button>`;
  return html`<div role="tablist" @keydown=${onKey}>${labels.map(tab)}</div>`;
}

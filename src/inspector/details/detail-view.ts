// The details of whichever row is selected.
import { html, nothing } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { callView } from './call-view.js';
import { messageList } from './message-view.js';
import {
  badge,
  facts,
  faultNote,
  note,
  section,
  tabs,
  textSection,
  tokenText,
  treeSection,
  type Context,
} from '../parts/parts.js';
import { replyView } from './reply-view.js';
import { requestView } from './request-view.js';
import { labelOf, rowStatus } from '../timeline/row-facts.js';
import { nameCell } from '../list/row-view.js';
import { hasMatch } from '../timeline/search.js';
import { clock, duration } from '../strings/strings.js';
import type { TimelineRow, RunRow, StepRow, TrimRow } from '../timeline/timeline.js';
import { lengthOf, spansOf, type Phase } from '../timeline/timing.js';
import { lossOf } from '../timeline/trims.js';
import { readMessage } from './wire-messages.js';

export type Side = 'request' | 'reply';

export interface Sides {
  current: Side;
  choose(side: Side): void;
}

function runView(row: RunRow, context: Context): unknown {
  const { t, now } = context;
  const spans = row.rows.flatMap((child) => (child.kind === 'note' ? [] : spansOf(child, now)));
  const timeIn = (phase: Phase): [string, unknown] => {
    const length = lengthOf(spans.filter((span) => span.phase === phase));
    return [t(`${phase}Time`), length ? duration(length) : undefined];
  };
  return html`${row.end?.error ? faultNote(row.end.error, context) : nothing}
  ${row.end?.interrupted ? note('warn', t('interrupted')) : nothing}
  ${facts([
    [t('started'), clock(row.at)],
    [t('tokens'), tokenText(row.tokens, t)],
    [t('wholeTime'), duration(lengthOf(spansOf(row, now)))],
    ...(['retrying', 'waiting', 'streaming', 'approval', 'running', 'pending'] as const).map(timeIn),
  ])}
  ${textSection(t('text'), row.text, context)} ${treeSection(t('events'), row.events, context, 0)}`;
}

function trimView(row: TrimRow, context: Context): unknown {
  const { t } = context;
  const { why, summary } = row.trim;
  const { removed, shortened } = lossOf(row);
  const list = (title: string, messages: unknown[]): unknown =>
    messages.length ? section(title, messageList(messages.map(readMessage), context)) : nothing;
  const cause = t(why === 'provider' ? 'trimByProvider' : why === 'messages' ? 'trimByMessages' : 'trimByTokens');
  return html`${note('warn', `${cause} ${removed.length && !summary ? t('noSummary') : ''}`)}
  ${textSection(t('summary'), summary, context)} ${list(t('removed'), removed)} ${list(t('shortened'), shortened)}`;
}

function stepView(row: StepRow, side: Side, context: Context): unknown {
  const fault = row.replies.at(-1)?.fault;
  return html`${fault ? faultNote(fault, context) : nothing}
  ${(side === 'request' ? requestView : replyView)(row, context)}`;
}

function contentOf(row: TimelineRow, side: Side, context: Context): unknown {
  if (row.kind === 'step') return stepView(row, side, context);
  if (row.kind === 'call') return callView(row, context);
  if (row.kind === 'run') return runView(row, context);
  return row.kind === 'trim' ? trimView(row, context) : treeSection(context.t('events'), row.events, context, 3);
}

/** A side's tab is marked where the search found something on it. */
function sideLabel({ events }: TimelineRow, side: Side, { t, pattern }: Context): unknown {
  const own = events.filter(({ type }) => (type === 'request') === (side === 'request'));
  return pattern && hasMatch(own.map(Object.values), pattern) ? html`<mark>${t(side)}</mark>` : t(side);
}

export function detailView(row: TimelineRow, sides: Sides, context: Context): unknown {
  const { t } = context;
  const isStep = row.kind === 'step';
  const [name, about] = labelOf(row, t);
  const labels = (['request', 'reply'] as const).map((side): [Side, unknown] => [side, sideLabel(row, side, context)]);
  // From one request to the next the same messages stay open and in sight, which is how two are compared.
  const key = isStep ? sides.current : row;
  return html`<div class="title">
      ${isStep ? tabs('detail', labels, sides.current, sides.choose) : nothing}
      ${nameCell(isStep && row.run ? [`${labelOf(row.run, t)[0]} · ${name}`, ''] : [name, about])}
      ${badge(rowStatus(row, t))}
    </div>
    ${keyed(
      key,
      html`<div
        id="detail"
        class="scroll"
        tabindex="0"
        role=${isStep ? 'tabpanel' : 'group'}
        aria-label=${isStep ? t(sides.current) : t('details')}
      >
        ${contentOf(row, sides.current, context)}
      </div>`,
    )}`;
}

import { html, nothing } from 'lit';
import type { EventOf } from '../../agent/events.js';
import {
  badge,
  facts,
  faultNote,
  note,
  section,
  textBlock,
  textSection,
  timingSection,
  tokenText,
  tree,
  treeSection,
  type Context,
} from '../parts/parts.js';
import { labelOf, rowStatus } from '../timeline/row-facts.js';
import { duration } from '../strings/strings.js';
import type { CallRow, StepRow } from '../timeline/timeline.js';
import { spansOf } from '../timeline/timing.js';

function attemptSection({ attempt, delay, fault }: EventOf<'retry'>, context: Context): unknown {
  const { t } = context;
  return section(
    t('attempt', attempt),
    html`${faultNote(fault, context)}${fault.raw === undefined ? nothing : tree(t('error'), fault.raw, context)}`,
    html`<span class="muted">${t('nextAttempt', { delay: duration(delay) })}</span>`,
  );
}

function callBlock(row: CallRow, context: Context): unknown {
  const { t } = context;
  return html`<div class="heading">
      <button class="link" @click=${() => context.open(row)}>${labelOf(row, t)[0]}</button>${badge(rowStatus(row, t))}
    </div>
    ${textBlock(row.record.request.arguments, context)}`;
}

export function replyView(row: StepRow, context: Context): unknown {
  const { t, now } = context;
  const { replies, tokens, calls, retries } = row;
  const reply = replies.at(-1);
  const said = (field: 'text' | 'reasoning'): string => replies.flatMap((part) => part[field] || []).join('\n\n');
  return html`${row.endedAt !== undefined ? nothing : note('plain', t('noReply'))}
  ${facts([
    [t('finishReason'), reply?.finishReason ?? reply?.finish],
    [t('tokens'), tokens && tokenText(tokens, t)],
  ])}
  ${textSection(t('reasoning'), said('reasoning'), context)} ${textSection(t('text'), said('text'), context)}
  ${
    calls.length
      ? section(
          t('calls'),
          calls.map((call) => callBlock(call, context)),
        )
      : nothing
  }
  ${treeSection(t('error'), reply?.fault?.raw, context, 3)} ${retries.map((retry) => attemptSection(retry, context))}
  ${timingSection(spansOf(row, now), context)}
  ${treeSection(
    t('events'),
    row.events.filter(({ type }) => type !== 'request'),
    context,
    0,
  )}
  ${reply?.stubbed ? note('warn', t('stubbed')) : treeSection(t('providerJson'), reply?.raw, context)}`;
}

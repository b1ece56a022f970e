import { html, nothing } from 'lit';
import { outcomeOf, type CallRecord } from '../../agent/call-records.js';
import { diff, type Change } from '../../util/diff.js';
import type { Json } from '../../util/json.js';
import { fold, more } from '../parts/fold.js';
import { excerpt, marked } from '../parts/highlight.js';
import { facts, note, section, textSection, timingSection, tree, treeSection, type Context } from '../parts/parts.js';
import { approvalOf, approverOf, labelOf, receiptStatus } from '../timeline/row-facts.js';
import { clock } from '../strings/strings.js';
import type { CallRow } from '../timeline/timeline.js';
import { spansOf } from '../timeline/timing.js';

const PAGE = 50;

/** A state may have a megabyte, and the view renders at every event. */
const diffs = new WeakMap<object, Change[]>();

const pathText = (path: Change['path']): string =>
  path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index ? `.${key}` : key)).join('') || '$';

function changeLine({ path, before, after }: Change, { t, pattern }: Context): unknown {
  const text = (value: Json): unknown => marked(excerpt(JSON.stringify(value), 400, pattern), pattern);
  return html`<li>
    <span class="key">${marked(pathText(path), pattern)}</span>
    ${before === undefined ? nothing : html`<del><span class="unseen">${t('was')} </span>${text(before)}</del>`}
    ${after === undefined ? nothing : html`<ins><span class="unseen">${t('now')} </span>${text(after)}</ins>`}
  </li>`;
}

function changeList(changes: Change[], context: Context): unknown {
  if (!changes.length) return html`<p class="muted">${context.t('noChange')}</p>`;
  return more((times, showMore) => {
    const shown = changes.slice(0, PAGE * (times + 1));
    const left = Math.min(PAGE, changes.length - shown.length);
    return html`<ul class="diff">
        ${shown.map((change) => changeLine(change, context))}
      </ul>
      ${left ? html`<button class="link" @click=${showMore}>${context.t('showMore', left)}</button>` : nothing}`;
  });
}

function stateSection({ start, end, lateEnd }: CallRecord, context: Context): unknown {
  const { t } = context;
  const before = start?.before;
  if (before === undefined || !end) return nothing;
  const last = lateEnd?.state === undefined ? end : lateEnd;
  const after = last.type === 'receipt' ? last.data.state : last.state;
  const whole = (title: string, state?: Json): unknown =>
    state === undefined ? nothing : fold(title, () => tree(title, state, context, 2));
  let changes: unknown;
  if (start?.stubbed || last.stubbed) changes = note('warn', t('stubbed'));
  else if (after !== undefined) {
    if (!diffs.has(last)) diffs.set(last, diff(before, after));
    changes = changeList(diffs.get(last)!, context);
  } else if (end.receipt.status !== 'refused' && end.receipt.code !== 'interrupted') {
    changes = note('plain', t('noStateAfter'));
  }
  return section(t('stateChange'), html`${changes}${whole(t('before'), before)}${whole(t('after'), after)}`);
}

export function callView(row: CallRow, context: Context): unknown {
  const { t, pattern, now } = context;
  const { record, step, run } = row;
  const { request, source, subject, asked, start, end, lateEnd, undo } = record;
  const outcome = outcomeOf(record);
  // The state that follows an action has a section of its own.
  const beside = end && Object.keys(end.data).some((key) => key !== 'state' || !start) ? end.data : undefined;
  const caller =
    step &&
    html`<button class="link" @click=${() => context.open(step)}>
      ${run ? `${labelOf(run, t)[0]} · ` : ''}${labelOf(step, t)[0]}
    </button>`;
  return html`${outcome?.reason ? note(receiptStatus(outcome.receipt).tone, marked(t.ownWords(outcome.reason), pattern)) : nothing}
  ${outcome?.openRequests ? note('warn', t('openRequests', { requests: outcome.openRequests.join(', ') })) : nothing}
  ${facts([
    [t('target'), subject?.target && html`<code>${subject.target.id}</code>`],
    [t('key'), subject?.target?.key],
    [t('caller'), caller ?? source],
    [t('ranOn'), request.server ? t('server') : undefined],
    [t('started'), start && clock(start.at)],
    [
      t('approval'),
      approvalOf(approverOf(record, context.timeline), t) + (asked?.question ? ` · “${asked.question}”` : ''),
    ],
    [t('forgiven'), end?.corrections?.join(', ')],
    [t('callId'), html`<code>${marked(request.id, pattern)}</code>`],
  ])}
  ${textSection(t('asWritten'), request.arguments, context)}
  ${treeSection(t('asValidated'), (start ?? asked)?.input, context, 3)} ${stateSection(record, context)}
  ${treeSection(t('receipt'), end?.receipt, context, 2)} ${treeSection(t('toldModel'), beside, context, 2)}
  ${treeSection(t('lateEnd'), lateEnd?.receipt, context, 2)} ${treeSection(t('undo'), undo?.receipt, context)}
  ${timingSection(spansOf(row, now), context)}`;
}

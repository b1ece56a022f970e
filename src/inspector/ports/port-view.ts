import { decodeRevision } from '../../targets/revision.js';
import { html, nothing } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Session } from '../../session/session.js';
import { STORE_TOOL } from '../../targets/check-port.js';
import './action-form.js';
import { fold } from '../parts/fold.js';
import { marked } from '../parts/highlight.js';
import { badge, facts, note, section, treeSection, type Context } from '../parts/parts.js';
import { hintsFor, type PortDetails, type PortRow } from './ports.js';
import type { Status } from '../timeline/row-facts.js';
import { nameCell } from '../list/row-view.js';
import { clock, type InspectorTranslate } from '../strings/strings.js';

const labelOf = ({ name, title, id }: PortRow): [string, string] => [name, (title !== name && title) || id || ''];

const standingOf = ({ standing }: PortRow, t: InspectorTranslate): Status => ({
  text: t(standing),
  tone: standing === 'live' ? 'good' : standing === 'refused' ? 'bad' : 'plain',
});

export const portsHead = (t: InspectorTranslate): unknown =>
  html`<span>${t('name')}</span><span></span><span>${t('status')}</span>`;

export function portsRow(row: PortRow, { t, pattern }: Context): unknown {
  const hints = hintsFor(row.name, row.details(), t).length;
  return html`<div class="line is-call">
    ${nameCell(labelOf(row), pattern)}
    <span>${hints ? badge({ text: t('hintCount', hints), tone: 'warn' }) : nothing}</span>
    <span>${badge(standingOf(row, t))}</span>
  </div>`;
}

function actionFold(
  row: PortRow,
  [action, view]: [string, PortDetails['actions'][string]],
  context: Context,
  session?: Session,
): unknown {
  const { t, pattern } = context;
  const { description = '', input, available = true, readOnly, confirm } = view;
  const call = (input: unknown): unknown =>
    session!.call(
      row.standing === 'tool'
        ? { source: 'inspector', name: action, arguments: input }
        : { source: 'inspector', name: STORE_TOOL, arguments: { op: 'invoke', target: row.id, action, input } },
    );
  const summary = html`<code>${marked(action, pattern)}</code>
    <span class="gist muted">${description}</span>
    ${readOnly ? badge({ text: t('readOnly'), tone: 'plain' }) : nothing}
    ${confirm ? badge({ text: t('asks'), tone: 'plain' }) : nothing}
    ${available === true ? nothing : badge({ text: t('unavailable'), tone: 'warn' })}`;
  const content = (): unknown =>
    html`<p>${marked(String(description), pattern)}</p>
      ${typeof available === 'string' ? note('warn', t.ownWords(available)) : nothing}
      ${treeSection(t('schema'), input, context)}
      ${session ? html`<agent-inspector-form .action=${action} .schema=${input} .context=${context} .call=${call}></agent-inspector-form>` : nothing}`;
  return fold(summary, content, row.standing === 'tool');
}

function portContent(row: PortRow, context: Context, session?: Session): unknown {
  const { t, pattern } = context;
  const { id, objectKey, departure } = row;
  const details = row.details();
  const { description, state, revision } = details;
  const actions = Object.entries(details.actions);
  const why =
    departure && (departure.why === 'refused' ? t.ownWords(departure.problem ?? '') : t(`${departure.why}Help`));
  const folds = repeat(
    actions,
    ([name]) => name,
    (action) => actionFold(row, action, context, session),
  );
  return html`${departure ? note(departure.problem ? 'bad' : 'plain', `${clock(departure.at)} · ${why}`) : nothing}
  ${session ? nothing : note('plain', t('recordedPort'))}
  ${description ? html`<p>${marked(description, pattern)}</p>` : nothing}
  ${facts([
    [t('target'), id && html`<code>${id}</code>`],
    [t('key'), objectKey],
    [t('revision'), decodeRevision(revision).own],
  ])}
  ${hintsFor(row.name, details, t).map((hint) => note('warn', hint))}
  ${actions.length ? section(t('actions'), html`<div class="messages">${folds}</div>`) : nothing}
  ${treeSection(t('state'), state, context)}`;
}

/** Without `session`, as for a trace, there is no way to run anything. */
export const portView = (row: PortRow, context: Context, session?: Session): unknown =>
  html`<div class="title">${nameCell(labelOf(row))}${badge(standingOf(row, context.t))}</div>
    ${keyed(
      row.key,
      html`<div id="detail" class="scroll" tabindex="0" role="group" aria-label=${context.t('details')}>
        ${portContent(row, context, session)}
      </div>`,
    )}`;

// Each tab is a list beside the details of its selected row.
import { html, nothing } from 'lit';
import type { Session } from '../../session/session.js';
import { detailView, type Sides } from '../details/detail-view.js';
import type { Context } from '../parts/parts.js';
import { portsHead, portsRow, portView } from '../ports/port-view.js';
import { hintsFor, type PortRow } from '../ports/ports.js';
import { callsHead, callsRow, timelineHead, timelineRow } from '../list/row-view.js';
import { hasMatch, withRuns, type Filter, type Search } from '../timeline/search.js';
import { splitter } from './splitter.js';
import type { InspectorTranslate } from '../strings/strings.js';
import type { CallRow, TimelineRow } from '../timeline/timeline.js';
import '../list/virtual-list.js';

export type Tab = 'timeline' | 'calls' | 'ports';

export interface Pane {
  /** What tells each row from the others, from one render to the next. */
  keys: readonly unknown[];
  /** How many rows passed the search and the filter. Undefined when neither is set. */
  matches?: number;
  /** The row to show until the user picks one. */
  latest: unknown;
  head: unknown;
  row(index: number): unknown;
  detail(index: number): unknown;
}

export interface PaneOptions {
  context: Context;
  search: Search;
  filter: Filter;
  sides: Sides;
}

export function logPane(tab: 'timeline' | 'calls', { context, search, filter, sides }: PaneOptions): Pane {
  const { t, timeline } = context;
  const isLog = tab === 'calls';
  const all = isLog ? [...timeline.calls.values()] : timeline.rows;
  const found = search.filter(all, filter, t);
  const rows: TimelineRow[] = found === all || isLog ? found : withRuns(found);
  return {
    keys: rows,
    matches: found === all ? undefined : found.length,
    latest: (found === timeline.rows && timeline.latest) || found.at(-1),
    head: isLog ? callsHead(t) : timelineHead(t),
    row: (index) => (isLog ? callsRow(rows[index] as CallRow, context) : timelineRow(rows[index]!, context)),
    detail: (index) => detailView(rows[index]!, sides, context),
  };
}

export function portsPane(all: PortRow[], { context, filter }: PaneOptions, session?: Session): Pane {
  const { t, pattern } = context;
  const hasProblem = (row: PortRow): boolean =>
    row.standing === 'refused' || hintsFor(row.name, row.details(), t).length > 0;
  const isFound = (row: PortRow): boolean =>
    !pattern ||
    hasMatch([row.name, row.id, row.title, row.departure?.problem, t(row.standing)], pattern) ||
    hasMatch(Object.values(row.details()), pattern);
  const rows = all.filter((row) => (filter !== 'problems' || hasProblem(row)) && isFound(row));
  return {
    keys: rows.map(({ key }) => key),
    matches: pattern || filter === 'problems' ? rows.length : undefined,
    latest: rows[0]?.key,
    head: portsHead(t),
    row: (index) => portsRow(rows[index]!, context),
    detail: (index) => portView(rows[index]!, context, session),
  };
}

export interface Selection {
  /** The key of the row that the user picked. */
  picked: unknown;
  pick(key: unknown): void;
  focusDetail(): void;
}

export function paneView(
  tab: Tab,
  pane: Pane,
  { picked, pick, focusDetail }: Selection,
  t: InspectorTranslate,
): unknown {
  const { keys } = pane;
  const chosen = picked === undefined ? -1 : keys.lastIndexOf(picked);
  const selected = chosen < 0 ? keys.lastIndexOf(pane.latest) : chosen;
  // The next call or target would take the place of the one in use. Requests share their view, and go on following.
  const hold = (): unknown => tab !== 'timeline' && chosen < 0 && pick(keys[selected]);
  return html`<div class="list of-${tab}">
      <div class="line head" aria-hidden="true">${pane.head}</div>
      <agent-inspector-list
        .label=${t(tab)}
        .size=${keys.length}
        .selected=${selected}
        .follow=${chosen < 0 && tab !== 'ports'}
        .row=${pane.row}
        @pick=${({ detail }: CustomEvent<number>) => pick(keys[detail])}
        @enter=${focusDetail}
      ></agent-inspector-list>
    </div>
    ${splitter(t('resize'))}
    <div class="detail" @focusin=${hold}>${selected < 0 ? nothing : pane.detail(selected)}</div>`;
}

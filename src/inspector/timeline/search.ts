import { labelOf, rowStatus } from './row-facts.js';
import type { InspectorTranslate } from '../strings/strings.js';
import type { TimelineRow } from './timeline.js';
import { lossOf } from './trims.js';

export const FILTERS = ['all', 'requests', 'writes', 'problems'] as const;
export type Filter = (typeof FILTERS)[number];

/** Finds the text as typed, in any case and with any spacing. Undefined for blank text. */
function patternOf(query: string): RegExp | undefined {
  const literal = query.trim().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return literal ? new RegExp(literal.replace(/\s+/g, '\\s+'), 'i') : undefined;
}

/** Whether any key or value inside `value` matches. An image's data would match nearly anything. */
export function hasMatch(value: unknown, pattern: RegExp): boolean {
  if (value === undefined || (typeof value === 'string' && value.startsWith('data:image/'))) return false;
  if (typeof value !== 'object' || value === null) return pattern.test(String(value));
  if (Array.isArray(value)) return value.some((item) => hasMatch(item, pattern));
  for (const key in value)
    if (pattern.test(key) || hasMatch((value as Record<string, unknown>)[key], pattern)) return true;
  return false;
}

/** A request's event holds what was new in it, so a message is found where it was first sent, and where it was trimmed. */
function contentOf(row: TimelineRow): unknown[] {
  const logged = row.events.map((event) => Object.values({ ...event, at: undefined, shownTargets: undefined }));
  if (row.kind === 'call') return [Object.values(row.record.request), logged];
  return row.kind === 'trim' ? [logged, Object.values(lossOf(row))] : logged;
}

function passes(row: TimelineRow, filter: Filter, t: InspectorTranslate): boolean {
  if (filter === 'requests') return row.kind === 'step';
  if (filter === 'writes') return row.kind === 'call' && Boolean(row.record.subject?.write);
  if (filter === 'all' || (row.kind === 'step' && row.retries.length)) return true;
  const tone = rowStatus(row, t)?.tone;
  return tone === 'bad' || tone === 'warn';
}

/** One query. A row is searched again only once it has more events, so a live thread costs only what is new. */
export class Search {
  readonly pattern?: RegExp;
  readonly #searched = new WeakMap<TimelineRow, { events: number; found: boolean }>();

  constructor(readonly query: string) {
    this.pattern = patternOf(query);
  }

  filter(rows: TimelineRow[], filter: Filter, t: InspectorTranslate): TimelineRow[] {
    return filter === 'all' && !this.pattern
      ? rows
      : rows.filter((row) => passes(row, filter, t) && this.#finds(row, t));
  }

  #finds(row: TimelineRow, t: InspectorTranslate): boolean {
    const { pattern } = this;
    if (!pattern) return true;
    let result = this.#searched.get(row);
    if (result?.events !== row.events.length) {
      const found = hasMatch([labelOf(row, t), rowStatus(row, t)?.text], pattern) || hasMatch(contentOf(row), pattern);
      this.#searched.set(row, (result = { events: row.events.length, found }));
    }
    return result.found;
  }
}

/** `rows`, each after the run that it belongs to. */
export function withRuns(rows: TimelineRow[]): TimelineRow[] {
  const result = new Set<TimelineRow>();
  for (const row of rows) result.add(row.run ?? row).add(row);
  return [...result];
}

// Which messages leave the window when it is full, and what is left in their place.
import { fitText } from '../util/fit.js';
import type { JsonObject } from '../util/json.js';
import type { Receipt } from '../calls/receipt.js';
import type { TrimEvent } from './events.js';
import { AN_IMAGE, TRIMMED_NOTE } from './prompt.js';
import type { Entry } from './window-entry.js';

const WRITES_NOTED = 12;

export type TrimPlan = Pick<TrimEvent, 'from' | 'resultLimit' | 'firstLimit'>;

const isUser = ({ source }: Entry): boolean => source.role === 'user';

type IsDropped = (entry: Entry) => boolean;

function dropRule(entries: readonly Entry[], from: number): IsDropped {
  const first = entries.find(isUser);
  const current = entries.findLast(isUser);
  return (entry) => entry.index < from && entry !== first && entry !== current;
}

/** The entries that a trim at `from` removes. */
export const droppedBy = (entries: readonly Entry[], from: number): Entry[] => entries.filter(dropRule(entries, from));

/** A message's write, and its news of earlier ones: a late end or an undo changes what a receipt said. */
function writesIn({ source, page }: Entry): JsonObject[] {
  const updates = (page?.updates ?? []).map(({ action, event, receipt }) => ({
    action: action!,
    event: event!,
    status: (receipt as Receipt).status,
  }));
  if (source.role !== 'tool' || !source.event.subject.write) return updates;
  return [{ action: source.event.subject.name.slice(0, 64), status: source.event.receipt.status }, ...updates];
}

/** Whatever the summary says or lacks, the model must not take a write that it made for one still to make. */
function noteFor(entries: readonly Entry[], isDropped: IsDropped): JsonObject {
  // Planning comes here many times, and a seeded thread may hold thousands of messages that have nothing to note.
  const telling = entries.filter(({ page, source }) => page || source.role === 'tool');
  const earlier = telling.flatMap(({ page }) => (page?.trimmed?.writes as JsonObject[] | undefined) ?? []);
  const latest = [...earlier, ...telling.filter(isDropped).flatMap(writesIn)].slice(-WRITES_NOTED);
  return { note: TRIMMED_NOTE, ...(latest.length > 0 && { writes: latest }) };
}

export const summaryIn = (entries: readonly Entry[]): string | undefined =>
  entries.find(({ page }) => page?.summary)?.page?.summary;

/** The window after a trim. Old digests go too, since a full one follows. */
export function applyTrim(entries: readonly Entry[], trim: TrimPlan & Pick<TrimEvent, 'summary'>): Entry[] {
  const { from, resultLimit, firstLimit } = trim;
  const isDropped = dropRule(entries, from);
  const current = entries.findLast(isUser);
  const kept = entries
    .filter((entry) => !isDropped(entry))
    .map((entry) => {
      let { source } = entry;
      const { user, updates } = entry.page ?? {};
      if (source.role === 'tool' && resultLimit) source = { ...source, limit: resultLimit };
      if (source.role === 'user' && entry.index < from && entry !== current) {
        source = { role: 'user', text: fitText(source.text, firstLimit) || AN_IMAGE };
      }
      return entry.page || source !== entry.source ? entry.with({ user, updates }, source) : entry;
    });

  const summary = trim.summary ?? summaryIn(entries);
  if (kept.length === entries.length && !entries.some(({ page }) => page?.trimmed)) return kept;
  const anchor = Math.max(
    kept.findLastIndex((entry) => isUser(entry) && entry.index < from),
    kept.findIndex(isUser),
  );
  const holder = kept[anchor];
  const page = { ...holder?.page, summary, trimmed: noteFor(entries, isDropped) };
  return holder ? kept.with(anchor, holder.with(page)) : kept;
}

// What is left out of the window when a provider refuses it, so that one refusal does not end the thread.
import type { Fault } from '../models/model.js';
import type { LeftOut, PageData } from './events.js';
import { AN_IMAGE, LEFT_OUT } from './prompt.js';
import type { Entry } from './window-entry.js';

/** From the least that may be enough to the most. Each includes those before it. */
const LEVELS: LeftOut[] = ['images', 'recent', 'states', 'history'];

/**
 * What to try leaving out after this fault, in order. A provider does not say which part it objects to, and not every
 * provider says that it objects to the content at all.
 */
export function remediesFor(fault?: Fault): LeftOut[] {
  if (fault?.kind === 'body_too_large') return ['images'];
  return /^(content_refused|bad_request|unsupported_parameter)$/.test(fault?.kind ?? '') ? LEVELS : [];
}

export const isTooLarge = (fault?: Fault): boolean =>
  fault?.kind === 'context_overflow' || fault?.kind === 'body_too_large';

/** The entry without its words. A call keeps its name, and a receipt its status. */
export function blanked(entry: Entry): Entry {
  const { source, page } = entry;
  if (source.role === 'user') return entry.with(page, { role: 'user', text: LEFT_OUT });
  if (source.role === 'assistant') {
    const calls = source.calls.map((call) => ({ ...call, arguments: '{}' }));
    return entry.with(page, { role: 'assistant', text: LEFT_OUT, calls });
  }
  const { status, code } = source.event.receipt;
  const event = { ...source.event, receipt: { status, code }, data: { note: LEFT_OUT } };
  return entry.with(page, { role: 'tool', callId: source.callId, event });
}

/** The page data without the host's content that `level` covers. */
export function pageWithout(page: PageData, level?: LeftOut): PageData {
  if (level !== 'states' && level !== 'history') return page;
  const { targets, updates } = page;
  return {
    ...page,
    targets: targets?.map((target) => ({
      ...target,
      ...('state' in target && { state: LEFT_OUT }),
      ...('title' in target && level === 'history' && { title: LEFT_OUT }),
    })),
    updates: updates?.map((update) => ({
      ...update,
      receipt: { status: (update.receipt as { status: string }).status },
    })),
    ...(level === 'history' && { summary: undefined }),
  };
}

/** The window without what `level` covers. The user's current message always stays whole. */
export function entriesWithout(entries: readonly Entry[], level: LeftOut): Entry[] {
  const current = entries.findLast(({ source }) => source.role === 'user');
  // The provider took all that came before its last reply, and has never been sent that reply.
  const accepted = entries.findLast(({ source }) => source.role === 'assistant')?.index ?? 0;
  return entries.map((given) => {
    const entry = given.page && level !== 'images' ? given.with(pageWithout(given.page, level)) : given;
    const { source, index, page } = entry;
    if (given === current) return entry;
    if (level === 'history' || (level !== 'images' && index >= accepted)) return blanked(entry);
    if (source.role !== 'user' || !source.images?.length) return entry;
    return entry.with(page, { role: 'user', text: `${source.text}\n${AN_IMAGE}`.trim() });
  });
}

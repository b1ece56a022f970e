// What the card and the download say about one row.
import type { RowReceipt } from '../../calls/call-events.js';
import { explanationOf } from '../cards/call-words.js';
import type { Wording } from '../cards/values.js';
import { ownWords } from '../strings/own-words.js';
import type { Translate } from '../strings/strings.js';

export const rowCount = (count: number, t: Translate): string =>
  t(count === 1 ? 'bulk.oneRow' : 'bulk.rows', { count });

/** Why a row did not go through. */
export function problemText({ status, code, reason, fields = {} }: RowReceipt, { t, name }: Wording): string {
  if (code === 'skipped') return t('bulk.gaveUp');
  const messages = Object.entries(fields).map(
    ([field, message]) => (field ? `${name(field)}${t.isChinese ? '：' : ': '}` : '') + ownWords(message, t),
  );
  const receipt = { status: status === 'undone' ? 'done' : status, code };
  const general = (reason || !messages.length) && explanationOf({ receipt, reason }, t);
  return [general, ...messages].filter(Boolean).join('\n');
}

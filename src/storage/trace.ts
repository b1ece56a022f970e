import type { ThreadEvent } from '../agent/events.js';
import type { Thread } from '../agent/thread.js';
import type { Json } from '../util/json.js';
import { FORMAT_VERSION } from './format.js';
import { withInputSecrets } from './input-secrets.js';
import { redacted, redactedField, withCopies, type Redact } from './redact.js';

export type { Redact };

export const TRACE_FORMAT = 'agent-panel-trace';

/** A thread's exported log. */
export interface Trace {
  format: typeof TRACE_FORMAT;
  version: number;
  thread: string;
  exportedAt: string;
  events: ThreadEvent[];
}

/** A table's first rows by their columns' names, so that a rule for a field reaches them. */
const tableRecords = (event: ThreadEvent): Json[] =>
  ((event.type === 'message' && event.attachments) || []).flatMap((file) =>
    file.type === 'table' && Array.isArray(file.summary.firstRows)
      ? file.summary.firstRows.map((row) =>
          Object.fromEntries(file.columns.map((column, at) => [column, Object(row)[at]])),
        )
      : [],
  );

function redactOf(events: readonly ThreadEvent[], hostRedact?: Redact): Redact | undefined {
  if (!hostRedact) return withInputSecrets(events);
  const log = JSON.stringify([events, { values: events.flatMap(tableRecords) }], withoutTableRows);
  return withInputSecrets(events, withCopies(JSON.parse(log), hostRedact));
}

/** A part of a log as it would be exported, for the clipboard. */
export function redactedPart(value: Json, events: readonly ThreadEvent[], hostRedact?: Redact): Json {
  const redact = redactOf(events, hostRedact);
  const part = JSON.parse(JSON.stringify(value, withoutTableRows));
  if (!redact) return part;
  // A host may redact by field, so the part goes under the name that it has in the log.
  let field: string | undefined;
  JSON.stringify(events, function (this: unknown, name, other) {
    if (other === value && !Array.isArray(this)) field ??= name;
    return field ? undefined : other;
  });
  return redactedField(field ?? 'content', part, redact);
}

/** Any column may be a secret. What the model saw of a table, and each row that a call took from it, stay in the log. */
const withoutTableRows = (_: string, value: { type?: string; rowNumbers?: [] } | null): unknown =>
  value?.rowNumbers && value.type === 'table' ? { ...value, rows: [], rowNumbers: [] } : value;

/** A copy of the log, without the secrets in its inputs. Changing it changes nothing in the thread. */
export function traceOf({ id, events }: Pick<Thread, 'id' | 'events'>, hostRedact?: Redact): Trace {
  const log = JSON.parse(JSON.stringify(events, withoutTableRows));
  const redact = redactOf(events, hostRedact);
  return {
    format: TRACE_FORMAT,
    version: FORMAT_VERSION,
    thread: id,
    exportedAt: new Date().toISOString(),
    events: redact ? redacted(log, redact) : log,
  };
}

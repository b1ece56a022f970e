import { isObject, messageOf } from '../util/json.js';
import { checkEvents } from './event-schema.js';
import { FORMAT_VERSION, migrateEvents } from './format.js';
import { TRACE_FORMAT, type Trace } from './trace.js';

/** Bytes. Just below the longest string that Chrome and Node can make, and so the largest log that they can export. */
const TRACE_LIMIT = 530_000_000;

/** `{detail}` is the size, the version, the parser's words or the wrong field. */
export const TRACE_FAULTS = {
  traceTooLarge: 'The trace is {detail} MB, and the limit is 530 MB.',
  traceEmpty: 'The file is empty. Export the trace again.',
  traceEncoding: 'The file is not UTF-8 text. Save the trace as UTF-8, uncompressed.',
  traceCut: 'The trace is cut short: the file ends in the middle of its JSON. Export or copy it again.',
  traceNotJson: 'The file is not valid JSON: {detail}',
  traceForeign: 'This JSON is not a trace: it has no "format": "agent-panel-trace".',
  traceNewer: 'The trace has version {detail}, which is newer than this agent-panel reads. Update agent-panel.',
  traceDamaged: 'The trace is damaged: {detail}.',
};

export class TraceError extends Error {
  constructor(
    readonly code: keyof typeof TRACE_FAULTS,
    readonly detail = '',
  ) {
    super(TRACE_FAULTS[code].replace('{detail}', () => detail));
  }
}

/** Lets a caller refuse a file before reading it. */
export function checkTraceSize(bytes: number): void {
  if (bytes > TRACE_LIMIT) throw new TraceError('traceTooLarge', String(Math.ceil(bytes / 100_000) / 10));
}

/**
 * Checks a trace, given as a file's bytes, as its text or already parsed. It runs nothing, and keeps events of types
 * that it does not know. Throws an error that names the cause.
 */
export function readTrace(source: unknown): Trace {
  if (source instanceof ArrayBuffer) source = new Uint8Array(source);
  const trace = typeof source === 'string' || ArrayBuffer.isView(source) ? parse(textOf(source)) : source;
  if (!isObject(trace) || trace.format !== TRACE_FORMAT) throw new TraceError('traceForeign');
  const { version, thread, exportedAt } = trace;
  const wrong = (field: string): TraceError => new TraceError('traceDamaged', `"${field}" is missing or wrong`);
  if (typeof version !== 'number' || !Number.isInteger(version) || version < 1) throw wrong('version');
  if (version > FORMAT_VERSION) throw new TraceError('traceNewer', String(version));
  if (typeof thread !== 'string') throw wrong('thread');
  if (typeof exportedAt !== 'string' || Number.isNaN(Date.parse(exportedAt))) throw wrong('exportedAt');
  try {
    const events = checkEvents(migrateEvents(trace.events, version), { allowUnknown: true });
    return { format: TRACE_FORMAT, version: FORMAT_VERSION, thread, exportedAt, events };
  } catch (error) {
    throw new TraceError('traceDamaged', messageOf(error));
  }
}

function textOf(source: string | ArrayBufferView): string {
  checkTraceSize(typeof source === 'string' ? source.length : source.byteLength);
  // `trim` also takes the byte order mark that `readFile(path, 'utf8')` leaves in.
  if (typeof source === 'string') return source.trim();
  try {
    // With `stream`, a file that ends inside a character is found cut short, and not wrongly encoded.
    return new TextDecoder('utf-8', { fatal: true }).decode(source as Uint8Array, { stream: true }).trim();
  } catch {
    throw new TraceError('traceEncoding');
  }
}

function parse(text: string): unknown {
  if (!text) throw new TraceError('traceEmpty');
  try {
    return JSON.parse(text);
  } catch (error) {
    throw endsOpen(text)
      ? new TraceError('traceCut')
      : new TraceError('traceNotJson', messageOf(error).replace(/\s+/g, ' '));
  }
}

/** Whether the text ends inside the object that it opens. Engines word that fault in too many ways to match. */
function endsOpen(text: string): boolean {
  let depth = 0;
  let quoted = false;
  for (let i = 0; i < text.length; i++) {
    const character = text[i];
    if (character === '"') quoted = !quoted;
    else if (quoted && character === '\\') i++;
    else if (quoted && character === '\n') return false;
    else if (!quoted && character === '{') depth++;
    else if (!quoted && character === '}') depth--;
  }
  return text.startsWith('{') && depth > 0;
}

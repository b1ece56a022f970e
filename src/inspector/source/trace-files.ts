import { checkTraceSize, readTrace, TraceError } from '../../storage/read-trace.js';
import type { Trace } from '../../storage/trace.js';
import { download } from '../../ui/download.js';
import { messageOf } from '../../util/json.js';
import type { InspectorTranslate } from '../strings/strings.js';

export async function openTrace(file: File): Promise<Trace> {
  checkTraceSize(file.size);
  return readTrace(await file.arrayBuffer());
}

export const traceFault = (error: unknown, t: InspectorTranslate): string =>
  error instanceof TraceError ? t(error.code, { detail: t.ownWords(error.detail) }) : t.ownWords(messageOf(error));

/** It saves no file that `openTrace` would refuse. */
export function saveTrace(trace: Trace): void {
  const file = new Blob([JSON.stringify(trace)], { type: 'application/json' });
  checkTraceSize(file.size);
  download(file, `trace-${trace.exportedAt.slice(0, 19).replace(/\D/g, '-')}.json`);
}

import { checkTraceSize, readTrace, TraceError } from '../../storage/read-trace.js';
import type { Trace } from '../../storage/trace.js';
import { messageOf } from '../../util/json.js';
import type { InspectorTranslate } from '../strings/strings.js';

/** A browser reads the file after the click has returned. */
const DOWNLOAD_GRACE = 60_000;

export async function openTrace(file: File): Promise<Trace> {
  checkTraceSize(file.size);
  return readTrace(await file.arrayBuffer());
}

export const traceFault = (error: unknown, t: InspectorTranslate): string =>
  error instanceof TraceError ? t(error.code, { detail: error.detail }) : messageOf(error);

/** Not indented: that could take a log near its limit past the size that can be imported. */
export function saveTrace(trace: Trace): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([JSON.stringify(trace)], { type: 'application/json' }));
  link.download = `trace-${trace.exportedAt.slice(0, 19).replace(/\D/g, '-')}.json`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_GRACE);
}

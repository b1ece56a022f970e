// AG-UI's rules for a stream, applied by AG-UI's own client.
import { restoreZodConfig } from './no-eval.js';
import { CompatibilityBoundary, enforceEvents, transformChunks, verifyEvents } from '@ag-ui/client';
import { PROTOCOL_VERSION, type AGUIEvent, type JsonPatchOperation } from '@ag-ui/core';
import jsonPatch from 'fast-json-patch';
import { Subject } from 'rxjs';
import { fail } from '../models/faults.js';
import { messageOf } from '../util/json.js';

restoreZodConfig();

/**
 * Returns a function that takes a stream's events one by one, and gives the valid AG-UI 1.0 events that each stands
 * for. It translates older events, drops unknown ones and expands chunks. It throws a fault for one that breaks a rule.
 */
export function eventChecker(): (event: object) => AGUIEvent[] {
  const received = new Subject<object>();
  const checked: AGUIEvent[] = [];
  let violation: string | undefined;
  new CompatibilityBoundary()
    .run({ messages: [] } as never, { run: () => received } as never)
    .pipe(enforceEvents(), transformChunks(), verifyEvents())
    .subscribe({
      next: (event) => checked.push(event as AGUIEvent),
      error: (error) => (violation = describeViolation(error)),
    });
  return (event) => {
    received.next(event);
    if (violation) fail('server', `The server's stream is not valid AG-UI. ${violation}`);
    return checked.splice(0);
  };
}

function describeViolation(error: { issues?: { path: PropertyKey[]; message: string }[] }): string {
  const [issue] = error.issues ?? [];
  return issue ? `"${issue.path.join('.')}" is wrong. ${issue.message}` : messageOf(error);
}

export function warnOfNewerVersion(version = PROTOCOL_VERSION as string): void {
  if (/^\d+\.\d+$/.test(version) && version.localeCompare(PROTOCOL_VERSION, 'en', { numeric: true }) <= 0) return;
  console.warn(`agent-panel: the server speaks AG-UI ${version}. Whatever ${PROTOCOL_VERSION} lacks is ignored.`);
}

/** A copy of `value` after a JSON Patch. A patch that does not fit is left out whole. */
export function patched<Value>(value: Value, patch: JsonPatchOperation[]): Value {
  try {
    return jsonPatch.applyPatch(value, patch, true, false).newDocument;
  } catch (error) {
    console.warn(`agent-panel: Failed to apply state patch. ${messageOf(error).split('\n')[0]}`);
    return value;
  }
}

import type { DirectCall } from '../agent/agent.js';
import type { CallRecord } from '../agent/call-records.js';
import { trackCalls } from '../agent/track-calls.js';
import { createSession, type Session } from '../session/session.js';
import type { SessionSettings } from '../session/settings.js';
import { usableTools } from '../targets/check-port.js';
import type { Targets } from '../targets/target.js';

/** A session with a test in place of the model and of the user. */
export class Driver {
  readonly targets: Targets;
  readonly #session: Session;
  readonly #calls = new Map<string, CallRecord>();
  #approve = true;

  /** Throws for a malformed port or tool. */
  constructor(settings: Pick<SessionSettings, 'ports' | 'tools' | 'confirmWrites'>) {
    if (!settings.ports && typeof document === 'undefined') {
      throw new Error('There is no document to find registered ports on. Pass the port objects themselves.');
    }
    usableTools(settings.tools ?? [], (problem) => {
      throw new TypeError(problem);
    });
    const session = (this.#session = createSession(settings));
    this.targets = session.page.targets;
    session.onEvent((event) => {
      trackCalls(this.#calls, event);
      if (event.type === 'approval-request') void session.answer(event.call, this.#approve);
    });
  }

  /** Resolves at the receipt. The record goes on to take in a late result and an undo. */
  async call(call: Omit<DirectCall, 'source'>, approve: boolean): Promise<CallRecord> {
    this.#approve = approve;
    const receipt = await this.#session.call({ ...call, source: 'test' });
    return this.#calls.get(receipt!.call)!;
  }

  /** Resolves once pending work has ended, and at once where there is none. */
  settled(record: CallRecord): Promise<CallRecord> {
    return new Promise((resolve) => {
      if (record.lateEnd || record.end?.receipt.status !== 'pending') return resolve(record);
      const stop = this.#session.onEvent(() => {
        if (!record.lateEnd) return;
        stop();
        resolve(record);
      });
    });
  }

  /** Undefined where the action offered no undo. */
  async undo(record: CallRecord): Promise<CallRecord['undo']> {
    this.#approve = true;
    const receipts = await this.#session.undo(record.request.id);
    return receipts.length ? record.undo : undefined;
  }
}

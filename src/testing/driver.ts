import { Agent, type DirectCall } from '../agent/agent.js';
import type { CallRecord } from '../agent/call-records.js';
import { Thread } from '../agent/thread.js';
import type { Tool } from '../port/types.js';
import type { ConfirmPolicy } from '../calls/call-context.js';
import { usableTools } from '../targets/check-port.js';
import type { Targets } from '../targets/target.js';

export interface DriverOptions {
  targets: Targets;
  tools?: readonly Tool[];
  confirm?: ConfirmPolicy;
}

/** The panel's own agent, with a test in place of the model and of the user. */
export class Driver {
  readonly #agent: Agent;
  #approve = true;

  constructor({ targets, tools = [], confirm }: DriverOptions) {
    usableTools(tools, (problem) => {
      throw new TypeError(problem);
    });
    const thread = new Thread();
    const model = (): Promise<never> => Promise.reject(new Error('A direct call asks no model.'));
    this.#agent = new Agent({ thread, targets, settings: () => ({ model, tools, confirm }) });
    thread.subscribe((event) => {
      if (event.type === 'approval-request') this.#agent.answer(event.call, this.#approve);
    });
  }

  /** Resolves at the receipt. The record goes on to take in a late end and an undo. */
  async call(call: Omit<DirectCall, 'source'>, approve: boolean): Promise<CallRecord> {
    this.#approve = approve;
    const receipt = await this.#agent.call({ ...call, source: 'test' });
    return this.#agent.thread.calls.get(receipt!.call)!;
  }

  /** Resolves once pending work has ended, and at once where there is none. */
  settled(record: CallRecord): Promise<CallRecord> {
    return new Promise((resolve) => {
      if (record.lateEnd || record.end?.receipt.status !== 'pending') return resolve(record);
      const stop = this.#agent.thread.subscribe(() => {
        if (!record.lateEnd) return;
        stop();
        resolve(record);
      });
    });
  }

  /** Undefined where the action offered no undo. */
  async undo(record: CallRecord): Promise<CallRecord['undo']> {
    this.#approve = true;
    const receipts = await this.#agent.undo([record.request.id]);
    return receipts.length ? record.undo : undefined;
  }
}

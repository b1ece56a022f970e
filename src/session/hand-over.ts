// The first half of `call.handOver`: the page that is being left.
import type { HandOver } from '../calls/call-context.js';
import { resultOnPage } from '../calls/page-receipt.js';
import { FORMAT_VERSION } from '../storage/format.js';
import { handOverMark, type Ticket } from './hand-over-ticket.js';

/** The session's side of a hand-over. */
export interface Departing {
  /** The ticket's name. */
  name: string;
  fields(): Omit<Ticket, 'version' | 'call'>;
  /** How often the user has clicked or typed in the page. */
  userInputs(): number;
  /** Is called as the page closes. From then on, the run belongs to the next page. */
  onLeft(): void;
}

/**
 * Calls `go`, and leaves a ticket if the page closes before `signal` aborts. It settles only if the page that loads is
 * that of the target's own frame, or `go` throws, or `signal` aborts.
 */
export function handOver({ call, write, target, go, signal }: HandOver, session: Departing): Promise<unknown> {
  const ended = new AbortController();
  const listening = { signal: ended.signal };
  const userInputs = session.userInputs();
  const userActed = (): boolean => session.userInputs() !== userInputs;
  const save = (leftAt?: number): void => {
    const ticket: Ticket = { ...session.fields(), version: FORMAT_VERSION, call, leftAt, userActed: userActed() };
    handOverMark.set(session.name, JSON.stringify(ticket));
  };

  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reject(signal.reason), listening);
    const frame = target?.document === globalThis.document ? undefined : target?.document?.defaultView?.frameElement;
    const settleInFrame = async (): Promise<unknown> => {
      const page = (frame as HTMLIFrameElement).contentDocument;
      if (!page || (write && userActed())) throw Object.assign(new Error(), { outcome: 'unknown' });
      return resultOnPage(page, write);
    };
    frame?.addEventListener('load', () => resolve(settleInFrame()), listening);

    if (globalThis.document) {
      save();
      if (!frame && session.fields().unstored && !handOverMark.get(session.name)) {
        const message = 'The conversation cannot be kept for the next page, so this one was not left.';
        throw Object.assign(new Error(message), { outcome: 'rejected' });
      }
      let isLeft = false;
      ended.signal.addEventListener('abort', () => isLeft || handOverMark.set(session.name, undefined));
      const leave = (): void => {
        save(Date.now());
        isLeft = true;
        session.onLeft();
      };
      addEventListener('pagehide', leave, listening);
    }
    void Promise.resolve(go()).catch(reject);
  }).finally(() => ended.abort());
}

// Runs a host's function once, and reports no more than what the host said.
import type { Call } from '../port/types.js';
import { isObject, messageOf, type Json } from '../util/json.js';
import { done, failed, pending, unknown, type Outcome } from './receipt.js';
import { snapshot } from '../util/snapshot.js';
import type { Targets } from '../targets/target.js';
import { waitUpTo } from '../util/waiting.js';

const DEFAULT_TIMEOUT = 30_000;
const PENDING_GRACE = 2000;
const MOUNT_POLL = 25;

/** The host's way to take a call back. Follow-up work may give it after `run` has resolved. */
export interface Undoing {
  revert?: () => unknown;
}

export interface ExecuteOptions {
  id: string;
  timeout?: number;
  /** Stop. */
  signal: AbortSignal;
  targets: Targets;
  onProgress(text: string): void;
  /** Called in the instant that `run` resolves, which may be after the receipt. */
  onResolved?(undoing: Undoing): void;
}

export interface Execution {
  outcome: Outcome;
  /** For an outcome that is not final: the real end, should one be seen. Never rejects. */
  lateEnd?: Promise<Outcome | undefined>;
}

const thrown = (error: unknown): Outcome =>
  isObject(error) && error.outcome === 'unknown' ? unknown(undefined, messageOf(error)) : failed(messageOf(error));

/** Polls, because an element that registered before it was attached is only found by asking. */
async function waitForPort(name: string, targets: Targets, signal: AbortSignal, timeout: number): Promise<void> {
  const deadline = Date.now() + timeout + MOUNT_POLL;
  while (!targets.list().some(({ port }) => port.name === name)) {
    signal.throwIfAborted();
    // Waiting as pending work outlasts `run`, and with it the signal.
    if (Date.now() > deadline) throw new Error(`No port named "${name}" was mounted.`);
    await new Promise((resolve) => setTimeout(resolve, MOUNT_POLL));
  }
}

/** Calls `run` before its first await, so that the checks made just before still hold. Never rejects. */
export async function execute(run: (call: Call) => unknown, options: ExecuteOptions): Promise<Execution> {
  const { id, timeout = DEFAULT_TIMEOUT, signal, targets, onProgress, onResolved } = options;
  const controller = new AbortController();
  const followUps = new Map<Promise<Outcome | undefined>, string>();
  const undoing: Undoing = {};
  let result: Json | undefined;

  const call: Call = {
    id,
    signal: controller.signal,
    progress: (text) => onProgress(String(text)),
    pending(label, work) {
      if (typeof work?.then !== 'function') throw new TypeError('call.pending(label, work): "work" must be a promise.');
      const ended = Promise.resolve(work).then(() => void followUps.delete(ended), thrown) as Promise<
        Outcome | undefined
      >;
      followUps.set(ended, String(label));
    },
    undo: (revert) => void (undoing.revert = revert),
    waitFor: (name) => waitForPort(name, targets, controller.signal, timeout),
  };

  const ran = (async (): Promise<{ error: unknown } | 'resolved'> => {
    try {
      const value = await run(call);
      result = value === undefined ? undefined : snapshot(value);
    } catch (error) {
      return { error };
    }
    onResolved?.(undoing);
    return 'resolved';
  })();

  async function finishFollowUps(): Promise<Outcome> {
    while (followUps.size) {
      const failure = await Promise.race(followUps.keys());
      if (failure) return failure;
    }
    return done(result);
  }

  const end = await waitUpTo(ran, timeout, signal);
  if (!end) {
    const code = signal.aborted ? 'stopped' : 'timeout';
    controller.abort(signal.aborted ? signal.reason : new DOMException('The action timed out.', 'TimeoutError'));
    const lateEnd = ran.then((late) =>
      // A request that gave up because we aborted it may still have reached its server.
      late === 'resolved' ? finishFollowUps() : isAbort(late.error, controller.signal) ? undefined : thrown(late.error),
    );
    return { outcome: unknown(code), lateEnd };
  }
  if (end !== 'resolved') return { outcome: thrown(end.error) };
  if (!followUps.size) return { outcome: done(result) };

  const label = (): string => [...followUps.values()].join(', ');
  onProgress(label());
  const lateEnd = finishFollowUps();
  const outcome = await waitUpTo(lateEnd, PENDING_GRACE, signal);
  return outcome ? { outcome } : { outcome: pending(label(), result), lateEnd };
}

/** The abort's own reason, an error that wraps it, or what fetch and axios throw for one. */
const isAbort = (error: unknown, { reason }: AbortSignal): boolean =>
  error === reason ||
  (isObject(error) && (error.cause === reason || /^(Abort|Timeout|Canceled)Error$/.test(String(error.name))));
